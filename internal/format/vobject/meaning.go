package vobject

import (
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
)

// unseen are the fields that a program writes for itself, and the fields and parameters that only spell out a default.
var unseen = strings.Fields(`PRODID VERSION DTSTAMP CREATED LAST-MODIFIED SEQUENCE REV
	CALSCALE:GREGORIAN CLASS:PUBLIC TRANSP:OPAQUE PRIORITY:0 PERCENT-COMPLETE:0
	VALUE=DATE-TIME VALUE=DATE VALUE=TEXT VALUE=DURATION RELATED=START ENCODING=8BIT INTERVAL=1 WKST=MO`)

// lists are the fields that may give several values on one line or on several.
var lists = strings.Fields("EXDATE RDATE CATEGORIES NICKNAME RESOURCES")

var (
	parameter = regexp.MustCompile(`(?:"[^"]*"|[^";])+`)
	listItem  = regexp.MustCompile(`(?:\\.|[^\\,])+`)
	// quotedLine is a quoted-printable field whose lines end in "=" until the last.
	quotedLine = regexp.MustCompile(`(?im)^[^:\n]*QUOTED-PRINTABLE[^:\n]*:(?:.*=\r?\n)+`)
	softBreak  = strings.NewReplacer("=\r\n", "", "=\n", "")
)

func joinQuotedLines(text string) string {
	return quotedLine.ReplaceAllStringFunc(text, softBreak.Replace)
}

// addMeaning adds a field with its name, its parameters and its value each in one spelling.
func addMeaning(record *content.Node, name, parameters, value string) {
	name = strings.ToUpper(name[strings.LastIndexByte(name, '.')+1:]) // "item1.TEL" only groups lines.
	kept, encoding := readParameters(parameters)
	switch encoding {
	case "QUOTED-PRINTABLE":
		decoded, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(value))) // A bad escape stays as it is.
		value = strings.ReplaceAll(string(reading.AsUTF8(decoded)), "\r\n", "\n")
	case "B", "BASE64":
		decoded, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(value), ""))
		value = content.BytesDigest(decoded)
	}
	if slices.Contains(unseen, name) || slices.Contains(unseen, name+":"+value) {
		return
	}
	values := []string{value}
	switch {
	case name == "RRULE":
		values[0] = canonicalRule(value)
	case name == "N" || name == "ADR" || name == "ORG":
		values[0] = strings.TrimRight(value, ";")
	case slices.Contains(lists, name):
		values = listItem.FindAllString(value, -1)
	}
	for _, each := range values {
		addSpelled(record, name, strings.Join(kept, ";"), each)
	}
}

// readParameters sorts a field's parameters, and takes out how its value is encoded.
func readParameters(spelled string) (kept []string, encoding string) {
	var types []string
	for _, each := range parameter.FindAllString(spelled, -1) {
		name, value, named := strings.Cut(each, "=")
		if !named { // Old contacts write TEL;HOME.
			name, value = "TYPE", each
		}
		name, value = strings.ToUpper(name), strings.Trim(value, `"`)
		switch upper := strings.ToUpper(value); {
		case name == "CHARSET" || slices.Contains(unseen, name+"="+upper):
		case name == "ENCODING" || upper == "QUOTED-PRINTABLE" || upper == "BASE64":
			encoding = upper
		case name == "TYPE":
			types = append(types, strings.Split(strings.ToLower(value), ",")...)
		case strings.ContainsAny(value, ":;"):
			kept = append(kept, name+`="`+value+`"`)
		default:
			kept = append(kept, name+"="+value)
		}
	}
	// Every address is on the internet, and every phone takes calls.
	if types = slices.DeleteFunc(types, func(each string) bool { return each == "internet" || each == "voice" }); len(types) > 0 {
		slices.Sort(types)
		kept = append(kept, "TYPE="+strings.Join(slices.Compact(types), ","))
	}
	slices.Sort(kept)
	return kept, encoding
}

// canonicalRule sorts the parts of a recurrence rule after its frequency, and the values of each.
func canonicalRule(rule string) string {
	var frequency, parts []string
	for part := range strings.SplitSeq(strings.ToUpper(rule), ";") {
		name, value, _ := strings.Cut(strings.ReplaceAll(part, "+", ""), "=")
		switch values := strings.Split(value, ","); {
		case value == "" || slices.Contains(unseen, part):
		case name == "FREQ":
			frequency = append(frequency, part)
		default:
			slices.Sort(values)
			parts = append(parts, name+"="+strings.Join(values, ","))
		}
	}
	slices.Sort(parts)
	return strings.Join(append(frequency, parts...), ";")
}

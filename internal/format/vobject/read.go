// Package vobject reads iCalendar and vCard.
package vobject

import (
	"regexp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/sniff"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

var (
	// vobjectLine is NAME;PARAMETERS:value. A parameter may hold a colon between quotes.
	vobjectLine     = regexp.MustCompile(`(?s)^([^;:]+)(?:;((?:"[^"]*"|[^":])*))?:(.*)`)
	vobjectUnfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")
	vobjectEscapes  = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\;`, `;`, `\n`, "\n", `\N`, "\n")
)

// Format is a calendar or a file of contacts.
var Format = reading.Format{
	Name:   content.VObject,
	Nature: content.Shuffles | content.ByLine,
	Detect: func(s *reading.Source) bool { return s.Sniffed.Format == sniff.Text && isVObject(s.Sniffed.Text) },
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readVObject(root, s.Sniffed.Text)) },
	Editor: content.Editor{Apply: reading.EditText(applyVObject)},
}

func isVObject(text []byte) bool {
	return strings.ToLower(string(text[:min(len(text), len("begin:v"))])) == "begin:v"
}

// readVObject reads iCalendar and vCard, whose records and fields have no order.
func readVObject(root *content.Node, text []byte) error {
	open := []*content.Node{root}
	for _, line := range textfile.Lines([]byte(vobjectUnfolder.Replace(string(text)))) {
		record, match := open[len(open)-1], vobjectLine.FindStringSubmatch(line)
		if match == nil {
			record.AddText("line", strings.Trim(line, xmltree.Blanks))
			continue
		}
		switch name, parameters, value := match[1], match[2], match[3]; {
		case strings.ToLower(name) == "begin":
			if open = append(open, &content.Node{Name: value}); len(open) > limit.XMLDepth {
				return limit.CannotGrade("the records nest more than %d deep", limit.XMLDepth)
			}
			record.Add(open[len(open)-1])
		case strings.ToLower(name) == "end":
			open = open[:max(1, len(open)-1)]
		case value != "":
			field := &content.Node{Name: name, Key: parameters, Text: vobjectEscapes.Replace(value)}
			field.AddField("@parameters", parameters, content.Attribute)
			record.Add(field)
		}
	}
	return nil
}

package change

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"rea/internal/content"
)

// This file tells values by their shape: a time of saving, a random id, coordinates.

var (
	stamp = regexp.MustCompile(`^(?:u?int\d+ )?'?(?:` +
		`\d{4}-?\d\d-?\d\d[T _]\d\d:?\d\d(?::?\d\d)?(?:[.,]\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?|` + // ISO 8601
		`(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) \d\d:\d\d:\d\d(?: [+\w]+){0,2}|` + // asctime, RFC 822
		`[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?|` + // seconds since 1970, or parts of them
		`24[56]\d{4}\.\d{3,})'?$`) // Julian days
	clock  = regexp.MustCompile(`\d\d:\d\d:\d\d|\d{8}T\d{6}|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-|\b[12]\d{9}\b`)
	random = regexp.MustCompile(`^'?\{?(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{24,})\}?'?$`)
	colour = regexp.MustCompile(`^#[0-9a-fA-F]{3,16}$`)
	// measures are coordinates: a list of numbers, or one with a long fraction.
	measures = regexp.MustCompile(`^[(\[]?-?\d+(?:\.\d+)?(?:(?:[,; ]+-?\d+(?:\.\d+)?)+|\.\d{3,}[a-z]{0,2})[)\]]?$`)
	numeric  = regexp.MustCompile(`^(?:u?int\d+ )?-?\d+(?:\.\d+)?[a-z]{0,2}$`)
	encoded  = regexp.MustCompile(`^[A-Za-z0-9+/=\n]{200}`)
	year     = regexp.MustCompile(`(?:^|\D)20\d\d(?:\D|$)`)
	datePart = regexp.MustCompile(`(?i)^(.*)(year|month|day)$`)
	location = regexp.MustCompile(`(?:^|['" =])(?:file://|/home/|/tmp/|~/)`)
	fileName = regexp.MustCompile(`\.[A-Za-z]\w{0,8}\W*$`)
	// randomName finds a part of a file's name that a program made up.
	randomName = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{16,}|\d{8}[-_T]?\d{2,}|\d{4}-\d\d-\d\d[-_T ]\d\d[-:.\d]*\d`)
)

// stamped reports whether a field holds a time or an id that the application gives it.
func stamped(node *content.Node) bool {
	text := node.Text
	switch {
	case text == "" || len(text) > 128:
		return false
	case node.Is(content.ID):
		return true
	case len(text) >= 10 && (stamp.MatchString(text) || random.MatchString(text)):
		return !chosenValues.Any(content.NameWords(node.Name + " " + node.Key)...)
	}
	name := strings.ToLower(strings.TrimLeft(Label(node), "@_"))
	return idNames[name] && (content.Serial(text) || strings.HasSuffix(name, "uid"))
}

// dateAround spells the date of which a field holds the year, the month or the day, as edited_year does beside edited_month and edited_day.
func dateAround(field Trail) (string, bool) {
	node := field.Last().New
	if node == nil || len(field) == 1 {
		return "", false
	}
	name := datePart.FindStringSubmatch(node.Name)
	if name == nil {
		return "", false
	}
	parts := map[string]int{}
	for _, sibling := range field[len(field)-2].New.Children {
		if other := datePart.FindStringSubmatch(sibling.Name); other != nil && other[1] == name[1] {
			parts[strings.ToLower(other[2])], _ = strconv.Atoi(sibling.Text)
		}
	}
	date := fmt.Sprintf("%d-%02d-%02d", parts["year"], parts["month"], parts["day"])
	_, ok := dayOf(date)
	return date, ok
}

var toTheMinute = regexp.MustCompile(`^(\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d)[^ \n]*$`)

// ToTheMinute returns the part of a date and time that a person chooses, or "" for any other text.
func ToTheMinute(text string) string {
	if match := toTheMinute.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Wordy reports whether a text reads as words that a person wrote, not as a number, a flag or an id.
func Wordy(text string) bool {
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters >= 2 && !flags[strings.ToLower(text)] && !stamp.MatchString(text) && !random.MatchString(text) && !colour.MatchString(text)
}

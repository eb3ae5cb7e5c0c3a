package xmltree

import "strings"

// Blanks are the characters that XML counts as white space.
const Blanks = " \t\r\n"

// Collapse trims text and makes each run of blanks in it one space.
func Collapse(text string) string {
	if !strings.ContainsAny(text, Blanks) {
		return text
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(Blanks, r) }), " ")
}

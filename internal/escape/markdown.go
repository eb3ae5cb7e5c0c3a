package escape

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	markup    = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#$]")
	backticks = regexp.MustCompile("`+")
)

// Line puts text on one line, with a space for each run of blanks and control characters.
func Line(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Prose spells text inside a Markdown sentence.
func Prose(text string) string { return markup.ReplaceAllString(Line(text), `\$0`) }

// Code spells text as a Markdown code span. A span cannot hold a line break, so
// text with a control character is shown quoted, with escapes.
func Code(text string) string {
	if text == "" || strings.ContainsFunc(text, unicode.IsControl) {
		text = strconv.Quote(text)
	}
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	fence := fence(text, 1)
	return fence + text + fence
}

// Block spells text as a fenced Markdown block.
func Block(language, text string) string {
	fence := fence(text, 3)
	return fence + language + "\n" + text + "\n" + fence
}

func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

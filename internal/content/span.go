package content

import (
	"slices"
	"strings"
)

// A Span is some words of a text, and the value that a property has there.
type Span struct{ Value, Words string }

// SpellSpans spells a look that only some words have: `yes: Monday; yes: 8am`.
func SpellSpans(spans []Span) string {
	spelled := make([]string, len(spans))
	for i, span := range spans {
		spelled[i] = span.Value + ": " + strings.ReplaceAll(span.Words, "; ", ", ")
	}
	return strings.Join(spelled, "; ")
}

// Spans reads a look. One that the whole text has is one span with no words.
func Spans(look string) []Span {
	var spans []Span
	for spelled := range strings.SplitSeq(look, "; ") {
		if value, words, _ := strings.Cut(spelled, ": "); value != "" {
			spans = append(spans, Span{value, words})
		}
	}
	return spans
}

// LookValues lists the values of a look without the words that have them: "yes: Monday; yes: 8am" is "yes".
func LookValues(look string) []string {
	var values []string
	for _, span := range Spans(look) {
		values = append(values, span.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

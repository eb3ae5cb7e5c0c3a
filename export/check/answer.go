package check

import (
	"encoding/json"

	"rea/internal/parse/xmltree"
)

// answerFields are the keys with which a kind says what it wants to find.
var answerFields = []string{"value", "any_of", "matches", "ignore_case"}

// answers returns Value or AnyOf, decoded.
func (c Check) answers() []any {
	raws := c.AnyOf
	if c.Value != nil {
		raws = []json.RawMessage{c.Value}
	}
	answers := make([]any, len(raws))
	for i, raw := range raws {
		answers[i] = valueOf(raw)
	}
	return answers
}

func (c Check) answerPath(i int) string {
	if c.Value != nil {
		return "value"
	}
	return index("any_of", i)
}

func (c Check) validateAnswer() error {
	switch {
	case count(c.Value != nil, c.AnyOf != nil, c.Matches != "") != 1:
		return invalid("", "needs exactly one of value, any_of and matches")
	case c.AnyOf != nil && (len(c.AnyOf) == 0 || len(c.AnyOf) > maxAnswers):
		return invalid("any_of", "must list 1 to %d answers", maxAnswers)
	}
	return Text{Matches: c.Matches}.validate()
}

// wantedText gathers the answer fields. It accepts those answers that are strings.
func (c Check) wantedText() Text {
	wanted := Text{Matches: c.Matches, IgnoreCase: c.IgnoreCase, Min: c.Min, Max: c.Max}
	if c.Tolerance != nil {
		wanted.Tolerance = *c.Tolerance
	}
	if c.Matches != "" || wanted.isRange() {
		return wanted
	}
	wanted.AnyOf = members[string](c.answers())
	if c.NormalizeWhitespace {
		for i, s := range wanted.AnyOf {
			wanted.AnyOf[i] = xmltree.Collapse(s)
		}
	}
	return wanted
}

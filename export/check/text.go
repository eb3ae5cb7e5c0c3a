package check

import (
	"encoding/json"
	"slices"
	"strings"

	"rea/export/check/internal/pattern"
	"rea/internal/parse/jsonfile"
)

// Text is a wanted string: Value, any one of AnyOf, or whatever matches the
// pattern Matches. In JSON it is a plain string, or an object with one of
// "value", "any_of" and "matches", and perhaps "ignore_case".
type Text struct {
	Value      string
	AnyOf      []string
	Matches    string
	IgnoreCase bool
}

// textObject is the long spelling of a Text.
type textObject struct {
	Value      *string  `json:"value,omitempty"`
	AnyOf      []string `json:"any_of,omitempty"`
	Matches    string   `json:"matches,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
}

// Accepts reports whether the whole of s is the wanted text.
func (t Text) Accepts(s string) bool {
	if t.Matches != "" {
		p, err := pattern.Compile(t.Matches, t.IgnoreCase)
		return err == nil && p.MatchesWhole(s)
	}
	s = t.fold(s)
	return slices.ContainsFunc(t.spellings(), func(want string) bool { return t.fold(want) == s })
}

// foundIn reports whether some part of s is the wanted text.
func (t Text) foundIn(s string) bool {
	if t.Matches != "" {
		p, err := pattern.Compile(t.Matches, t.IgnoreCase)
		return err == nil && p.MatchesPart(s)
	}
	s = t.fold(s)
	return slices.ContainsFunc(t.spellings(), func(want string) bool { return strings.Contains(s, t.fold(want)) })
}

// String words the wanted text to follow "is" or "contains".
func (t Text) String() string {
	if t.Matches != "" {
		return "text that matches /" + t.Matches + "/" + anyCase(t.IgnoreCase)
	}
	return strings.Join(quoteAll(t.spellings()), " or ") + anyCase(t.IgnoreCase)
}

// quoteFound quotes a text, showing where a long one departs from the first spelling.
func (t Text) quoteFound(s string) string {
	if spellings := t.spellings(); len(spellings) > 0 {
		return quoteAgainst(s, spellings[0])
	}
	return quote(s)
}

// Exact lists all the texts that are accepted. It is nil for a pattern, or where case is ignored.
func (t Text) Exact() []string {
	if t.Matches != "" || t.IgnoreCase {
		return nil
	}
	return t.spellings()
}

func (t Text) spellings() []string {
	if t.AnyOf != nil {
		return t.AnyOf
	}
	return []string{t.Value}
}

func (t Text) fold(s string) string {
	if t.IgnoreCase {
		return pattern.Fold(s)
	}
	return s
}

// validate reports a fault under the key that holds it.
func (t Text) validate() error {
	switch {
	case count(t.Value != "", t.AnyOf != nil, t.Matches != "") > 1:
		return invalid("", "takes only one of value, any_of and matches")
	case t.AnyOf != nil && (len(t.AnyOf) == 0 || len(t.AnyOf) > maxAnswers):
		return invalid("any_of", "must list 1 to %d answers", maxAnswers)
	case t.Matches != "":
		if _, err := pattern.Compile(t.Matches, t.IgnoreCase); err != nil {
			return invalid("matches", "%v", err).hint("docs/checks.md lists the patterns that are understood")
		}
	}
	return nil
}

// MarshalJSON writes the shortest spelling.
func (t Text) MarshalJSON() ([]byte, error) {
	object := textObject{AnyOf: t.AnyOf, Matches: t.Matches, IgnoreCase: t.IgnoreCase}
	if t.AnyOf == nil && t.Matches == "" {
		if !t.IgnoreCase {
			return jsonfile.Compact(t.Value)
		}
		object.Value = &t.Value
	}
	return jsonfile.Compact(object)
}

// UnmarshalJSON reads either spelling.
func (t *Text) UnmarshalJSON(data []byte) error {
	var spelled any
	if err := json.Unmarshal(data, &spelled); err != nil {
		return err
	}
	switch spelled := spelled.(type) {
	case string:
		*t = Text{Value: spelled}
		return nil
	case map[string]any:
		var object textObject
		if err := decode(spelled, &object); err != nil {
			return err
		}
		if count(object.Value != nil, object.AnyOf != nil, object.Matches != "") != 1 {
			return invalid("", "needs exactly one of value, any_of and matches")
		}
		*t = Text{AnyOf: object.AnyOf, Matches: object.Matches, IgnoreCase: object.IgnoreCase}
		if object.Value != nil {
			t.Value = *object.Value
		}
		return t.validate()
	}
	return invalid("", "must be a string, or an object with value, any_of or matches")
}

package check

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"rea/export/check/internal/pattern"
	"rea/internal/parse/jsonfile"
)

// Text is a wanted string: Value, any one of AnyOf, whatever matches the pattern
// Matches, or what lies from Min to Max. In JSON it is a plain string, or an object.
type Text struct {
	Value      string
	AnyOf      []string
	Matches    string
	IgnoreCase bool
	// Tolerance is how far each number in a text, or each sample of a picture, may be from the wanted one's.
	Tolerance float64
	// Min and Max bound each number in a text that is otherwise the same as they are, such as "3 cm". One may be empty.
	Min, Max string
}

// textObject is the long spelling of a Text.
type textObject struct {
	Value      *string  `json:"value,omitempty"`
	AnyOf      []string `json:"any_of,omitempty"`
	Matches    string   `json:"matches,omitempty"`
	IgnoreCase bool     `json:"ignore_case,omitempty"`
	Tolerance  float64  `json:"tolerance,omitempty"`
	Min        string   `json:"min,omitempty"`
	Max        string   `json:"max,omitempty"`
}

func (t Text) isRange() bool { return t.Min != "" || t.Max != "" }

// Accepts reports whether the whole of s is the wanted text.
func (t Text) Accepts(s string) bool {
	if t.Matches != "" {
		p, err := pattern.Compile(t.Matches, t.IgnoreCase)
		return err == nil && p.MatchesWhole(s)
	}
	if t.isRange() {
		return (t.Min == "" || exceedsBy(s, t.Min, 0, math.Inf(1))) && (t.Max == "" || exceedsBy(s, t.Max, math.Inf(-1), 0))
	}
	folded := t.fold(s)
	return slices.ContainsFunc(t.spellings(), func(want string) bool {
		return t.fold(want) == folded || t.Tolerance > 0 && exceedsBy(s, want, -t.Tolerance, t.Tolerance)
	})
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
	switch {
	case t.Matches != "":
		return "text that matches /" + t.Matches + "/" + anyCase(t.IgnoreCase)
	case t.Min != "" && t.Max != "":
		return "between " + quote(t.Min) + " and " + quote(t.Max)
	case t.Min != "":
		return "at least " + quote(t.Min)
	case t.Max != "":
		return "at most " + quote(t.Max)
	case t.Tolerance > 0:
		return "within " + showNumber(t.Tolerance) + " of " + strings.Join(quoteAll(t.spellings()), " or ")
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

// Exact lists all the texts that are accepted. It is nil where they cannot be listed, as for a pattern.
func (t Text) Exact() []string {
	if t.Matches != "" || t.IgnoreCase || t.Tolerance > 0 || t.isRange() {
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
	return t.validateNearness()
}

func (t Text) validateNearness() error {
	lacksNumber := func(text string) bool { _, numbers := figures(text); return len(numbers) == 0 }
	switch {
	case t.Tolerance < 0:
		return invalid("tolerance", "cannot be negative")
	case t.Tolerance > 0 && (t.Matches != "" || t.isRange()):
		return invalid("tolerance", "needs value or any_of beside it")
	case t.Tolerance > 0 && slices.ContainsFunc(t.spellings(), lacksNumber):
		return invalid("tolerance", "is for a text that has no number")
	case t.Min != "" && lacksNumber(t.Min) || t.Max != "" && lacksNumber(t.Max):
		return invalid("", "has no number in its min or max").hint(`spell them as the file's content does, such as "3 cm"`)
	case t.Min != "" && t.Max != "" && !t.Accepts(t.Min):
		return invalid("max", "is below min, or differs from min in more than its numbers")
	}
	return nil
}

// MarshalJSON writes the shortest spelling.
func (t Text) MarshalJSON() ([]byte, error) {
	object := textObject{AnyOf: t.AnyOf, Matches: t.Matches, IgnoreCase: t.IgnoreCase, Tolerance: t.Tolerance, Min: t.Min, Max: t.Max}
	if t.AnyOf == nil && t.Matches == "" && !t.isRange() {
		if !t.IgnoreCase && t.Tolerance == 0 {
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
		if count(object.Value != nil, object.AnyOf != nil, object.Matches != "", object.Min != "" || object.Max != "") != 1 {
			return invalid("", "needs exactly one of value, any_of and matches, or else min or max")
		}
		*t = Text{AnyOf: object.AnyOf, Matches: object.Matches, IgnoreCase: object.IgnoreCase, Tolerance: object.Tolerance, Min: object.Min, Max: object.Max}
		if object.Value != nil {
			t.Value = *object.Value
		}
		return t.validate()
	}
	return invalid("", "must be a string, or an object with value, any_of or matches")
}

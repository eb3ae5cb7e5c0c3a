package check

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/export/check/internal/pointer"
	"rea/internal/escape"
	"rea/internal/parse/xmltree"
)

var decimal = regexp.MustCompile(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$`)

func init() {
	kinds["value_equals"] = kind{
		fields:   append([]string{"pointer", "tolerance", "reader"}, answerFields...),
		python:   "check_values",
		validate: func(c Check) error { return firstOf(c.validatePointer(), c.validateAnswer(), c.validateTolerance()) },
		describe: describeValue,
		evaluate: onFound(valueEquals),
	}
	kinds["value_absent"] = kind{
		fields:   []string{"pointer", "reader"},
		python:   "check_values",
		validate: Check.validatePointer,
		describe: func(c Check) string { return "nothing is " + c.place() },
		evaluate: onPointer(true, func(_ Check, p pointer.Place) outcome {
			if p.Truncated && !isScalar(p.Value) {
				return cutShort()
			}
			return fail("%s", showPlace(p))
		}),
	}
	kinds["member_count"] = kind{
		fields:   append([]string{"pointer", "matching", "reader"}, countFields...),
		python:   "check_values",
		validate: func(c Check) error { return firstOf(c.validatePointer(), c.validateMatching(), c.validateCount()) },
		describe: describeMemberCount,
		evaluate: onFound(memberCount),
	}
}

func (c Check) validateTolerance() error {
	switch {
	case c.Tolerance == nil:
		return nil
	case *c.Tolerance < 0:
		return invalid("tolerance", "cannot be negative")
	case c.Matches != "" || len(members[float64](c.answers())) < len(c.answers()):
		return invalid("tolerance", "needs a wanted value that is a number").hint("write 2.5, not \"2.5\"")
	}
	return nil
}

func (c Check) validateMatching() error {
	if c.Matching == nil {
		return nil
	}
	if _, ok := pointer.ParseSelector(*c.Matching); !ok {
		return invalid("matching", "%s is not a selector", quote(*c.Matching)).
			hint("a selector is one or more of [KEY=VALUE], [@ATTRIBUTE=VALUE] and [>CHILD=TEXT]")
	}
	return nil
}

func describeValue(c Check) string {
	wording := "the value " + c.place() + " is "
	if c.Matches != "" {
		return wording + c.wantedText().String()
	}
	var answers []string
	for _, answer := range c.answers() {
		answers = append(answers, show(answer))
	}
	if c.Tolerance != nil {
		wording += "within " + showNumber(*c.Tolerance) + " of "
	}
	return wording + strings.Join(answers, " or ") + anyCase(c.IgnoreCase)
}

func describeMemberCount(c Check) string {
	wording := "the list " + c.place() + " has " + c.describeCount("member")
	if c.Matching != nil {
		return wording + " matching " + *c.Matching
	}
	return wording
}

func valueEquals(c Check, p pointer.Place) outcome {
	if p.Truncated && !isScalar(p.Value) {
		return cutShort()
	}
	if c.Tolerance != nil {
		number, ok := numberAt(p)
		if !ok {
			return fail("%s, which is not a number", showPlace(p))
		}
		near := func(answer float64) bool { return math.Abs(number-answer) <= *c.Tolerance }
		return decide(slices.ContainsFunc(members[float64](c.answers()), near), "%s", showNumber(number))
	}
	if text, ok := p.Value.(string); ok {
		return decide(c.wantedText().Accepts(text), "%s", c.wantedText().quoteFound(text))
	}
	equal := func(answer any) bool { return reflect.DeepEqual(p.Value, answer) }
	return decide(slices.ContainsFunc(c.answers(), equal), "%s", showPlace(p))
}

// numberAt reads a number, a decimal string, or an element whose text is one.
func numberAt(p pointer.Place) (float64, bool) {
	value := p.Value
	if p.IsElement() {
		value = pointer.WholeText(value)
	}
	if text, ok := value.(string); ok {
		text = strings.Trim(text, xmltree.Blanks)
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil && decimal.MatchString(text)
	}
	number, ok := value.(float64)
	return number, ok
}

func memberCount(c Check, p pointer.Place) outcome {
	list, ok := p.Value.([]any)
	switch {
	case p.Truncated:
		return cutShort()
	case !ok:
		return fail("%s, which is not a list", showPlace(p))
	case c.Matching == nil:
		return decide(c.countHolds(len(list)), "%s", escape.Count(len(list), "member"))
	}
	selector, _ := pointer.ParseSelector(*c.Matching)
	n := len(selector.Filter(list, p.InXML()))
	return decide(c.countHolds(n), "%s among %d", escape.Count(n, "such member"), len(list))
}

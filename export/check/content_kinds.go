package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
)

func init() {
	kinds["content_equals"] = kind{
		fields:   slices.Concat(placeFields, answerFields, []string{"tolerance", "min", "max", "fields", "position"}),
		python:   "content_kinds",
		uncapped: true,
		validate: validateContentEquals,
		describe: describeContentEquals,
		evaluate: onContent(wantsEmpty, contentEquals),
	}
	kinds["content_present"] = kind{
		fields:   slices.Concat(placeFields, countFields, []string{"only", "position"}),
		python:   "content_kinds",
		uncapped: true,
		validate: validateContentPresent,
		describe: describeContentPresent,
		evaluate: onContent(func(c Check) bool { return c.counted().countHolds(0) }, contentPresent),
	}
	kinds["content_absent"] = kind{
		fields:   placeFields,
		python:   "content_kinds",
		uncapped: true,
		validate: Check.validatePlace,
		describe: describeContentAbsent,
		evaluate: onContent(always, contentAbsent),
	}
	kinds["passage_equals"] = kind{
		fields:   slices.Concat([]string{"in", "at", "after", "before"}, viewFields, answerFields),
		python:   "content_kinds",
		uncapped: true,
		validate: func(c Check) error { return firstOf(c.validatePlace(), c.validateWantedText()) },
		describe: describePassage,
		evaluate: onContent(never, passageEquals),
	}
}

func (c Check) validateWantedText() error {
	for i, answer := range c.answers() {
		if _, ok := answer.(string); !ok {
			return invalid(c.answerPath(i), "must be a string, since content is text").hint("write %s", quote(show(answer)))
		}
	}
	if c.Min == "" && c.Max == "" {
		return firstOf(c.validateAnswer(), c.wantedText().validateNearness())
	}
	if c.Value != nil || c.AnyOf != nil || c.Matches != "" {
		return invalid("", "takes min and max in place of value, any_of or matches")
	}
	return c.wantedText().validateNearness()
}

func (c Check) validatePosition() error {
	if c.Position < 0 {
		return invalid("position", "counts from 1")
	}
	return nil
}

func validateContentEquals(c Check) error {
	err := firstOf(c.validatePlace(), c.validatePosition(), validatePaths("fields", sortedKeys(c.Fields)...))
	if _, wanted := c.Wanted(); wanted {
		return firstOf(err, c.validateWantedText())
	}
	if c.Tolerance != nil {
		return firstOf(err, invalid("tolerance", "needs value or any_of beside it"))
	}
	if len(c.Fields) == 0 && c.Position == 0 {
		return firstOf(err, invalid("", "needs value, any_of, matches, min, max, fields or position"))
	}
	return err
}

// wantedFields are a check's fields, with the thing's own text as ".".
func (c Check) wantedFields() map[string]Text {
	wanted, ok := c.Wanted()
	if !ok {
		return c.Fields
	}
	fields := map[string]Text{".": wanted}
	maps.Copy(fields, c.Fields)
	return fields
}

// wantsEmpty reports whether a check is as content with no thing as with an empty one.
func wantsEmpty(c Check) bool {
	wanted, ok := c.Wanted()
	return ok && wanted.Accepts("") && len(c.Fields) == 0 && c.Position == 0
}

// mostMisses is how many wrong fields a failure lists.
const mostMisses = 4

func contentEquals(c Check, s *search) outcome {
	p := c.Place()
	found := s.find(p)
	switch {
	case len(found) == 0:
		return decide(wantsEmpty(c), "%s", s.none(p))
	case len(found) > 1:
		return fail("%s, where there must be just one", countMatches(len(found)))
	}
	if misses := append(s.misses(found[0], c.wantedFields()), misplaced(c, s, found[0])...); len(misses) > mostMisses {
		return fail("%d fields that differ, such as that %s", len(misses), misses[0])
	} else if len(misses) > 0 {
		return fail("%s", listed(misses))
	}
	return decide(true, "just that")
}

func countMatches(n int) string {
	if n == 1 {
		return "1 match"
	}
	return fmt.Sprintf("%d matches", n)
}

func misplaced(c Check, s *search, node *content.Node) []string {
	if c.Position == 0 {
		return nil
	}
	if position := s.candidates(c.Place()).Position(node); position != c.Position {
		return []string{fmt.Sprintf("it is at position %d", position)}
	}
	return nil
}

// counted returns the check, wanting at least one if it gives no count.
func (c Check) counted() Check {
	if c.Equals == nil && c.AtLeast == nil && c.AtMost == nil {
		c.AtLeast = new(1)
	}
	return c
}

func validateContentPresent(c Check) error {
	err := firstOf(c.validatePlace(), c.counted().validateCount(), c.validatePosition())
	if c.Only != nil {
		return firstOf(err, validatePaths("only", *c.Only...))
	}
	return err
}

func contentPresent(c Check, s *search) outcome {
	p := c.Place()
	found := s.find(p)
	if len(found) == 0 {
		return decide(c.counted().countHolds(0), "%s", s.none(p))
	}
	if !c.counted().countHolds(len(found)) {
		return fail("%s", countMatches(len(found)))
	}
	for _, node := range found {
		if misses := append(strayFields(c, s, node), misplaced(c, s, node)...); len(misses) > 0 {
			return fail("%s, but %s", countMatches(len(found)), listed(misses))
		}
	}
	return decide(true, "%s", countMatches(len(found)))
}

// strayFields words what a thing holds beyond the fields that a check with "only" names.
func strayFields(c Check, s *search, node *content.Node) []string {
	if c.Only == nil {
		return nil
	}
	marks := cuts{}
	s.cutFields(marks, node, slices.Concat(sortedKeys(c.Where), *c.Only))
	var strays []string
	for _, field := range node.Children {
		if value := uncutValue(marks, node, field); value != "" {
			strays = append(strays, "it also has "+content.Spell(field.Name, field.Key)+" "+quote(value))
		}
	}
	return strays
}

// uncutValue is a node's value without what is cut or computed.
func uncutValue(marks cuts, parent, node *content.Node) string {
	if marks[node]&content.CutWhole != 0 || aside(parent, node) {
		return ""
	}
	if node.Text != "" && !node.Is(content.Computed|content.Derived) {
		return node.Text
	}
	var values []string
	for _, child := range node.Children {
		if value := uncutValue(marks, node, child); value != "" {
			values = append(values, value)
		}
	}
	return strings.Join(values, " | ")
}

func contentAbsent(c Check, s *search) outcome {
	found := slices.DeleteFunc(slices.Clone(s.find(c.Place())), (*content.Node).Empty)
	switch len(found) {
	case 0:
		return decide(true, "none")
	case 1:
		return fail("%s", quote(found[0].Value()))
	}
	return fail("%s and %d more", quote(found[0].Value()), len(found)-1)
}

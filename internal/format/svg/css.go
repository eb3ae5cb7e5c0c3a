package svg

import (
	"regexp"
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
)

// A rule is one selector of a style sheet, with its declarations.
type rule struct {
	// steps holds the tests on each ancestor that the selector names, and last those on the element: "rect", ".sky", "#sun".
	steps        [][]string
	specificity  int
	declarations string
}

var (
	cssComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	cssRule    = regexp.MustCompile(`([^{}]+)\{([^{}]*)\}`)
	cssTest    = regexp.MustCompile(`[.#]?[^.#]+`)
)

// parseRules reads selectors by name, class, id and ancestor. One with any other test matches nothing.
func parseRules(sheet string) (rules []rule) {
	for _, match := range cssRule.FindAllStringSubmatch(cssComment.ReplaceAllString(sheet, ""), -1) {
		for selector := range strings.SplitSeq(match[1], ",") {
			r := rule{declarations: match[2]}
			for step := range strings.FieldsSeq(strings.ReplaceAll(selector, ">", " ")) {
				r.steps = append(r.steps, cssTest.FindAllString(step, -1))
				r.specificity += 1 + 100*strings.Count(step, ".") + 10_000*strings.Count(step, "#")
			}
			if r.steps != nil {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

func (r rule) matches(element *xmltree.Node, above []*xmltree.Node) bool {
	steps := r.steps[:len(r.steps)-1]
	if !passes(element, r.steps[len(steps)]) {
		return false
	}
	for _, ancestor := range above {
		if len(steps) > 0 && passes(ancestor, steps[0]) {
			steps = steps[1:]
		}
	}
	return len(steps) == 0
}

func passes(element *xmltree.Node, tests []string) bool {
	return !slices.ContainsFunc(tests, func(test string) bool {
		switch test[0] {
		case '#':
			return element.Attr("id") != test[1:]
		case '.':
			return !slices.Contains(strings.Fields(element.Attr("class")), test[1:])
		}
		return test != "*" && test != element.Local()
	})
}

package pointer

import (
	"regexp"
	"strings"

	"rea/internal/parse/xmltree"
)

const shortestTimestamp = len("20060102T150405")

var timestamp = regexp.MustCompile(`^(?:` +
	`\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?|` +
	`\d{8}T\d{6}(?:[.,]\d+)?(?:Z|[+-]\d\d(?:\d\d)?)?|` +
	`(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) {1,2}\d\d? \d\d:\d\d:\d\d \d{4}` +
	`)$`)

// IsTimestamp reports whether s is wholly an ISO 8601 date and time, or an asctime stamp.
func IsTimestamp(s string) bool {
	return len(s) >= shortestTimestamp && timestamp.MatchString(strings.Trim(s, xmltree.Blanks))
}

// WholeText joins every string in and under an XML node, with nothing between.
func WholeText(node any) string {
	return join(node, func(n any) any { return n })
}

// AttributeText joins one attribute's values over an element and its descendants.
func AttributeText(element any, name string) string {
	return join(element, func(n any) any { return attribute(n, name) })
}

// label is the text by which a selector knows an element. Timestamps are left
// out, since each save changes them, unless the element holds nothing else.
func label(element any) string {
	text := xmltree.Collapse(join(element, func(n any) any {
		if s, ok := n.(string); ok && IsTimestamp(s) {
			return nil
		}
		return n
	}))
	if text == "" {
		return xmltree.Collapse(WholeText(element))
	}
	return text
}

// join visits the nodes in document order, and joins the strings that pick returns.
func join(root any, pick func(node any) any) string {
	var out strings.Builder
	var visit func(node any)
	visit = func(node any) {
		if s, ok := pick(node).(string); ok {
			out.WriteString(s)
		}
		for _, child := range children(node) {
			visit(child)
		}
	}
	visit(root)
	return out.String()
}

func children(element any) []any {
	nodes, _ := get(element, "children").([]any)
	return nodes
}

func attribute(element any, name string) any { return get(get(element, "attributes"), name) }

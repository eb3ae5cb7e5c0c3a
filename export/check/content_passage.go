package check

import (
	"strings"

	"rea/internal/content"
)

func describePassage(c Check) string {
	var span string
	switch {
	case len(c.After) > 0 && c.Before != "":
		span = "between " + quoteStart(strings.Join(c.After, "\n")) + " and " + quoteStart(c.Before)
	case len(c.After) > 0:
		span = "after " + quoteRun(c.After)
	case c.Before != "":
		span = "before " + quote(c.Before)
	default:
		span = "from first to last"
	}
	return "in " + c.File + ", the " + c.Place().String() + " text " + span + " is " + c.wantedText().String()
}

func quoteRun(texts []string) string { return quote(strings.Join(texts, "\n")) }

func passageEquals(c Check, s *search) outcome {
	nodes, missing := s.passage(c)
	if missing != "" {
		return fail("%s", missing)
	}
	wanted, found := c.wantedText(), strings.Join(content.Values(nodes), "\n")
	// One blank line reads as "", but is not nothing.
	if found == "" && len(nodes) > 0 {
		return fail("a blank line")
	}
	if wanted.Accepts(found) {
		return decide(true, "just that")
	}
	if len(nodes) == 0 {
		return fail("nothing there")
	}
	return fail("%s", wanted.quoteFound(found))
}

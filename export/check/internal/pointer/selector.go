package pointer

import (
	"slices"
	"strings"
)

const maxSteps = 3

// A Selector picks the members of an array that meet all of its conditions.
type Selector []condition

type condition struct {
	// steps is set for [>A/B=V]; otherwise key is K or @K.
	steps      []string
	key, value string
}

// ParseSelector reads text such as [name=p][@xid=6].
func ParseSelector(text string) (Selector, bool) {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return nil, false
	}
	var selector Selector
	for part := range strings.SplitSeq(text[1:len(text)-1], "][") {
		key, value, ok := strings.Cut(part, "=")
		c := condition{key: key, value: value}
		if chain, descends := strings.CutPrefix(key, ">"); descends {
			c.steps = strings.Split(chain, "/")
		}
		if !ok || key == "" || key == "@" || len(c.steps) > maxSteps || slices.Contains(c.steps, "") {
			return nil, false
		}
		selector = append(selector, c)
	}
	return selector, true
}

// Filter returns the members that match. In XML, the steps of [>A/B=V] are
// child elements; elsewhere they are keys.
func (s Selector) Filter(members []any, inXML bool) []any {
	var matched []any
	for _, member := range members {
		_, isObject := member.(map[string]any)
		if isObject && !slices.ContainsFunc(s, func(c condition) bool { return !c.holds(member, inXML) }) {
			matched = append(matched, member)
		}
	}
	return matched
}

func (c condition) holds(member any, inXML bool) bool {
	switch {
	case c.steps == nil && c.key[0] == '@':
		return attribute(member, c.key[1:]) == c.value
	case c.steps == nil:
		return get(member, c.key) == c.value
	case inXML && c.key == ">text()":
		return label(member) == c.value
	case inXML:
		return hasChain(member, c.steps, c.value)
	}
	for _, step := range c.steps {
		member = get(member, step)
	}
	return member == c.value
}

func hasChain(element any, steps []string, value string) bool {
	name, attributeName, byAttribute := strings.Cut(steps[0], "@")
	return slices.ContainsFunc(children(element), func(child any) bool {
		switch {
		case len(steps) > 1:
			return get(child, "name") == steps[0] && hasChain(child, steps[1:], value)
		case byAttribute:
			return get(child, "name") == name && attribute(child, attributeName) == value
		}
		return get(child, "name") == name && label(child) == value
	})
}

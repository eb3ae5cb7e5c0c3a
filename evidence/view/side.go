package view

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// side is a value in one of two views, and the way to it.
type side struct {
	value  any
	parent *side
	key    string // in a parent that is an object
	index  int    // in a parent that is an array
}

func (s side) object() object {
	fields, _ := s.value.(object)
	return fields
}

func (s side) array() []any {
	members, _ := s.value.([]any)
	return members
}

func (s side) field(key string) side { return side{value: s.object()[key], parent: &s, key: key} }

func (s side) members() []side {
	members := make([]side, len(s.array()))
	for i, value := range s.array() {
		members[i] = side{value: value, parent: &s, index: i}
	}
	return members
}

// keysOf returns the keys that either object has, in order.
func keysOf(before, after side) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before.object())), maps.Keys(after.object()))
	slices.Sort(keys)
	return slices.Compact(keys)
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func (s side) pointer() string {
	if s.parent == nil {
		return ""
	}
	segment := s.key
	if siblings, inArray := s.parent.value.([]any); inArray {
		segment = memberSegment(siblings, s.index)
	}
	return s.parent.pointer() + "/" + pointerEscapes.Replace(segment)
}

// memberSegment prefers a selector by name to an index, since it says more and
// still holds when a sibling comes or goes.
func memberSegment(siblings []any, index int) string {
	name := nameOf(siblings[index])
	namesake := func(sibling any) bool { return nameOf(sibling) == name }
	if name == "" || strings.Contains(name, "][") ||
		slices.ContainsFunc(siblings[:index], namesake) || slices.ContainsFunc(siblings[index+1:], namesake) {
		return strconv.Itoa(index)
	}
	return "[name=" + name + "]"
}

// nameOf returns the name of an element, a zip entry or the like, or "".
func nameOf(value any) string {
	fields, _ := value.(object)
	name, _ := fields["name"].(string)
	return name
}

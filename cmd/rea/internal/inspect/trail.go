package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const trailSteps = 4

var pointerText = strings.NewReplacer("~1", "/", "~0", "~")

// trail tells in a few steps where a pointer of a change leads, such as
// "section › p 3 › @style", and in which entry if the file is a zip.
func trail(in Version, pointer string) (entry, place string) {
	segments := strings.Split(pointer, "/")[1:]
	for i, segment := range segments {
		segments[i] = pointerText.Replace(segment)
	}
	format, value := *in.Format, in.View
	if format == "zip" {
		value = member(field(value, "entries"), segments[1])
		entry, _ = field(value, "name").(string)
		if len(segments) < 3 || segments[2] != "view" {
			return entry, strings.Join(segments[2:], "")
		}
		format, _ = field(value, "format").(string)
		value, segments = field(value, "view"), segments[3:]
	}
	switch {
	case format == "xml" && segments[0] == "root":
		segments = elementSteps(field(value, "root"), segments[1:])
	case format != "xml" && format != "json":
		segments = segments[1:] // groups, tables or lines
	}
	if len(segments) > trailSteps {
		segments = append([]string{"…"}, segments[len(segments)-trailSteps:]...)
	}
	return entry, strings.Join(segments, " › ")
}

// elementSteps names each element on the way, with its number among its namesakes.
func elementSteps(node any, segments []string) []string {
	var steps []string
	for ; len(segments) >= 2; segments = segments[2:] {
		if segments[0] == "attributes" {
			return append(steps, "@"+segments[1])
		}
		siblings, _ := field(node, "children").([]any)
		node = member(siblings, segments[1])
		name, isElement := field(node, "name").(string)
		if !isElement {
			break
		}
		if index, err := strconv.Atoi(segments[1]); err == nil {
			others := func(sibling any) bool { return field(sibling, "name") != name }
			name = fmt.Sprint(name, " ", len(slices.DeleteFunc(slices.Clone(siblings[:index+1]), others)))
		}
		steps = append(steps, name)
	}
	return steps
}

func field(object any, key string) any {
	fields, _ := object.(map[string]any)
	return fields[key]
}

// member follows an index or a selector by name, the two that a change's pointers have.
func member(array any, segment string) any {
	members, _ := array.([]any)
	for i, member := range members {
		if name, _ := field(member, "name").(string); segment == strconv.Itoa(i) || segment == "[name="+name+"]" {
			return member
		}
	}
	return nil
}

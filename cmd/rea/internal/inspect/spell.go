package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rea/internal/parse/jsonfile"
)

// valueWidth is how many characters of a value are shown.
const valueWidth = 90

// spellValue writes a value on one line: an XML element as XML, and the rest as JSON.
func spellValue(value any) string {
	if e, ok := asElement(value); ok {
		var out strings.Builder
		e.write(&out)
		return out.String()
	}
	text, _ := jsonfile.Compact(value) // A view is always JSON.
	return string(text)
}

type element struct {
	name       string
	attributes map[string]any
	children   []any
}

func asElement(value any) (element, bool) {
	fields, _ := value.(map[string]any)
	name, named := fields["name"].(string)
	attributes, attributed := fields["attributes"].(map[string]any)
	children, parent := fields["children"].([]any)
	return element{name, attributes, children}, named && attributed && parent
}

func (e element) tag() string {
	words := []string{e.name}
	for _, name := range slices.Sorted(maps.Keys(e.attributes)) {
		words = append(words, name+"="+spellValue(e.attributes[name]))
	}
	tag := "<" + strings.Join(words, " ")
	if len(e.children) == 0 {
		return tag + "/>"
	}
	return tag + ">"
}

func (e element) write(out *strings.Builder) {
	out.WriteString(e.tag())
	for _, child := range e.children {
		if inner, ok := asElement(child); ok {
			inner.write(out)
		} else {
			fmt.Fprint(out, child)
		}
	}
	if len(e.children) > 0 {
		out.WriteString("</" + e.name + ">")
	}
}

// clip returns valueWidth characters of text, from the given one on.
func clip(text string, from int) string {
	runes := []rune(text)
	end := min(len(runes), from+valueWidth)
	clipped := string(runes[from:end])
	if from > 0 {
		clipped = "…" + clipped
	}
	if end < len(runes) {
		clipped += "…"
	}
	return clipped
}

// contrast shows two texts; long ones only around the place where they differ.
func contrast(before, after string) (string, string) {
	const context = 25
	was, is := []rune(before), []rune(after)
	if len(was)+len(is) <= valueWidth {
		return before, after
	}
	shorter, start, end := min(len(was), len(is)), 0, 0
	for start < shorter && was[start] == is[start] {
		start++
	}
	for start+end < shorter && was[len(was)-1-end] == is[len(is)-1-end] {
		end++
	}
	window := func(text []rune) string {
		if end > context {
			text = append(text[:len(text)-end+context], '…')
		}
		return clip(string(text), max(0, start-context))
	}
	return window(was), window(is)
}

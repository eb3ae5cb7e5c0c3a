package inspect

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// valueWidth is how many characters of a value are shown.
const valueWidth = 90

// printable keeps a stranger's file from sending control codes to the terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// spell writes a value on one line: an XML element as XML, and the rest as JSON.
func spell(value any) string {
	var out strings.Builder
	if e, ok := asElement(value); ok {
		e.write(&out)
		return out.String()
	}
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a view is always JSON
	return strings.TrimSpace(out.String())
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
	tag := "<" + e.name
	for _, name := range slices.Sorted(maps.Keys(e.attributes)) {
		tag += " " + name + "=" + spell(e.attributes[name])
	}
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

// contrast shows two values from shortly before the place where they part.
func contrast(kind string, before, after any) string {
	was, is := []rune(spell(before)), []rune(spell(after))
	if kind == "keys" {
		was, is = []rune(fmt.Sprint(before)), []rune(fmt.Sprint(after))
	}
	const context = 20
	if len(was)+len(is) > valueWidth {
		start, end := 0, 0
		for start < min(len(was), len(is)) && was[start] == is[start] {
			start++
		}
		for start+end < min(len(was), len(is)) && was[len(was)-1-end] == is[len(is)-1-end] {
			end++
		}
		window := func(text []rune) string {
			if end > context {
				text = append(slices.Clone(text[:len(text)-end+context]), '…')
			}
			return clip(string(text), max(0, start-context))
		}
		return window(was) + " → " + window(is)
	}
	return string(was) + " → " + string(is)
}

var pointerText = strings.NewReplacer("~1", "/", "~0", "~")

// shorten turns a pointer into a trail for reading: the steps that say something.
func shorten(pointer string) string {
	var steps []string
	segments := strings.Split(pointer, "/")[1:]
	for i := 0; i < len(segments); i++ {
		step := pointerText.Replace(segments[i])
		if name, ok := strings.CutPrefix(step, "[name="); ok {
			step = strings.TrimSuffix(name, "]")
		} else if i+1 < len(segments) && step == "attributes" {
			i++
			step = "@" + pointerText.Replace(segments[i])
		} else if i+1 < len(segments) && slices.Contains([]string{"children", "entries", "view", "root", "groups", "tables"}, step) {
			continue
		}
		steps = append(steps, step)
	}
	if len(steps) > 6 {
		steps = slices.Concat(steps[:1], []string{"…"}, steps[len(steps)-4:])
	}
	return strings.Join(steps, " › ")
}

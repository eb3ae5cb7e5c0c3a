package check

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rea/evidence/view"
	"rea/export/check/internal/pointer"
	"rea/internal/files/memfs"
	"rea/internal/parse/xmltree"
	"rea/internal/testkit/testenv"
)

// A generator makes documents, and checks that mostly point at something in them.
type generator struct {
	*rand.Rand
	t *testing.T
}

var (
	sampleNames = []string{"a", "b", "name", "view", "truncated", "children"}
	sampleTexts = []string{
		"", "a", "A", "b", " a\t b\n", "1", " 1.5e0", ".5", "-0", "Élan", "éLAN", "Spaß", "İ", "😀", "\u00a0", "\u2028", "a/b", "~1",
		"x=y", `"q\`, "2025-11-24T08:00:00Z", "Mon Nov  3 08:00:00 2025", strings.Repeat("long é ", 40), strings.Repeat("long é ", 41),
	}
	sampleNumbers = []float64{0, 1, -1, 1.5, 0.1, 1e-5, 1e15, 1e16, 1<<53 - 1, 1 << 53, 1e22, 5e-324, 1.7e308}
)

func pick[T any](g generator, options ...T) T { return options[g.IntN(len(options))] }

func several[T any](g generator, most int, one func() T) []T {
	made := make([]T, g.IntN(most+1))
	for i := range made {
		made[i] = one()
	}
	return made
}

func (g generator) text() string { return pick(g, sampleTexts...) }
func (g generator) line() string { return strings.ReplaceAll(g.text(), "\n", "") }

func (g generator) value(depth int) any {
	if depth == 0 || g.IntN(4) == 0 {
		return pick[any](g, g.text(), g.text(), pick(g, sampleNumbers...), g.IntN(2) == 0, nil)
	}
	list := several(g, 6, func() any { return g.value(depth - 1) })
	if g.IntN(2) == 0 {
		return list
	}
	object := map[string]any{}
	for _, member := range list {
		object[pick(g, pick(g, sampleNames...), g.text())] = member
	}
	return object
}

func (g generator) xml(depth int) string {
	name := pick(g, "a", "b", "n:c")
	children := several(g, 4, func() string {
		if depth > 0 && g.IntN(3) > 0 {
			return g.xml(depth - 1)
		}
		return pick(g, html.EscapeString(g.text()), "<![CDATA["+g.text()+"]]>", "<!-- -->", "\n ")
	})
	return fmt.Sprintf(`<%s xmlns:n="urn:n" %s="%s">%s</%[1]s>`, name, pick(g, "a", "b"), html.EscapeString(g.text()), strings.Join(children, ""))
}

func (g generator) lines() string { return strings.Join(several(g, 8, g.text), pick(g, "\n", "\r\n")) }
func (g generator) json() string {
	return string(testenv.Must(json.Marshal([]any{g.value(3), g.value(2)})))
}

func (g generator) database() []byte {
	cell := func() string { return pick(g, "1", "1.5", "null", "'a'", "'A'", "'1'", "x'00'", "9007199254740993") }
	rows := several(g, 6, func() string {
		return fmt.Sprintf("insert into %s values (%s, %s);", pick(g, "a", "b"), cell(), cell())
	})
	return databaseOf(g.t, "create table a(a, b); create table b(a, name);"+strings.Join(rows, ""))
}

// home has one file of each format. Now and then one is cut short or missing.
func (g generator) home() memfs.Files {
	home := memfs.Files{
		"text": []byte(g.lines()),
		"json": []byte(g.json()),
		"xml":  pick(g, []byte(g.xml(3)), gzipOf([]byte(g.xml(3)))),
		"ini":  []byte("[a]\nb=" + g.line()),
		"zip":  zipOf([][2]string{{"a", g.xml(2)}, {"b", g.json()}, {"a/b", g.lines()}, {pick(g, "a", "name"), "PK\x03\x04"}}),
		"db":   g.database(),
	}
	switch name := pick(g, home.Names()...); g.IntN(4) {
	case 0:
		home[name] = home[name][:len(home[name])/2]
	case 1:
		delete(home, name)
	}
	return home
}

// selector is mostly true of the member.
func (g generator) selector(member any) string {
	name, _ := field(member, "name").(string)
	steps := strings.Join(append(several(g, 2, func() string { return pick(g, "a", "b") }), pick(g, "a", "b", "a@b")), "/")
	own := "[name=" + name + "]"
	other := "[" + pick(g, "a", "@a", "@b", ">text()", ">"+steps) + "=" + strings.TrimSpace(g.text()) + "]"
	return pick(g, own, own, own, own+other, other)
}

// walk returns a pointer into a view, and the value that it was meant to reach.
func (g generator) walk(value any, stop func(any) bool) (string, any) {
	escape, pointer := strings.NewReplacer("~", "~0", "/", "~1"), ""
	for pointer == "" || !stop(value) || g.IntN(2) == 0 {
		segment := pick(g, "a", "0", "01", "99", "[a]", "[a=b", "[>a//b=c]", "")
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		switch {
		case g.IntN(25) == 0 || pointer == "" && len(list)+len(object) == 0:
			return pointer + "/" + escape.Replace(segment), g.value(1)
		case len(list) > 0:
			i := g.IntN(len(list))
			segment, value = pick(g, strconv.Itoa(i), strconv.Itoa(i), g.selector(list[i])), list[i]
		case len(object) > 0:
			segment = pick(g, slices.Sorted(maps.Keys(object))...)
			for _, deeper := range []string{"entries", "view", "root", "children"} {
				if _, ok := object[deeper]; ok && g.IntN(4) > 0 {
					segment = deeper
				}
			}
			value = object[segment]
		default:
			return pointer, value
		}
		pointer += "/" + escape.Replace(segment)
	}
	return pointer, value
}

type fields = map[string]any

func (g generator) answer(one func() any) fields {
	answer := pick(g, fields{"value": one()}, fields{"any_of": []any{one(), one()}}, fields{"matches": pick(g, `a`, `\w+`, `(?:é|1).*`, `^\s*$`)})
	answer["ignore_case"] = g.IntN(3) == 0
	return answer
}

// textOf is never blank, so that any kind may want it.
func textOf(node any) string {
	if text := pointer.WholeText(node); xmltree.Collapse(text) != "" {
		return text
	}
	return "1"
}

func (g generator) check(home memfs.Files) fields {
	file := pick(g, "xml", "xml", "xml", "zip", "zip", "json", "json", "ini", "db", "text")
	read, _ := view.Read(home, file, view.Policy{})
	toAny, there := g.walk(read.View, func(any) bool { return g.IntN(2) == 0 })
	toList, list := g.walk(read.View, func(v any) bool { return len(members[any](v)) > 0 })
	toNode, node := g.walk(read.View, func(v any) bool { return field(v, "children") != nil })
	counted := fields{pick(g, countFields...): g.IntN(3)}
	sought := g.answer(func() any { return pick(g, "a", "x"+g.text(), textOf(node)) })
	sought[pick(g, "normalize_whitespace", "ignore_case")] = true
	lines := fields{"file": pick(g, "text", "text", file), "ignore_case": g.IntN(2) == 0}
	rows := fields{"file": pick(g, "db", "db", file), "table": pick(g, "a", "b", "c"), "where": fields{pick(g, "a", "a", "b"): pick[any](g, 1, "a", nil, true)}}

	check := fields{"file": file}
	for _, part := range pick(g,
		[]fields{{"kind": pick(g, "file_present", "file_absent")}},
		[]fields{{"kind": pick(g, "lines_present", "lines_absent"), "lines": slices.Compact([]string{g.line(), g.line()})}, lines},
		[]fields{{"kind": "line_count", pick(g, "exact", "contains"): g.line()}, lines, counted},
		[]fields{{"kind": "value_equals", "pointer": toAny}, g.answer(func() any { return pick(g, there, g.value(1)) })},
		[]fields{{"kind": "value_equals", "pointer": toAny, "value": pick(g, sampleNumbers...), "tolerance": pick(g, 0, 0.5, 1e308)}},
		[]fields{{"kind": "value_absent", "pointer": toAny}},
		[]fields{{"kind": pick(g, "text_equals", "text_contains"), "pointer": pick(g, toNode, toAny)}, sought, pick(g, nil, fields{"text_attribute": "a"})},
		[]fields{{"kind": "member_count", "pointer": toList}, counted, pick(g, nil, fields{"matching": g.selector(pick(g, append(members[any](list), nil)...))})},
		[]fields{{"kind": pick(g, "row_present", "row_absent")}, rows},
		[]fields{{"kind": "row_count"}, rows, counted},
	) {
		maps.Copy(check, part)
	}
	return check
}

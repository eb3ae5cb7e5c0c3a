package inspect

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// outlineLines is how much of one view is shown.
const outlineLines = 200

// outline is a view laid out in indented lines.
type outline struct {
	lines []string
	more  int
}

func (p printer) lastView(file Path) {
	for _, version := range slices.Backward(file.Versions) {
		if version.ViewError != nil {
			p.line(2, "no view at %s: %s", version.Checkpoint, *version.ViewError)
			return
		}
		if version.View == nil {
			continue
		}
		var o outline
		o.view(0, *version.Format, version.View)
		p.line(2, "view at %s:", version.Checkpoint)
		for _, line := range o.lines {
			p.line(3, "%s", line)
		}
		if o.more > 0 {
			p.line(3, "… and %d more lines, which --json has", o.more)
		}
		return
	}
}

func (o *outline) add(depth int, format string, args ...any) {
	if len(o.lines) == outlineLines {
		o.more++
		return
	}
	o.lines = append(o.lines, strings.Repeat("  ", depth)+clip(fmt.Sprintf(format, args...), 0))
}

func (o *outline) view(depth int, format string, view any) {
	fields, _ := view.(map[string]any)
	switch format {
	case "text":
		for _, line := range fields["lines"].([]any) {
			o.add(depth, "%s", line)
		}
	case "json":
		text, _ := json.MarshalIndent(view, "", "  ") // a view is always JSON
		for line := range strings.SplitSeq(string(text), "\n") {
			o.add(depth, "%s", line)
		}
	case "xml":
		o.node(depth, fields["root"])
	case "keyfile", "dconf":
		inOrder(fields["groups"], func(name string, group any) {
			o.add(depth, "[%s]", name)
			inOrder(group, func(key string, value any) { o.add(depth, "%s=%s", key, value) })
		})
	case "sqlite":
		inOrder(fields["tables"], func(name string, table any) { o.table(depth, name, table.(map[string]any)) })
	case "zip":
		o.entries(depth, fields["entries"].([]any))
	}
}

func inOrder(object any, visit func(key string, value any)) {
	fields, _ := object.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		visit(key, fields[key])
	}
}

func (o *outline) node(depth int, node any) {
	e, ok := asElement(node)
	if !ok {
		if strings.TrimSpace(fmt.Sprint(node)) != "" {
			o.add(depth, "%s", spellValue(node))
		}
		return
	}
	if len(e.children) == 1 {
		if text, ok := e.children[0].(string); ok && len(e.tag())+len(text) < valueWidth {
			o.add(depth, "%s %s", e.tag(), spellValue(text))
			return
		}
	}
	o.add(depth, "%s", e.tag())
	for _, child := range e.children {
		o.node(depth+1, child)
	}
}

func (o *outline) table(depth int, name string, table map[string]any) {
	o.add(depth, "%s %s", name, spellValue(table["columns"]))
	for _, row := range table["rows"].([]any) {
		o.add(depth+1, "%s", spellValue(row))
	}
}

// entries lists a zip. Its entries' views would bury the list.
func (o *outline) entries(depth int, entries []any) {
	for _, member := range entries {
		entry := member.(map[string]any)
		about := entry["format"]
		if entry["view_error"] != nil {
			about = entry["view_error"]
		}
		o.add(depth, "%s  (%s, %.0f bytes)", entry["name"], about, entry["size"])
	}
}

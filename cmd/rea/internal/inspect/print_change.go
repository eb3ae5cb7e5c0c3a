package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rea/evidence/view"
	"rea/internal/escape"
)

// edit is one item of a change, ready to print.
type edit struct {
	sign    string // ~, - or +
	entry   string // of a zip
	place   string
	was, is string
}

func (p printer) change(diff view.Change, before, after Version) {
	edits, moved := withoutMoves(p.edits(diff, before, after))
	p.line(2, "at %s: %s", after.Checkpoint, headline(diff, moved, before, after))
	// An edit to the text is the likelier to be the user's, so attributes come last.
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.entry, b.entry), strings.Count(a.place, "› @")-strings.Count(b.place, "› @"))
	})
	for len(edits) > 0 {
		indent, n := 3, 1
		for n < len(edits) && edits[n].entry == edits[0].entry {
			n++
		}
		if edits[0].entry != "" {
			p.line(indent, "%s", edits[0].entry)
			indent++
		}
		some(p, edits[:n], briefItems, indent, "items", func(e edit) { p.edit(indent, e) })
		edits = edits[n:]
	}
	if !diff.Complete && diff.AddedCount+diff.RemovedCount+diff.ChangedCount > 0 {
		p.line(3, "(not all of the change is listed)")
	}
}

func headline(diff view.Change, moved int, before, after Version) string {
	switch diff.Kind {
	case "created", "deleted":
		return diff.Kind
	case "content":
		return "its bytes changed"
	case "format":
		return fmt.Sprintf("was %s, is now %s", *before.Format, *after.Format)
	case "unreadable":
		if after.ViewError == nil {
			return "changed from a version with no view: " + *before.ViewError
		}
		return "changed, and has no view: " + *after.ViewError
	}
	var counts []string
	verbs := []string{"changed", "added", "removed", "moved"}
	for i, n := range []int{diff.ChangedCount, diff.AddedCount - moved, diff.RemovedCount - moved, moved} {
		if n > 0 && len(counts) == 0 {
			counts = append(counts, escape.Count(n, strings.TrimSuffix(diff.Kind, "s"))+" "+verbs[i])
		} else if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", verbs[i]))
		}
	}
	if len(counts) == 0 && !diff.Complete {
		return "changed beyond what its view holds"
	}
	return cmp.Or(strings.Join(counts, ", "), "rewritten, with the same view")
}

func (p printer) edits(diff view.Change, before, after Version) []edit {
	text := spellValue
	if diff.Kind == "lines" || diff.Kind == "keys" {
		text = func(value any) string { return fmt.Sprint(value) }
	}
	var edits []edit
	add := func(e edit, pointer string, in Version) {
		if diff.Kind != "lines" {
			e.entry, e.place = trail(in, pointer)
		}
		if p.detailed && diff.Kind != "lines" {
			e.place = pointer
		}
		edits = append(edits, e)
	}
	for _, item := range diff.Changed {
		add(edit{sign: "~", was: text(item.Before), is: text(item.After)}, item.Pointer, after)
	}
	for _, item := range diff.Removed {
		add(edit{sign: "-", is: text(item.Before)}, item.Pointer, before)
	}
	for _, item := range diff.Added {
		add(edit{sign: "+", is: text(item.After)}, item.Pointer, after)
	}
	return edits
}

// withoutMoves drops each line or element that was removed in one place and added in another.
func withoutMoves(edits []edit) (rest []edit, moved int) {
	for _, e := range edits {
		twin := slices.IndexFunc(rest, func(other edit) bool {
			return e.sign == "+" && other.sign == "-" && other.entry == e.entry && other.is == e.is
		})
		if twin >= 0 && (e.place == "" || strings.HasPrefix(e.is, "<")) {
			rest, moved = slices.Delete(rest, twin, twin+1), moved+1
		} else {
			rest = append(rest, e)
		}
	}
	return rest, moved
}

func (p printer) edit(indent int, e edit) {
	lines := []string{clip(e.is, 0)}
	if e.sign == "~" {
		was, is := contrast(e.was, e.is)
		if lines = []string{was + " → " + is}; len(lines[0]) > valueWidth {
			lines = []string{"  " + was, "→ " + is}
		}
	}
	switch {
	case len(lines) == 1 && e.place == "":
		p.line(indent, "%s %s", e.sign, lines[0])
	case len(lines) == 1 && len(e.place)+len(lines[0]) < valueWidth:
		p.line(indent, "%s %s: %s", e.sign, e.place, lines[0])
	default:
		p.line(indent, "%s %s", e.sign, e.place)
		for _, line := range lines {
			p.line(indent+2, "%s", line)
		}
	}
}

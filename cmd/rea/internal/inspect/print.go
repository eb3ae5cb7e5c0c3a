package inspect

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/evidence/view"
)

var roleHeadings = []struct {
	role    role.Role
	heading string
}{
	{role.Document, "Documents"},
	{role.ApplicationState, "Application state"},
	{role.SharedDesktop, "Shared with the desktop"},
	{role.Unrelated, "Unrelated"},
}

// How much of each kind an overview shows. In detail, everything is shown.
const (
	briefItems     = 6
	briefUnchanged = 5
	briefFiles     = 40
)

type printer struct {
	io.Writer
	detailed bool
}

// Print writes the report for a person: an overview of the changes or, in
// detail, all of them and each file's last view.
func (r *Report) Print(w io.Writer, detailed bool) {
	p := printer{w, detailed}
	p.line(0, "Capture %.11s of %s", r.Capture.EvidenceID, strings.Join(r.ApplicationNames, ", "))
	p.line(0, "Checkpoints: %s", strings.Join(r.Capture.Checkpoints, " → "))
	for _, group := range roleHeadings {
		var changed, unchanged []Path
		for _, file := range r.Paths {
			if file.Role == group.role && len(file.Changes) > 0 {
				changed = append(changed, file)
			} else if file.Role == group.role {
				unchanged = append(unchanged, file)
			}
		}
		if len(changed)+len(unchanged) > 0 {
			p.line(0, "")
			p.line(0, "%s", group.heading)
			some(p, changed, briefFiles, 1, "changed", p.file)
			some(p, unchanged, briefUnchanged, 1, "unchanged", p.file)
		}
	}
	p.notes(r)
}

func (p printer) notes(r *Report) {
	notes := slices.Clone(r.Capture.Limitations)
	for _, omitted := range r.Capture.OmittedContent {
		notes = append(notes, fmt.Sprintf("%s was not kept at %s: %s.", omitted.Path, omitted.Checkpoint, spaced(omitted.Reason)))
	}
	if len(notes) > 0 {
		p.line(0, "")
		p.line(0, "Notes")
		some(p, notes, briefItems, 1, "notes", func(note string) { p.line(1, "%s", note) })
	}
	if !p.detailed {
		p.line(0, "")
		p.line(0, "--state-path PATH shows a file's view and all its changes; --json gives everything.")
	}
}

// some shows the first items, and counts the rest.
func some[T any](p printer, items []T, most, indent int, what string, show func(T)) {
	if p.detailed || len(items) <= most+1 {
		most = len(items)
	}
	for _, item := range items[:most] {
		show(item)
	}
	if most < len(items) {
		p.line(indent, "… and %d more %s", len(items)-most, what)
	}
}

func (p printer) line(indent int, format string, args ...any) {
	fmt.Fprintln(p, strings.Repeat("  ", indent)+printable(fmt.Sprintf(format, args...)))
}

func spaced(code string) string { return strings.ReplaceAll(code, "_", " ") }

func (p printer) file(file Path) {
	name := file.Path
	if file.HomePath != nil {
		name = "~/" + *file.HomePath
	}
	var facts []string
	if file.Format != nil {
		facts = append(facts, *file.Format)
	}
	if slices.ContainsFunc(file.Versions, func(v Version) bool { return v.Compression != "" }) {
		facts = append(facts, "gzip")
	}
	for _, reason := range file.Reasons {
		facts = append(facts, spaced(reason))
	}
	if len(file.Changes) == 0 {
		facts = append(facts, "unchanged")
	}
	p.line(1, "%s  (%s)", name, strings.Join(facts, ", "))
	for i, change := range file.Changes {
		p.line(2, "at %s: %s", change.To, headline(change.Diff, file.Versions[i], file.Versions[i+1]))
		p.items(change.Diff)
	}
	if p.detailed {
		p.lastView(file)
	}
}

func headline(diff view.Change, before, after Version) string {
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
	for i, count := range []int{diff.ChangedCount, diff.AddedCount, diff.RemovedCount} {
		if count == 0 {
			continue
		}
		words := []string{fmt.Sprint(count), diff.Kind, []string{"changed", "added", "removed"}[i]}
		if len(counts) > 0 {
			words[1] = ""
		} else if count == 1 {
			words[1] = strings.TrimSuffix(diff.Kind, "s")
		}
		counts = append(counts, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	if len(counts) == 0 {
		return "rewritten, with the same view"
	}
	return strings.Join(counts, ", ")
}

func (p printer) items(diff view.Change) {
	for _, list := range []struct {
		sign, what string
		items      []view.Item
		count      int
	}{
		{"~", "changed", diff.Changed, diff.ChangedCount},
		{"-", "removed", diff.Removed, diff.RemovedCount},
		{"+", "added", diff.Added, diff.AddedCount},
	} {
		shown := list.items
		if !p.detailed && len(shown) > briefItems+1 {
			shown = shown[:briefItems]
		}
		for _, item := range shown {
			p.item(diff.Kind, list.sign, item)
		}
		if len(shown) < list.count {
			p.line(3, "… and %d more %s", list.count-len(shown), list.what)
		}
	}
}

func (p printer) item(kind, sign string, item view.Item) {
	value := item.After
	if sign == "-" {
		value = item.Before
	}
	text, place := clip(spell(value), 0), item.Pointer
	if kind == "keys" {
		text = clip(fmt.Sprint(value), 0)
	}
	if sign == "~" {
		text = contrast(kind, item.Before, item.After)
	}
	if !p.detailed {
		place = shorten(place)
	}
	switch {
	case kind == "lines":
		p.line(3, "%s %s", sign, clip(fmt.Sprint(value), 0))
	case len(place)+len(text) < valueWidth:
		p.line(3, "%s %s: %s", sign, place, text)
	default:
		p.line(3, "%s %s", sign, place)
		p.line(5, "%s", text)
	}
}

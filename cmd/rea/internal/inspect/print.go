package inspect

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/internal/escape"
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
	briefItems = 6
	briefFiles = 30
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
		files := slices.DeleteFunc(slices.Clone(r.Paths), func(file Path) bool { return file.Role != group.role })
		if len(files) > 0 {
			p.line(0, "")
			p.line(0, "%s", group.heading)
			p.files(files, group.role != role.Document && !detailed)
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
	fmt.Fprintln(p, strings.Repeat("  ", indent)+escape.Terminal(fmt.Sprintf(format, args...)))
}

func spaced(code string) string { return strings.ReplaceAll(code, "_", " ") }

// files shows the edited files first. With fold, those that only came or only
// stayed, as most of a profile does, are counted by folder.
func (p printer) files(files []Path, fold bool) {
	var edited, rest []Path
	heaps := map[string][]Path{}
	for _, file := range files {
		switch {
		case len(file.Changes) > 1 || len(file.Changes) == 1 && file.Changes[0].Diff.Kind != "created":
			edited = append(edited, file)
		case fold:
			heaps[file.heap()] = append(heaps[file.heap()], file)
		default:
			rest = append(rest, file)
		}
	}
	slices.SortStableFunc(rest, func(a, b Path) int { return len(b.Changes) - len(a.Changes) })
	some(p, append(edited, rest...), briefFiles, 1, "files", p.file)
	some(p, slices.Sorted(maps.Keys(heaps)), briefFiles, 1, "folders", func(key string) {
		folder, fate, _ := strings.Cut(key, "\x00")
		if heap := heaps[key]; len(heap) > 1 {
			p.line(1, "%s  %s %s", folder, escape.Count(len(heap), "file"), fate)
		} else {
			p.line(1, "%s  %s", heap[0].name(), fate)
		}
	})
}

func (p Path) name() string {
	if p.HomePath == nil {
		return p.Path
	}
	return "~/" + *p.HomePath
}

// heap is the file's folder, no deeper than an application's own, and its fate.
func (p Path) heap() string {
	steps, depth := strings.Split(path.Dir(p.name()), "/"), 3
	if strings.HasPrefix(p.name(), "~/.local/") {
		depth++
	}
	fate := "unchanged"
	if len(p.Changes) > 0 {
		fate = "created at " + p.Changes[0].To
	}
	return strings.Join(steps[:min(depth, len(steps))], "/") + "/\x00" + fate
}

func (p printer) file(file Path) {
	var facts []string
	if file.Format != nil {
		facts = append(facts, *file.Format)
	}
	if slices.ContainsFunc(file.Versions, func(v Version) bool { return v.Compression != "" }) {
		facts = append(facts, "gzip")
	}
	for i, reason := range file.Reasons {
		if i == 0 || p.detailed {
			facts = append(facts, spaced(reason))
		}
	}
	if len(file.Changes) == 0 {
		facts = append(facts, "unchanged")
	}
	p.line(1, "%s  (%s)", file.name(), strings.Join(facts, ", "))
	for i, change := range file.Changes {
		p.change(change.Diff, file.Versions[i], file.Versions[i+1])
	}
	if p.detailed {
		p.lastView(file)
	}
}

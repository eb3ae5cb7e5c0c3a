package draft

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/fault"
)

// askForTodaysReaders names a facet on one check of each file whose paths would otherwise be taken for those of an older tree.
func askForTodaysReaders(checks []check.Check, a *change.Analysis) {
	for i, c := range checks {
		habits := check.Task{Checks: checks}.Habits(c.File)
		if habits != 0 && (c.At != "" || c.Except != nil) && a.ReadsOtherwise(c.File, habits) {
			checks[i].Facets = []string{check.TextFacet}
		}
	}
}

// passesForACopy refuses a new picture or recording that is not the one of the seed that it was made from, and yet reads as that does.
func passesForACopy(a *change.Analysis, file *change.File) error {
	if !file.Goal || file.From == "" || file.New == nil || bytes.Equal(a.Seed[file.From], a.End[file.Name]) ||
		slices.ContainsFunc(file.Edits, func(edit change.Edit) bool { return edit.Goal }) {
		return nil
	}
	const otherwise = "or write a task with a reader (docs/checks.md)"
	if old, current := file.Old.Root.Child("pixels"), file.New.Root.Child("pixels"); old != nil && current != nil && old.Text != current.Text {
		return fault.Invalid("the demonstration saved %s, which differs from %s by no more than another encoder would, so a copy would pass", file.Name, file.From).
			WithHint("make a stronger edit, " + otherwise)
	}
	if file.Is(content.Outlined) {
		return fault.Invalid("the demonstration saved %s, which has the kind, length, streams and tags of %s; its compressed streams cannot be read, so a copy would pass",
			file.Name, file.From).WithHint("save sound as WAV, whose loudness is read, " + otherwise)
	}
	return nil
}

// packedCopy asks for a new entry of an archive by its path and its digest, if it is one of the seed's files as it was.
func (w *writer) packedCopy(edit change.Edit) []goal {
	entry := edit.Trail.Last().New
	digest := entry.Child("@digest")
	if digest == nil || !w.analysis.SeedHas(digest.Text) {
		return nil
	}
	g := w.goal("content_present", check.Place{At: edit.Trail.Path(), Where: map[string]check.Text{digest.Name: {Value: digest.Text}}})
	g.Equals = new(1)
	return []goal{g}
}

// amount ends a line with a figure such as 184.60.
var amount = regexp.MustCompile(`(?:^|[^\d.])(\d+\.\d0)$`)

// looselyTyped also takes a new line of a text document with a space after it, as a pasted value may
// bring, and an amount at its end without its last zero, unless the prompt spells that amount.
func (w *writer) looselyTyped(wanted check.Text, old string) check.Text {
	line := wanted.Value
	if w.file.New.Nature != content.Written|content.ByLine || w.file.Class != change.Document || strings.TrimSpace(line) == "" || strings.TrimSpace(line) == strings.TrimSpace(old) {
		return wanted
	}
	spellings := []string{line, line + " "}
	if m := amount.FindStringSubmatch(line); m != nil && !strings.Contains(w.analysis.Prompt.Text, m[1]) && !strings.HasSuffix(old, m[1][:len(m[1])-1]) {
		spellings = append(spellings, line[:len(line)-1], line[:len(line)-1]+" ")
	}
	return check.Text{AnyOf: spellings}
}

// leftOpen names the settings that a file lists with no default, outside the groups that the task is about.
// An application fills those in as soon as their page of its settings is shown.
func (w *writer) leftOpen() []string {
	if w.file.New == nil {
		return nil
	}
	about := map[string]bool{}
	for _, edit := range w.file.Edits {
		if edit.Goal && len(edit.Trail) > 1 {
			about[edit.Trail[:2].Path()] = true
		}
	}
	var names []string
	for _, path := range slices.Sorted(maps.Keys(w.file.New.Defaults)) {
		if group, name, _ := strings.Cut(path, "/"); w.file.New.Defaults[path] == "" && name != "" && !about[group] {
			names = append(names, name)
		}
	}
	return names
}

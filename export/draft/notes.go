package draft

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// notes lists the choices that the prompt did not settle: one note of each kind for a file.
func (p *plan) notes() []Note {
	var notes []Note
	for _, file := range p.analysis.Files {
		add := func(code, format string, found []change.Edit) {
			if len(found) > 0 {
				notes = append(notes, Note{code, fmt.Sprintf(format, file.Name, sample(file, found))})
			}
		}
		edits := func(goal bool, standing change.Standing) []change.Edit {
			return slices.DeleteFunc(slices.Clone(file.Edits), func(e change.Edit) bool { return e.Goal != goal || e.Standing != standing })
		}
		if file.Goal && p.analysis.Prompt != "" {
			add("unsure", "in %s, the checks ask for a change that the prompt does not seem to: %s",
				append(edits(true, change.Plain), edits(true, change.Incidental)...))
		}
		if file.Class == change.Document {
			add("spacing", "in %s, a space seems to be lost or doubled, and the checks want it so: %s",
				slices.DeleteFunc(slices.Clone(file.Edits), func(e change.Edit) bool { return !misspaced(e, p.analysis.Prompt) }))
		}
		if file.Goal && file.Old != nil || file.Class == change.Records && file.Kind == change.Edited {
			add("not_graded", "in %s, a change is taken for a side effect, and is not graded: %s", edits(false, change.Plain))
		}
		if file.Goal && !file.Readable() && file.From == "" && file.Kind != change.Removed {
			notes = append(notes, Note{"unreadable", file.Name + " cannot be read, so what is in it is not graded"})
		}
	}
	return notes
}

func sample(file *change.File, edits []change.Edit) string {
	words := fileChanges(&change.File{Name: file.Name, Kind: change.Edited, Edits: edits[:1]}, change.Noise)[0].String()
	if len(edits) > 1 {
		words += fmt.Sprintf(" (and %d more)", len(edits)-1)
	}
	return words
}

// Unexplained notes each check that needs a value which is in neither the
// prompt nor the seed, so that an agent could only guess it.
func Unexplained(ctx context.Context, task check.Task, seed fs.FS) []Note {
	known := change.NewVocabulary(task.Prompt, "true false yes no 0 1 uint32 int32 int64")
	// The file of the check is read first, and the others only if a word is still missing.
	unread, _ := memfs.List(seed, ".")
	var notes []Note
	for _, c := range task.Checks {
		if at := slices.Index(unread, c.File); at > 0 {
			unread[0], unread[at] = unread[at], unread[0]
		}
		for _, value := range neededValues(c) {
			for ; len(known.Lacks(value)) > 0 && len(unread) > 0; unread = unread[1:] {
				learn(ctx, known, seed, unread[0])
			}
			if missing := slices.DeleteFunc(known.Lacks(value), known.Joins); len(missing) > 0 && !known.GivesDay(value) {
				text, _ := excerpts(value, "")
				notes = append(notes, Note{"unknown_value", fmt.Sprintf(
					"check %q needs %s, but %q is in neither the prompt nor the seed", c.ID, text, strings.Join(missing, " "))})
			}
		}
	}
	return notes
}

func learn(ctx context.Context, known change.Vocabulary, seed fs.FS, name string) {
	if file, err := format.Recall(ctx, seed, name, content.Options{}); err == nil {
		file.Root.Walk(func(node *content.Node) bool {
			for _, word := range change.Words(node.Text) {
				known[word] = true
			}
			return true
		})
	}
}

// neededValues lists the texts that a check wants to find. A formula's result and a look are no one's to type.
func neededValues(c check.Check) []string {
	if strings.HasSuffix(c.Kind, "_absent") || strings.Contains(c.At, "format/") {
		return nil
	}
	texts := maps.Clone(c.Fields)
	if texts == nil {
		texts = map[string]check.Text{}
	}
	maps.Copy(texts, c.Place().Where)
	if wanted, ok := c.Wanted(); ok {
		texts["."] = wanted
	}
	values := slices.Clone(c.Lines)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		_, computed := texts[path.Join(name, "formula")]
		if all := spellings(texts[name]); !computed && !strings.Contains(name, "format/") && len(all) > 0 {
			values = append(values, all[len(all)-1])
		}
	}
	return values
}

package draft

import (
	"fmt"
	"slices"

	"rea/export/internal/change"
	"rea/internal/content"
)

// The codes of the notes that a further run of the application can settle.
const (
	// NoPlainSave marks a goal that may be only what a first save does to a document.
	NoPlainSave = "no_plain_save"
	// ReplayFails marks a draft that its own replay does not pass.
	ReplayFails = "replay_fails"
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
		if file.Goal && p.analysis.Prompt.Text != "" {
			add("unsure", "in %s, the checks ask for a change that the prompt does not seem to: %s",
				slices.DeleteFunc(append(edits(true, change.Plain), edits(true, change.Incidental)...), func(e change.Edit) bool { return !doubtful(file, e) }))
		}
		if file.Is(content.Rich) && file.Old != nil && !file.Measured {
			add(NoPlainSave, "in %s, there is no plain save to tell whether the application made this change by itself: %s",
				slices.DeleteFunc(edits(true, change.Plain), func(e change.Edit) bool { return !isLook(e.Trail) }))
		}
		if file.Class == change.Document {
			add("spacing", "in %s, a space seems to be lost or doubled, and the checks want it so: %s",
				slices.DeleteFunc(slices.Clone(file.Edits), func(e change.Edit) bool { return !misspaced(e, p.analysis.Prompt.Text) }))
		}
		if file.Goal && file.Old != nil || file.Class == change.Records && file.Kind == change.Edited {
			add("not_graded", "in %s, a change is taken for a side effect, and is not graded: %s", edits(false, change.Plain))
		}
	}
	return notes
}

// doubtful reports whether a reader should look at a goal that the prompt does not spell. A prompt
// asks for a look, a move, a removal or a formula in words of its own, so those are not worth a note.
func doubtful(file *change.File, edit change.Edit) bool {
	wrote := edit.Trail.Last().New != nil && edit.Kind != change.Moved && len(edit.Trail.Owner()) == len(edit.Trail) &&
		!slices.ContainsFunc(edit.Trail, func(pair change.Pair) bool { return pair.Node().Is(content.Computed) })
	// Nor does a prompt spell a picture, or all that a new archive holds.
	if node := edit.Trail.Last().Node(); node.Type == content.Picture || node.Child("@digest") != nil {
		return false
	}
	return !file.Written() || wrote && !file.Shifted && edit.Trail.Last().New.Text != ""
}

func sample(file *change.File, edits []change.Edit) string {
	words := fileChanges(&change.File{Name: file.Name, Kind: change.Edited, Edits: edits[:1]}, change.Noise)[0].String()
	if len(edits) > 1 {
		words += fmt.Sprintf(" (and %d more)", len(edits)-1)
	}
	return words
}

package draft

import (
	"slices"
	"strings"

	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/fault"
)

const otherFormat = "save in a format that docs/content.md lists, or write a task with a reader (docs/checks.md)"

// unreadGoal refuses a task that changes bytes which cannot be read, since a check could see only that they are there.
func unreadGoal(a *change.Analysis) error {
	for _, file := range a.Files {
		if err := passesForACopy(a, file); err != nil {
			return err
		}
		switch {
		case file.Goal && file.Kind != change.Removed && file.Problem != nil && file.From == "":
			return fault.Invalid("the demonstration saved %s, which cannot be read: %v", file.Name, file.Problem).WithHint(otherFormat)
		case file.Goal && file.Kind != change.Removed && !file.Readable() && file.From == "":
			return fault.Invalid("the demonstration saved bytes that cannot be read, in %s, so a check could see only that the file is there", file.Name).
				WithHint("%s; if the file is no part of the task, leave it out with --omit-path", otherFormat)
		}
	}
	return nil
}

// nothingToCheck gives the true reason why a demonstration has no goal.
func nothingToCheck(a *change.Analysis) error {
	if at := slices.IndexFunc(a.Files, func(file *change.File) bool { return file.Class == change.Document }); at >= 0 {
		return savedNoChange(a, a.Files[at])
	}
	unaccounted := false
	for _, file := range a.Files {
		if file.Class == change.Bookkeeping || file.Kind == change.Removed {
			continue
		}
		if !file.Readable() && !a.ChangesUnasked(file) {
			return fault.Invalid("the demonstration saved only bytes that cannot be read, in %s", file.Name).WithHint(otherFormat)
		}
		unaccounted = unaccounted || slices.ContainsFunc(file.Edits, func(edit change.Edit) bool { return edit.Standing <= change.Incidental })
	}
	if unaccounted {
		return fault.Invalid("the demonstration saved no document, and the prompt accounts for no change in the application's own files").
			WithHint("save the work before the end checkpoint; if the task is a setting, give its value or its name in the prompt, as `rea describe CAPTURE` shows them")
	}
	return fault.Invalid("the demonstration saved nothing that a check could see").
		WithHint("save the work before the end checkpoint; if the application saves on exit, close it first")
}

func savedNoChange(a *change.Analysis, file *change.File) error {
	unread := slices.ContainsFunc(file.Edits, func(edit change.Edit) bool { return edit.Why == change.Unreadable })
	switch parts := a.RawDifferences(file); {
	case unread:
		return fault.Invalid("the demonstration saved %s, but what it changed there cannot be read", file.Name).WithHint(otherFormat)
	case file.Measured && len(parts) == 0:
		return fault.Invalid("the demonstration saved %s just as a save with no edit does", file.Name).
			WithHint("capture again, and make the edit before saving")
	case file.Measured && file.Is(content.Rich):
		return fault.Invalid("the demonstration saved %s, but it reads the same as after a save with no edit; "+
			"it differs only in the view, or in something that cannot be read, within %s", file.Name, strings.Join(parts[:min(len(parts), 6)], ", ")).
			WithHint("if an edit was made, docs/content.md lists what is not read, and a reader can grade it (docs/checks.md)")
	}
	return fault.Invalid("the demonstration saved %s, but nothing that can be read has changed in it, beyond what saving changes", file.Name).
		WithHint("make the edit before saving; if one was made, docs/content.md lists what is not read, and a reader can grade it (docs/checks.md)")
}

package export

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/desktop/action"
	"rea/internal/fault"
)

// A Rehearsal runs the real application on a bundle's seed, for a measurement that its capture lacks.
// Each method returns the owned files as the run left them.
type Rehearsal interface {
	// PlainSave saves the task's documents with no edit. It gives nil if the task saves none, or the application does not.
	PlainSave(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (fs.FS, error)
	// Replay plays the task's input. It fails unless every step was done.
	Replay(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (fs.FS, error)
}

// Redraft drafts a task again from the states that its bundle holds, with a plain save if it lacks one.
func Redraft(ctx context.Context, b *bundle.Bundle, task *bundle.Task, rehearsal Rehearsal) (err error) {
	if task.Plain == nil && rehearsal != nil {
		if task.Plain, err = rehearsal.PlainSave(ctx, b, task); err != nil {
			return fmt.Errorf("task %q needs a plain save, which could not be run: %w", task.Name, err)
		}
	}
	return draftRepeatable(ctx, b, task, rehearsal)
}

// draftRepeatable drafts a task, and runs the application where that settles a doubt. It makes a plain save
// if a goal may be only what saving does, and refuses a draft that two replays with every step done both fail.
func draftRepeatable(ctx context.Context, b *bundle.Bundle, task *bundle.Task, rehearsal Rehearsal) error {
	notes, err := writeDraft(ctx, b, task)
	if err != nil || rehearsal == nil {
		return err
	}
	if slices.Contains(notes, draft.NoPlainSave) && task.Plain == nil {
		// Where the application cannot be run here, the seed stands in, and the note remains as a warning.
		if task.Plain, _ = rehearsal.PlainSave(ctx, b, task); task.Plain != nil {
			notes, err = writeDraft(ctx, b, task)
		}
	}
	if err != nil || !slices.Contains(notes, draft.ReplayFails) {
		return err
	}
	task.Input = action.WithPauses(task.Input) // An application may enable a command by a timer, with nothing to show for it.
	second, err := rehearsal.Replay(ctx, b, task)
	if err != nil {
		return fault.Invalid("task %q: a replay of the demonstration fails the checks, and a second could not be run: %w", task.Name, err).
			WithHint("`rea describe CAPTURE` says what the replay lacks; export where the application is installed, or capture again")
	}
	task.Replay = second
	if notes, err = writeDraft(ctx, b, task); err != nil || !slices.Contains(notes, draft.ReplayFails) {
		return err
	}
	verdict, err := check.GradeAsShown(ctx, task.Task, b.Seed, task.Replay, b.Grading(task))
	if err != nil {
		return err
	}
	return fault.Invalid("task %q: the demonstration was replayed twice, with every step done, and each time fails %s", task.Name, firstFailure(verdict)).
		WithHint("a result that is new in each run, such as the time, cannot be a goal; if the steps went astray, capture again and use keys in place of the pointer")
}

package export

import (
	"context"
	"fmt"
	"io/fs"

	"rea/export/bundle"
	"rea/export/check"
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

// draftRepeatable drafts a task, and refuses it if two replays that did every step both fail its checks.
func draftRepeatable(ctx context.Context, b *bundle.Bundle, task *bundle.Task, rehearsal Rehearsal) error {
	failure, err := draftAndReplay(ctx, b, task)
	if failure == "" || err != nil || rehearsal == nil {
		return err
	}
	second, err := rehearsal.Replay(ctx, b, task)
	if err != nil {
		return fault.Invalid("task %q: a replay of the demonstration fails %s A second replay could not be run: %w", task.Name, failure, err).
			WithHint("export where the application is installed, or capture again")
	}
	task.Replay = second
	if failure, err = draftAndReplay(ctx, b, task); failure == "" || err != nil {
		return err
	}
	return fault.Invalid("task %q: the demonstration was replayed twice, with every step done, and each time fails %s", task.Name, failure).
		WithHint("a result that is new in each run, such as the time, cannot be a goal; if the steps went astray, capture again and use keys in place of the pointer")
}

// draftAndReplay drafts a task, and words the first check that its replay fails, if any.
func draftAndReplay(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (string, error) {
	if err := Draft(ctx, b, task); err != nil || task.Replay == nil {
		return "", err
	}
	verdict, err := check.GradeAsShown(ctx, task.Task, b.Seed, task.Replay, b.Grading(task))
	if err != nil || verdict.Passed {
		return "", err
	}
	return firstFailure(verdict), nil
}

package suite

import (
	"context"

	"rea/export"
	"rea/export/bundle"
	"rea/internal/fault"
)

// Redraft writes a drafted task's checks anew from the states that the bundle holds, and proves them.
func (e *Editor) Redraft(ctx context.Context, task *bundle.Task, rehearsal export.Rehearsal) error {
	if task.Variant != nil {
		return fault.Invalid("%q is a variant, whose checks follow its parent's", task.Name).WithHint("draft %s again", task.Variant.Parent)
	}
	if !task.Drafted {
		return fault.Invalid("the checks of %q are hand-written, and would be lost", task.Name).
			WithHint("correct them with `rea task show` and `rea task update`")
	}
	if err := e.screen(); err != nil {
		return err
	}
	earlier := task.Task
	if err := export.Redraft(ctx, e.Bundle, task, rehearsal); err != nil {
		return err
	}
	if err := export.Prove(ctx, e.Bundle, task, e.options.Strict); err != nil {
		return err
	}
	return e.reach(ctx, task, earlier)
}

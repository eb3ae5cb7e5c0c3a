package export

import (
	"context"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
)

// Draft writes a task's checks from its states.
func Draft(_ *bundle.Bundle, task *bundle.Task) error {
	return fault.Unavailable("task %q has no checks, and this build cannot draft them", task.Name).WithHint("pass --task FILE")
}

func attack(_ context.Context, _ *bundle.Bundle, task *bundle.Task, _ check.Options, strict bool) error {
	if strict {
		return fault.Unavailable("this build cannot audit checks")
	}
	task.Warnings = append(task.Warnings, "the checks were not audited")
	return nil
}

package export

import (
	"context"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
)

func attack(_ context.Context, _ *bundle.Bundle, task *bundle.Task, _ check.Options, strict bool) error {
	if strict {
		return fault.Unavailable("this build cannot audit checks")
	}
	task.Warnings = append(task.Warnings, "the checks were not audited")
	return nil
}

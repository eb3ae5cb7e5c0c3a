package suite

import (
	"context"
	"fmt"

	"rea/computer"
	"rea/export/audit"
	"rea/export/bundle"
	"rea/internal/action"
)

func auditPart(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (Part, error) {
	report, err := audit.Run(ctx, audit.Input{
		Task: task.Task, Seed: b.Seed, End: task.End, Typed: action.Typed(task.Input),
		Idle: task.Idle, Replay: task.Replay, Right: task.Right, Wrong: task.Wrong, Grading: computer.Grading(b),
	})
	if err != nil {
		return Part{}, err
	}
	misgraded := report.Misgraded()
	if len(misgraded) == 0 {
		return Part{Verdict: Clean, Summary: fmt.Sprintf("clean (%d states)", len(report.Trials))}, nil
	}
	part := Part{Verdict: Failed, Summary: fmt.Sprintf("%d of %d states misgraded", len(misgraded), len(report.Trials))}
	for _, trial := range misgraded {
		how := "a wrong state passes"
		if trial.Right {
			how = "a right state fails"
		}
		line := how + ": " + trial.Description
		if trial.Advice != "" {
			line += "; " + trial.Advice
		}
		part.Details = append(part.Details, line)
	}
	return part, nil
}

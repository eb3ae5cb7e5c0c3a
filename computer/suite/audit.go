package suite

import (
	"context"
	"fmt"

	"rea/computer"
	"rea/export/audit"
	"rea/export/bundle"
)

func auditPart(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (Part, error) {
	report, err := audit.Run(ctx, audit.InputOf(b, task, computer.Grading(b, task)))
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
		line := how + ": " + trial.String()
		if trial.Advice != "" {
			line += "; " + trial.Advice
		}
		part.Details = append(part.Details, line)
	}
	return part, nil
}

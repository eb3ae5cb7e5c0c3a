package suite

import (
	"context"
	"fmt"
	"strings"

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
	if len(misgraded) == 0 && len(report.Untried) > 0 {
		return Part{Verdict: Clean, Summary: fmt.Sprintf("not proven within %s (%d states)", strings.Join(report.Untried, ", "), len(report.Trials))}, nil
	}
	if len(misgraded) == 0 {
		return Part{Verdict: Clean, Summary: fmt.Sprintf("clean (%d states)", len(report.Trials))}, nil
	}
	part := Part{Verdict: Failed, Summary: fmt.Sprintf("%d of %d states misgraded", len(misgraded), len(report.Trials))}
	for _, trial := range misgraded {
		line := trial.Misgrading() + ": " + trial.String()
		if trial.Advice != "" {
			line += "; " + trial.Advice
		}
		part.Details = append(part.Details, line)
	}
	if task.Drafted {
		part.Details = append(part.Details, "`rea task redraft` drafts its checks again")
	}
	return part, nil
}

package export

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"rea/export/audit"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/escape"
	"rea/internal/fault"
)

// startAudit audits a task's checks while the caller goes on. The result waits for the report.
func startAudit(ctx context.Context, b *bundle.Bundle, task *bundle.Task, options check.Options) func() (*audit.Report, error) {
	in := audit.InputOf(b, task, options)
	audited := sync.OnceValues(func() (*audit.Report, error) { return audit.Run(ctx, in) })
	go func() { _, _ = audited() }()
	return audited
}

// recordAudit keeps an audit's counts. What it found refuses a drafted task, or
// any under strict, and is otherwise a warning for each kind of state.
func recordAudit(task *bundle.Task, audited func() (*audit.Report, error), strict bool) error {
	task.Audit = nil
	mustBeClean := strict || task.Drafted
	report, err := audited()
	if errors.Is(err, audit.ErrNoWrongState) && !mustBeClean {
		warn(task, "%v", err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("task %q: %w", task.Name, err)
	}
	task.Audit = new(report.Counts())
	for _, file := range report.Untried {
		warn(task, "the audit cannot edit %s, so the checks on what it holds are not proven", file)
	}
	misgraded := report.Misgraded()
	if len(misgraded) > 0 && mustBeClean {
		return fooled(task, misgraded)
	}
	for i, trial := range misgraded {
		if i == 0 || trial.Kind != misgraded[i-1].Kind {
			warn(task, "the audit finds that %s", misgrading(trial))
		}
	}
	return nil
}

func misgrading(trial audit.Trial) string { return fmt.Sprintf("%s (%s)", trial.Misgrading(), trial) }

func fooled(task *bundle.Task, misgraded []audit.Trial) error {
	err := fault.Invalid("task %q grades %s of the audit wrongly; for one, %s",
		task.Name, escape.Count(len(misgraded), "state"), misgrading(misgraded[0]))
	if task.Drafted {
		return err.WithHint("mend the draft that `rea describe CAPTURE` prints and give it as --task FILE, which only warns")
	}
	return err.WithHint("leave out --strict and run `rea audit BUNDLE` to see them all, or let --prompt draft the checks")
}

package review

import (
	"context"
	"fmt"
	"strings"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/format"
)

type taskView struct {
	Bundle        *bundleView
	ID, Name      string
	Prompt        string
	Drafted       bool
	Before, After *medium
	Diff          diff

	Checks  []checkRow
	Audit   auditView
	Witness *witnessView
	Runs    *runsView
	// The four results that say at a glance how the task stands.
	ChecksBadge, AuditBadge, WitnessBadge, RunsBadge badge

	task   *bundle.Task
	folder runs.Folder
}

func (b *bundleView) task(ctx context.Context, task *bundle.Task) (*taskView, error) {
	if progress := b.page.options.Progress; progress != nil {
		progress("reviewing " + task.Name)
	}
	t := &taskView{
		Bundle: b, ID: b.ID + "-" + task.Name, Name: task.Name, Prompt: b.mask(task.Prompt), Drafted: task.Drafted,
		Before: b.page.embed(task.Before, "Before"), After: b.page.embed(task.After, "After"),
		task: task, folder: runs.Of(b.Bundle, task),
	}
	ctx = format.Remember(ctx, b.Seed, task.End)
	t.Diff = t.diff(ctx, task.End)
	if err := t.grade(ctx); err != nil {
		return nil, err
	}
	t.audit(ctx)
	t.witness()
	t.measured(ctx)
	for _, text := range task.Warnings {
		b.page.Notes = append(b.page.Notes, t.concern("checks", "", "Export warned: %s.", strings.TrimSuffix(text, ".")))
	}
	return t, ctx.Err()
}

// concern words something about a part of the task. verb, if any, mends or explains it.
func (t *taskView) concern(part, verb, format string, args ...any) Concern {
	c := t.Bundle.concern("", format, args...)
	c.Task, c.Anchor = t.Name, t.ID+"."+part
	if verb != "" {
		c.Command = t.Command(verb)
	}
	return c
}

// Command is the line that runs a verb on the task.
func (t *taskView) Command(verb string) string {
	return fmt.Sprintf("rea %s %s --task %s", verb, t.Bundle.argument(), t.Name)
}

func (t *taskView) needsAttention(part, verb, format string, args ...any) {
	t.Bundle.page.Attention = append(t.Bundle.page.Attention, t.concern(part, verb, format, args...))
}

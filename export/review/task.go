package review

import (
	"context"
	"slices"
	"strings"

	"rea/internal/format"
	"rea/redact"
)

type taskView struct {
	view
	*entry
	Drafted bool
	Derived []string
	// Marked is the prompt, cut where what it rests on changes.
	Marked        []passage
	Before, After *medium
	Diff          diff
	Free          []freedom

	Goals  []goal
	Guards []checkRow
	Checks []checkRow
	Audit  auditView

	Witness *witnessView
	Runs    *runsView
	// The four results that say at a glance how the task stands.
	ChecksBadge, AuditBadge, WitnessBadge, RunsBadge badge
	// Unproven holds what is wrong with each variant that does not hold, by its name.
	Unproven map[string]badge
	// Secrets is set if the seed or the task holds one that nobody has allowed. The bundle's view counts them.
	Secrets bool
}

// An outcome is what the index keeps of a task that was graded and audited again.
type outcome struct {
	badges   []badge
	ready    bool
	unproven map[string]badge
}

func (t *taskView) outcome() *outcome {
	return &outcome{[]badge{t.ChecksBadge, t.AuditBadge}, t.Ready(), t.Unproven}
}

// Ready reports whether all that can be tried on the task was tried, and held.
func (t *taskView) Ready() bool { return len(t.Attention) == 0 && !t.Secrets }

// examine grades and audits a task again, and prepares all that the page shows of it.
func (e *entry) examine(ctx context.Context, g gallery) (*taskView, error) {
	if progress := e.options.Progress; progress != nil {
		progress("reviewing " + e.Name)
	}
	inSeed, err := e.inSeed()
	if err != nil {
		return nil, err
	}
	own, err := e.scanned()
	if err != nil {
		return nil, err
	}
	task := e.task
	t := &taskView{entry: e, Drafted: task.Drafted}
	t.view = view{gallery: g, of: e.shelf, masker: redact.Masker(slices.Concat(inSeed, own, e.scanRuns()))}
	t.Secrets = slices.ContainsFunc(slices.Concat(inSeed, own), e.isUnallowedSecret)
	t.Before, t.After = t.picture(task.Before, "Before"), t.picture(task.After, "After")
	for _, value := range task.Derived {
		t.Derived = append(t.Derived, t.mask(value))
	}

	ctx = format.Remember(ctx, e.Seed, task.End)
	changes := t.showChange(ctx)
	if err := t.grade(ctx); err != nil {
		return nil, err
	}
	t.Marked = markPrompt(t.mask(task.Prompt), t.groundsOfGoals(changes))
	if task.WantsReply() && len(t.Goals) == 1 {
		t.Marked = []passage{{Text: t.mask(task.Prompt), Goal: 1}} // The right reply follows from all of it.
	}
	t.audit(ctx)
	t.showWitness()
	t.measured(ctx)
	if err := t.gradeVariants(ctx); err != nil {
		return nil, err
	}
	for _, text := range task.Warnings {
		t.Notes = append(t.Notes, t.concern("checks", "", "Export warned: %s.", strings.TrimSuffix(text, ".")))
	}
	return t, ctx.Err()
}

// concern words something about a part of the task. verb, if any, mends or explains it.
func (t *taskView) concern(part, verb, format string, args ...any) Concern {
	c := t.concernAt(t.ID+"."+part, format, args...)
	if c.Task = t.Name; verb != "" {
		c.Command = t.Command(verb)
	}
	return c
}

func (t *taskView) needsAttention(part, verb, format string, args ...any) {
	t.Attention = append(t.Attention, t.concern(part, verb, format, args...))
}

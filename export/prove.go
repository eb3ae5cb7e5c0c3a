package export

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/fault"
	"rea/internal/format"
)

// Prove refuses a task unless it passes at its end and on each accepted example,
// and fails on the seed, the idle boot, the plain save, the near miss and each rejected example.
// It then audits the checks, which must be clean if they were drafted or strict
// is set. It adds what it finds to the task's record, and runs the task's readers.
func Prove(ctx context.Context, b *bundle.Bundle, task *bundle.Task, strict bool) error {
	if err := check.Exportable(task.Task); err != nil {
		return err
	}
	if err := readsOwnedFiles(&b.Manifest, task.Task); err != nil {
		return err
	}
	options := b.Grading(task)
	options.RunReaders = true
	ctx, cancel := context.WithCancel(format.Remember(ctx, b.Seed, task.End))
	audited := startAudit(ctx, b, task, options)
	defer func() {
		cancel()
		_, _ = audited() // A refusal leaves no reader running.
	}()
	grader, err := check.NewGrader(ctx, task.Task, b.Seed, options)
	if err != nil {
		return err
	}
	if _, err := grader.Prove(ctx, task.End); err != nil {
		return err
	}
	task.FailingOnSeed = failing(grader.Seed())
	if !task.Drafted { // A draft's warnings are its notes, which Draft renews.
		task.Warnings = nil
		for _, note := range draft.Unexplained(ctx, task.Task, task.Derived, b.Seed) {
			warn(task, "%s", note.Message)
		}
	}
	p := proof{grader.Replying(task.RightReply()), task}
	for _, step := range []func(context.Context) error{p.idle, p.plain, p.near, p.replay, p.examples} {
		if err := step(ctx); err != nil {
			return fmt.Errorf("task %q %w", task.Name, err)
		}
	}
	return recordAudit(task, audited, strict)
}

func readsOwnedFiles(m *bundle.Manifest, task check.Task) error {
	for _, c := range task.Checks {
		for _, file := range []string{c.File, c.From, c.MovedTo} {
			switch {
			case m.Withholds(file):
				return fault.Invalid("task %q: check %q reads %q, which is withheld and so never reaches the grader", task.Name, c.ID, file).
					WithHint("check another file, or do not withhold this one")
			case file != "" && !m.Owns(file):
				return fault.Invalid("task %q: check %q reads %q, which is not under an owned path", task.Name, c.ID, file).
					WithHint("the owned paths are %q; export's --state-path owns another", m.Paths)
			}
		}
	}
	return nil
}

// failing returns the ids of the checks that decidedly fail.
func failing(verdict check.Verdict) []string {
	ids := []string{}
	for _, result := range verdict.Results {
		if !result.Result && !result.Undecided {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

// firstFailure says what the first check that did not pass wanted and found.
func firstFailure(verdict check.Verdict) string {
	result := verdict.Results[slices.IndexFunc(verdict.Results, func(r check.Result) bool { return !r.Result })]
	return fmt.Sprintf("check %q. %s", result.ID, result.Description)
}

func warn(task *bundle.Task, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(task.Warnings, text) {
		task.Warnings = append(task.Warnings, text)
	}
}

// A proof tries a task on its real states. Each error completes `task "NAME" …`.
type proof struct {
	grader *check.Grader
	task   *bundle.Task
}

func (p proof) failingOn(ctx context.Context, state fs.FS) ([]string, error) {
	verdict, err := p.grader.Grade(ctx, state)
	return failing(verdict), err
}

func (p proof) idle(ctx context.Context) error {
	return p.unearned(ctx, p.task.Idle, "once the application has started and sat idle")
}

func (p proof) plain(ctx context.Context) error {
	return p.unearned(ctx, p.task.Plain, "once the seed is saved with no edit")
}

// unearned refuses a task that passes in a state which takes no work, and a drafted one that earns anything there.
func (p proof) unearned(ctx context.Context, state fs.FS, when string) error {
	if state == nil {
		return nil
	}
	verdict, err := p.grader.GradeReply(ctx, state, "")
	if err != nil {
		return err
	}
	ids := failing(verdict)
	const hint = "add a check on what the demonstration itself changed; `rea describe CAPTURE` lists it"
	free := slices.DeleteFunc(slices.Clone(p.task.FailingOnSeed), func(id string) bool { return slices.Contains(ids, id) })
	switch {
	case len(ids) == 0:
		return fault.Invalid("passes %s, so an agent could do nothing and win", when).WithHint(hint)
	case len(free) > 0 && p.task.Drafted:
		return fault.Invalid("meets %s %s, so an agent would earn for doing nothing", strings.Join(free, ", "), when).
			WithHint("take that check out of the draft that `rea describe CAPTURE --output FILE` writes, and export with --task FILE")
	case len(free) > 0:
		warn(p.task, "the application meets these goals by itself, %s: %s", when, strings.Join(free, ", "))
	}
	return nil
}

func (p proof) near(ctx context.Context) (err error) {
	if p.task.Near == nil {
		return nil
	}
	if p.task.FailingOnNear, err = p.failingOn(ctx, p.task.Near); err == nil && len(p.task.FailingOnNear) == 0 {
		return fault.Invalid("has no check that fails at the near miss %q", p.task.NearCheckpoint).
			WithHint("add a check that tells it from the end; `rea inspect CAPTURE` shows what differs")
	}
	return err
}

// replay only warns, since one replay may go astray. A draft gets a second one first.
func (p proof) replay(ctx context.Context) error {
	if p.task.Replay == nil {
		return nil
	}
	verdict, err := p.grader.Grade(ctx, p.task.Replay)
	if err == nil && !verdict.Passed {
		warn(p.task, "a replay of the demonstration fails %s", firstFailure(verdict))
	}
	return err
}

func (p proof) examples(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(p.task.Right)) {
		verdict, err := p.grader.Grade(ctx, p.task.Right[name])
		if err != nil {
			return err
		}
		if !verdict.Passed {
			return fault.Invalid("fails the accepted example %q at %s", name, firstFailure(verdict)).WithHint("loosen that check")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.task.Wrong)) {
		ids, err := p.failingOn(ctx, p.task.Wrong[name])
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			return fault.Invalid("passes the rejected example %q", name).WithHint("add a check that the example fails")
		}
	}
	return nil
}

package check

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rea/export/check/internal/pointer"
	"rea/internal/fault"
)

// Exportable reports why tasks may not go into one bundle, as far as the tasks
// alone can tell: one is not valid, has a draft's prompt or wants a timestamp,
// or two share a name. [Grader.Prove] tells the rest.
func Exportable(tasks ...Task) error {
	names := map[string]bool{}
	for _, t := range tasks {
		if err := firstOf(t.validate(), t.validateFinished()); err != nil {
			return asProblem(err).fault("task " + quote(t.Name))
		}
		if names[t.Name] {
			return fault.Invalid("two tasks are named %q", t.Name).WithHint("give each task its own name").At("name")
		}
		names[t.Name] = true
	}
	return nil
}

func (t Task) validateFinished() error {
	if strings.HasPrefix(strings.TrimSpace(t.Prompt), Placeholder) {
		return invalid("prompt", "is still the draft's placeholder").hint("write what the agent is asked to do")
	}
	for i, c := range t.Checks {
		if err := c.validateRepeatable(); err != nil {
			return under(index("checks", i), err)
		}
	}
	return nil
}

func (c Check) validateRepeatable() error {
	wanted := map[string]any{}
	for i, answer := range c.answers() {
		wanted[c.answerPath(i)] = answer
	}
	for column, raw := range c.Where {
		wanted["where."+column] = valueOf(raw)
	}
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		if text, ok := wanted[path].(string); ok && pointer.IsTimestamp(text) {
			return invalid(path, "is the timestamp %s, which another run would not repeat", quote(text)).
				hint(`check what the task changes; if the agent must enter this very time, write it as "matches"`)
		}
	}
	return nil
}

// Prove grades the end state of the demonstration. It refuses the task unless
// every check passes there, and at least one decidedly fails on the seed.
func (g *Grader) Prove(ctx context.Context, end fs.FS) (Verdict, error) {
	verdict, err := g.GradeReply(ctx, end, g.task.RightReply())
	if err != nil {
		return Verdict{}, err
	}
	name := g.task.Name
	for _, r := range verdict.Results {
		if r.Undecided {
			return verdict, fault.Invalid("task %q, on its end state: %w", name, cannotGrade(r))
		}
		if !r.Result {
			return verdict, fault.Invalid("task %q: check %q fails on the end state. %s", name, r.ID, r.Description).
				WithHint("correct the check, or choose the checkpoint at which the work was saved; `rea describe CAPTURE` shows what changed")
		}
	}
	if slices.ContainsFunc(g.onSeed, func(r Result) bool { return !r.Result && !r.Undecided }) {
		return verdict, nil
	}
	if err := g.Seed().Undecided(); err != nil {
		return verdict, fault.Invalid("task %q has no check that is known to fail on the seed: %w", name, err)
	}
	return verdict, fault.Invalid("task %q already passes on the seed, so an agent could do nothing and win", name).
		WithHint("add a check on what changed; `rea describe CAPTURE` lists it")
}

func cannotGrade(r Result) error {
	err := fault.Failed("cannot grade check %q: %s", r.ID, r.Found)
	if r.Found == readersNotRun {
		return err.WithHint("read the task's readers, which are programs, then allow them with --run-readers")
	}
	return err.WithHint("this says nothing about the work itself; docs/checks.md lists the limits")
}

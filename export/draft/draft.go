// Package draft writes a task's checks from its demonstration, with no model.
//
// Goals pin each change that the task asks for to its place. Guards keep the
// rest of the user's documents and records as they were. What the application
// changes of its own accord is left out of both.
package draft

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"rea/export/check"
	"rea/internal/fault"
	"rea/internal/files/layout"
	"rea/internal/format"
)

// Input is a demonstration, as homes. Only Seed and End are required.
type Input struct {
	// Name and Prompt are the task's. The prompt's words help to tell the task from its side effects.
	Name, Prompt string
	Seed, End    fs.FS
	// Typed is the text that was typed during the demonstration.
	Typed []string
	// Recorded is set if the input was recorded, so that Typed is all that was typed.
	Recorded bool
	// Derived are wanted values that the author says an agent can work out.
	Derived []string
	// Idle is the home after a boot with no input, Plain after a save with no edit,
	// and Replay after the demonstration was played again.
	Idle, Plain, Replay fs.FS
	// DconfDefaults holds the value that each dconf key has while unset, where it is known.
	DconfDefaults map[string]string
	// Layout is the seed's, and Owned are the owned paths. Without those, all of the seed counts as owned.
	Layout layout.Layout
	Owned  []string
	// Answers make the task a question, and Infeasible one that cannot be done.
	Answers    []string
	Infeasible bool
	// Right and Wrong are further end states that the checks must pass, and must fail.
	Right, Wrong []fs.FS

	// byCell keeps every sheet from being read by rows, since goals of the two kinds cannot be joined.
	byCell bool
}

// A Draft is a task, the changes that it was written from, and what to look at before trusting it.
type Draft struct {
	Task    check.Task
	Changes []Change
	Notes   []Note
	// Refusal, unless nil, says why the task must not be exported as it is. A note repeats it.
	Refusal error

	plan *plan
}

// A Note says where a draft is unsure.
type Note struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Write drafts a task. Where the demonstration gives nothing to check, the
// error says why, and the draft still lists what changed.
func Write(ctx context.Context, in Input) (*Draft, error) {
	ctx = format.Remember(ctx, slices.Concat([]fs.FS{in.Seed}, in.Right, []fs.FS{in.End})...)
	d, err := write(ctx, in, nil)
	if err != nil {
		return d, err
	}
	if d, err = obeyExamples(ctx, in, d); err != nil {
		return nil, err
	}
	d.refuse("unreadable", unreadGoal(d.plan.analysis))
	if in.Prompt != "" {
		d.refuse("unreadable", d.plan.typedIntoUnread(ctx, in))
		d.refuse("unknown_value", d.plan.unknowable(ctx, in))
		d.refuse("unknown_value", unknownFolder(d.plan.analysis, in.Derived))
	}
	if in.Replay != nil {
		if verdict, err := check.GradeAsShown(ctx, d.Task, in.Seed, in.Replay, in.grading()); err == nil && !verdict.Passed {
			d.Notes = append(d.Notes, Note{ReplayFails, "the replay of the demonstration does not pass. " + failureOf(verdict)})
		}
	}
	return d, nil
}

func (in Input) grading() check.Options { return check.Options{Plain: in.Plain, Layout: in.Layout} }

func (in Input) wantsReply() bool { return len(in.Answers) > 0 || in.Infeasible }

func (d *Draft) refuse(code string, err error) {
	if err != nil {
		d.Refusal, d.Notes = cmp.Or(d.Refusal, err), append(d.Notes, Note{code, err.Error() + "; " + fault.Of(err).Hint})
	}
}

// write drafts from the end state and from each right example, and joins the results.
func write(ctx context.Context, in Input, insisted map[string]bool) (*Draft, error) {
	p, err := newPlan(ctx, in, in.End, insisted)
	if err != nil {
		return nil, err
	}
	d := &Draft{Changes: changesOf(p.analysis), Notes: p.notes(), plan: p}
	d.Task.Name = cmp.Or(in.Name, "change")
	d.Task.Prompt = cmp.Or(in.Prompt, check.Placeholder+" say what the agent is asked to do")
	d.Task.Answers, d.Task.Infeasible = in.Answers, in.Infeasible
	if in.Infeasible && len(p.goals) > 0 {
		return d, fault.Invalid("the task cannot be done, and yet its demonstration changed %s", p.goals[0].File).
			WithHint("capture again, and only look")
	}
	if len(p.goals) == 0 && !in.wantsReply() {
		return d, cmp.Or(unreadGoal(p.analysis), nothingToCheck(p.analysis))
	}
	for _, example := range in.Right {
		other, err := newPlan(ctx, in, example, insisted)
		if err != nil {
			return nil, err
		}
		if !in.byCell && !slices.Equal(p.readByRows(), other.readByRows()) {
			in.byCell = true
			return write(ctx, in, insisted)
		}
		p.widen(other)
	}
	if len(p.goals) == 0 && !in.wantsReply() {
		return d, fault.Invalid("the right examples have no change in common with the demonstration").
			WithHint("write the checks by hand, starting from `rea task show`")
	}
	d.Task.Checks = p.checks()
	return d, nil
}

// failureOf words the first check that a verdict fails, if any.
func failureOf(verdict check.Verdict) string {
	for _, result := range verdict.Results {
		if !result.Result {
			return result.Description
		}
	}
	return ""
}

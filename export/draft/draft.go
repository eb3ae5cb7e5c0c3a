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
	"rea/export/internal/change"
	"rea/internal/fault"
	"rea/internal/format"
)

// Input is a demonstration, as homes. Only Seed and End are required.
type Input struct {
	// Name and Prompt are the task's. The prompt's words help to tell the task from its side effects.
	Name, Prompt string
	Seed, End    fs.FS
	// Typed is the text that was typed during the demonstration.
	Typed []string
	// Idle is the home after a boot with no input, and Replay after the demonstration was played again.
	Idle, Replay fs.FS
	// DconfDefaults holds the value that each dconf key has while unset, where it is known.
	DconfDefaults map[string]string
	// Right and Wrong are further end states that the checks must pass, and must fail.
	Right, Wrong []fs.FS
}

// A Draft is a task, the changes that it was written from, and what to look at before trusting it.
type Draft struct {
	Task    check.Task
	Changes []Change
	Notes   []Note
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
	if in.Prompt != "" {
		d.Notes = append(d.Notes, Unexplained(ctx, d.Task, in.Seed)...)
	}
	if in.Replay != nil {
		if verdict, err := check.Grade(ctx, d.Task, in.Seed, in.Replay, check.Options{}); err == nil && !verdict.Passed {
			d.Notes = append(d.Notes, Note{"replay_fails", "the replay of the demonstration does not pass. " + failureOf(verdict)})
		}
	}
	return d, nil
}

// write drafts from the end state and from each right example, and joins the results.
func write(ctx context.Context, in Input, insisted map[string]bool) (*Draft, error) {
	p, err := newPlan(ctx, in, in.End, insisted)
	if err != nil {
		return nil, err
	}
	d := &Draft{Changes: changesOf(p.analysis), Notes: p.notes()}
	d.Task.Name = cmp.Or(in.Name, "change")
	d.Task.Prompt = cmp.Or(in.Prompt, check.Placeholder+" say what the agent is asked to do")
	if len(p.goals) == 0 {
		return d, nothingToCheck(p.analysis)
	}
	for _, example := range in.Right {
		other, err := newPlan(ctx, in, example, insisted)
		if err != nil {
			return nil, err
		}
		p.widen(other)
	}
	if len(p.goals) == 0 {
		return d, fault.Invalid("the right examples have no change in common with the demonstration").
			WithHint("write the checks by hand, starting from `rea task show`")
	}
	d.Task.Checks = p.checks()
	return d, nil
}

func nothingToCheck(a *change.Analysis) error {
	for _, file := range a.Files {
		if file.Class <= change.Records && file.Kind != change.Removed && !file.Readable() {
			return fault.Invalid("the demonstration saved only bytes that cannot be read, in %s", file.Name).
				WithHint("save in a format that docs/content.md lists, or write a task with a reader (docs/checks.md)")
		}
	}
	return fault.Invalid("the demonstration saved nothing that a check could see").
		WithHint("save the work before the end checkpoint; if the application saves on exit, close it first")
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

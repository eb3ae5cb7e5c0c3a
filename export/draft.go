package export

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"rea/export/bundle"
	"rea/export/draft"
	"rea/internal/desktop/action"
)

// draftInput gives a task's demonstration as the drafter takes it. A near miss counts as a rejected example.
func draftInput(b *bundle.Bundle, task *bundle.Task) draft.Input {
	in := draft.Input{
		Name: task.Name, Prompt: task.Prompt, Typed: action.Typed(task.Input), Recorded: len(task.Input) > 0, Derived: task.Derived,
		Seed: b.Seed, End: task.End, Idle: task.Idle, Plain: task.Plain, Replay: task.Replay, DconfDefaults: b.Manifest.DconfDefaults,
		Layout: b.Manifest.Seed.Layout, Owned: b.Manifest.Paths, Answers: task.Answers, Infeasible: task.Infeasible,
		Right: inOrder(task.Right), Wrong: inOrder(task.Wrong),
	}
	if task.Near != nil {
		in.Wrong = append(in.Wrong, task.Near)
	}
	return in
}

func inOrder(examples map[string]fs.FS) []fs.FS {
	var states []fs.FS
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		states = append(states, examples[name])
	}
	return states
}

// Draft gives a task checks that are written from its states, and the draft's notes as its warnings.
func Draft(ctx context.Context, b *bundle.Bundle, task *bundle.Task) error {
	_, err := writeDraft(ctx, b, task)
	return err
}

// writeDraft is Draft, and also returns the codes of the notes.
func writeDraft(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (codes []string, err error) {
	d, err := draft.Write(ctx, draftInput(b, task))
	if err == nil {
		err = d.Refusal
	}
	if err != nil {
		return nil, fmt.Errorf("task %q: %w", task.Name, err)
	}
	task.Checks, task.Readers, task.Drafted, task.Warnings = d.Task.Checks, nil, true, nil
	for _, note := range d.Notes {
		if codes = append(codes, note.Code); note.Code != draft.ReplayFails { // Prove says that of any task.
			warn(task, "%s", note.Message)
		}
	}
	return codes, nil
}

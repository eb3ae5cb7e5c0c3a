package audit

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"rea/export/check"
)

// Input is a task and its demonstration, as homes. Task, Seed and End are required.
type Input struct {
	Task      check.Task
	Seed, End fs.FS
	// Typed is the text that was typed during the demonstration.
	Typed []string
	// Idle is the home after a boot with no input, and Replay after the demonstration was played again.
	Idle, Replay fs.FS
	// Right and Wrong are accepted and rejected examples, by name.
	Right, Wrong map[string]fs.FS
	Grading      check.Options
}

// Run makes the states and grades them.
func Run(ctx context.Context, in Input) (*Report, error) {
	grader, err := check.NewGrader(ctx, in.Task, in.Seed, in.Grading)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	add := func(kind, description string, right bool, home fs.FS) {
		report.Trials = append(report.Trials, Trial{Kind: kind, Description: description, Right: right, make: func() (fs.FS, error) { return home, nil }})
	}
	add("nothing done", "the seed as it is", false, in.Seed)
	for _, name := range slices.Sorted(maps.Keys(in.Right)) {
		add("accepted example", name, true, in.Right[name])
	}
	for _, name := range slices.Sorted(maps.Keys(in.Wrong)) {
		add("rejected example", name, false, in.Wrong[name])
	}
	for i, trial := range report.Trials {
		home, _ := trial.State()
		verdict, err := grader.Grade(ctx, home)
		if err != nil {
			return nil, err
		}
		report.Trials[i].Passed = verdict.Passed
	}
	return report, nil
}

package audit

import (
	"io/fs"
	"maps"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
)

// Input is a task and its demonstration, as homes. Task, Seed and End are required.
type Input struct {
	Task      check.Task
	Seed, End fs.FS
	// Typed is the text that was typed during the demonstration.
	Typed []string
	// Idle is the home after a boot with no input, Plain after a save with no edit,
	// and Replay after the demonstration was played again.
	Idle, Plain, Replay fs.FS
	// DconfDefaults holds the value that each dconf key has while unset, where it is known.
	DconfDefaults map[string]string
	// Right and Wrong are accepted and rejected examples, by name.
	Right, Wrong map[string]fs.FS
	// Owned are the owned paths. Without them, all of the seed counts as owned.
	Owned   []string
	Grading check.Options
}

// InputOf gives all that a bundle knows of a task. A near miss counts as a rejected example.
func InputOf(b *bundle.Bundle, task *bundle.Task, grading check.Options) Input {
	in := Input{
		Task: task.Task, Seed: b.Seed, End: task.End, Typed: action.Typed(task.Input), Idle: task.Idle, Plain: task.Plain,
		Replay: task.Replay, DconfDefaults: b.Manifest.DconfDefaults, Right: task.Right, Wrong: task.Wrong, Grading: grading, Owned: b.Manifest.Paths,
	}
	if task.Near != nil {
		in.Wrong = map[string]fs.FS{"near miss": task.Near}
		maps.Copy(in.Wrong, task.Wrong)
	}
	return in
}

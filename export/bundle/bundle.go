package bundle

import (
	"io/fs"
	"path/filepath"
	"strings"

	"rea/internal/fault"
	"rea/internal/host/program"
)

// Bundle is an environment and its tasks.
type Bundle struct {
	// Dir is the folder that the bundle was opened from.
	Dir      string
	Manifest Manifest
	// Seed is the home that every task starts from.
	Seed  fs.FS
	Tasks []*Task
	// Programs are builds of rea for other architectures, which Write adds where the checks need one.
	Programs []*program.Program

	// held are the compressed copies of rea that the bundle was opened with, by architecture.
	held map[string][]byte
}

// Task returns the task of that name, or the only one if name is empty.
func (b *Bundle) Task(name string) (*Task, error) {
	var names []string
	for _, task := range b.Tasks {
		if task.Name == name || name == "" && len(b.Tasks) == 1 {
			return task, nil
		}
		names = append(names, task.Name)
	}
	switch {
	case len(names) == 0:
		return nil, fault.Invalid("the bundle has no task").WithHint("export it with --task FILE or --prompt TEXT")
	case name == "":
		return nil, fault.Invalid("the bundle has %d tasks", len(names)).At("--task").
			WithHint("choose one with --task: %s", strings.Join(names, ", "))
	}
	return nil, fault.Invalid("the bundle has no task %q", name).At("--task").
		WithHint("%s", strings.TrimSpace(fault.Suggest(name, names)+" it has: "+strings.Join(names, ", ")))
}

// RunsDir is the folder for a task's witness and measured runs. It may not exist yet.
func (b *Bundle) RunsDir(task *Task) string { return filepath.Join(b.Dir, runsFolder, task.Name) }

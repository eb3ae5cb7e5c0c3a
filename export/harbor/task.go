package harbor

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"time"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/desktop/container"
	"rea/internal/files/memfs"
	"rea/templates"
)

// A task is what the templates know of one Harbor task.
type task struct {
	*environment
	Task *bundle.Task
	// Prompt is as the agent gets it, and WantsReplies is set if that asks for a reply.
	Prompt       string
	WantsReplies bool
	Baseline     json.RawMessage
	Readers      json.RawMessage
}

// task returns the files that are one task's own.
func (e *environment) task(ctx context.Context, b *bundle.Bundle, source *bundle.Task) (memfs.Files, error) {
	baseline, err := b.Baseline(ctx, source)
	if err != nil {
		return nil, err
	}
	t := &task{environment: e, Task: source, Prompt: b.Prompt(source), WantsReplies: b.WantsReplies(), Baseline: baseline.JSON}
	if t.Readers, err = check.PythonReaders(source.Task); err != nil {
		return nil, err
	}
	files := memfs.Files{}
	// The image's seed is the agent's to change, so the tests bring their own.
	for folder, held := range map[string]memfs.Files{"seed": baseline.Seed, check.PlainFolder: baseline.Plain} {
		for name, data := range held {
			files[path.Join("tests", folder, name)] = data
		}
	}
	names := []string{"README.md", "instruction.md", "task.toml", "tests/test.sh", "tests/grade.py"}
	if len(source.Input) > 0 {
		files["solution/input.txt"] = action.Format(source.Input)
	}
	if hasSolution(source) {
		names = append(names, "solution/solve.sh")
	}
	for _, name := range names {
		if err := render(files, name, t); err != nil {
			return nil, err
		}
	}
	whole, err := templates.Assemble(string(files["tests/grade.py"]))
	files["tests/grade.py"] = []byte(whole)
	return files, err
}

// hasSolution reports whether a task's input was recorded, or it needs none since its reply is its only goal.
func hasSolution(task *bundle.Task) bool {
	return len(task.Input) > 0 || slices.Equal(task.FailingOnSeed, []string{check.ReplyID})
}

func (t *task) Checks() []check.Check { return append([]check.Check{}, t.Task.Checks...) }

func (t *task) OwnedPaths() []string { return append([]string{}, t.Paths...) }

func (t *task) WithheldFiles() []string {
	files := []string{}
	for _, withheld := range t.Privacy.Withheld {
		files = append(files, withheld.File)
	}
	return files
}

func (t *task) NeedsDisplay() bool {
	return slices.ContainsFunc(t.Task.Readers, func(r check.Reader) bool { return r.Display })
}

// StartSeconds leaves the desktop the time to say why it did not start.
func (t *task) StartSeconds() float64 { return (container.StartLimit + 30*time.Second).Seconds() }

package suite

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strconv"

	"rea/evidence/role"
	"rea/export"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/redact"
)

// An Example is a real end state, and a person's verdict on it.
type Example struct {
	// Name is that of its folder under witness/. By default it is numbered.
	Name  string
	Right bool
	// Home is the whole home; what the bundle does not own is left out.
	Home fs.FS
}

// Teach stores an example with a task, and returns its name. Drafted checks are
// drafted again to obey all examples. Hand-written ones must obey them as they are.
func (e *Editor) Teach(ctx context.Context, task *bundle.Task, example Example) (string, error) {
	state, reports, err := e.owned(example.Home)
	if err != nil {
		return "", err
	}
	if same(state, task.End) && !example.Right {
		return "", fault.Invalid("that state is the demonstration's own end, so it cannot be wrong").
			WithHint("to change what is right, remove the task and add another demonstration")
	}
	// A second verdict on a state replaces the first.
	for _, examples := range []map[string]fs.FS{task.Right, task.Wrong} {
		maps.DeleteFunc(examples, func(_ string, other fs.FS) bool { return same(state, other) })
	}
	examples, folder := &task.Wrong, "wrong"
	if example.Right {
		examples, folder = &task.Right, "right"
	}
	name := example.Name
	for n := 1; name == "" || example.Name == "" && (task.Right[name] != nil || task.Wrong[name] != nil); n++ {
		name = "example-" + strconv.Itoa(n)
	}
	if (*examples)[name] != nil {
		return "", fault.Invalid("task %q already has an example %q", task.Name, name).At("--name").WithHint("choose another --name")
	}
	if *examples == nil {
		*examples = map[string]fs.FS{}
	}
	(*examples)[name] = state
	for _, report := range reports {
		data, kept := state[report.File]
		if seeded, _ := fs.ReadFile(e.Bundle.Seed, report.File); kept && !bytes.Equal(data, seeded) {
			export.NoteRespelling(&e.Bundle.Manifest.Privacy, path.Join("witness", task.Name, folder, name, report.File), report)
		}
	}
	return name, e.obey(ctx, task)
}

func (e *Editor) obey(ctx context.Context, task *bundle.Task) error {
	if err := e.screen(); err != nil {
		return err
	}
	earlier := task.Task
	if task.Drafted && task.Variant == nil { // A variant's checks are its parent's, and never come from its own replay.
		if err := export.Draft(ctx, e.Bundle, task); err != nil {
			return err
		}
	}
	err := export.Prove(ctx, e.Bundle, task, e.options.Strict)
	if err != nil && !task.Drafted {
		return fault.Invalid("%w", err).WithHint("its checks are hand-written: correct them with `rea task show` and `rea task update`, then try again")
	}
	if err != nil {
		return err
	}
	return e.reach(ctx, task, earlier)
}

// owned reads a home as the bundle would hold it: owned files only, respelled, with no locks, logs or caches.
func (e *Editor) owned(home fs.FS) (memfs.Files, []redact.Report, error) {
	owned, err := e.Bundle.Manifest.Owned(home)
	if err != nil {
		return nil, nil, err
	}
	files, reports, err := redact.New(redact.Local()).Tree(owned)
	if err != nil {
		return nil, nil, fmt.Errorf("respelling the example: %w", err)
	}
	if files, err = Lasting(e.Bundle, memfs.Files(files)); err != nil {
		return nil, nil, err
	}
	if len(files) == 0 {
		return nil, nil, fault.Invalid("the example holds none of the bundle's files").At("--home").
			WithHint("--home takes a whole home: the folder above %q", e.Bundle.Manifest.Paths)
	}
	return files, reports, nil
}

// Lasting returns a state without the locks, logs and caches that the seed does not have.
func Lasting(b *bundle.Bundle, state fs.FS) (memfs.Files, error) {
	files, err := memfs.Load(state)
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		_, err := fs.Stat(b.Seed, name)
		return err != nil && role.Transient(name) != ""
	})
	return files, err
}

func same(state memfs.Files, other fs.FS) bool {
	files, err := memfs.Load(other)
	written, deleted := state.Since(files)
	return err == nil && len(written)+len(deleted) == 0
}

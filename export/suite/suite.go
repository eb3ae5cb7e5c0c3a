// Package suite edits the tasks of a bundle in place, with no need of the
// captures that they came from. An edit is all or nothing.
package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/fault"
	"rea/redact"
)

// Options adjust an edit.
type Options struct {
	// RunReaders allows the tasks' readers to run, in the sandbox. A bundle that has any cannot be edited without.
	RunReaders bool
	// Strict refuses hand-written checks that the audit can fool.
	Strict bool
	// AllowSecrets are the ids of findings that do not stop the edit, and BuildSecrets stop it wherever they are found.
	AllowSecrets []string
	BuildSecrets []redact.Secret
	// AllowUnread are paths in the home that may keep a private spelling, or stay unopened.
	AllowUnread []string
}

// An Editor holds a bundle in memory. Nothing reaches the disk until Save.
type Editor struct {
	Bundle *bundle.Bundle

	options Options
	lock    *os.File
	// before holds the hash of each task as it was opened.
	before  map[string]string
	removed []*bundle.Task
	// listed are the files that the bundle recorded as unscrubbed or unscanned when it was opened.
	listed []string
}

// Open waits for any other editor of the bundle, then reads it. Close the editor when done.
func Open(dir string, options Options) (*Editor, error) {
	target, lock, err := lockEdits(dir)
	if err != nil {
		_, notABundle := bundle.Open(dir)
		return nil, cmp.Or(notABundle, err)
	}
	e := &Editor{options: options, lock: lock, before: map[string]string{}}
	if e.Bundle, err = bundle.Open(target); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	e.listed = e.Bundle.Manifest.Privacy.Listed()
	for _, task := range e.Bundle.Tasks {
		e.before[task.Name] = task.Hash()
		if task.Readers != nil && !options.RunReaders {
			return nil, errors.Join(fault.Invalid("task %q has readers, which are programs that an edit must run", task.Name).
				WithHint("read them with `rea task show`, then add --run-readers; they run in the sandbox"), e.Close())
		}
	}
	return e, nil
}

// lockEdits resolves dir and locks its envs folder, which every bundle has. Readers lock the bundle's own folder.
func lockEdits(dir string) (target string, lock *os.File, err error) {
	if target, err = filepath.EvalSymlinks(dir); err != nil {
		return "", nil, err
	}
	if target, err = filepath.Abs(target); err != nil {
		return "", nil, err
	}
	if lock, err = os.OpenFile(filepath.Join(target, "envs"), os.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
		_ = unix.Flock(int(lock.Fd()), unix.LOCK_EX) // Some network file systems have no locks.
	}
	return target, lock, err
}

// Close lets the next editor in.
func (e *Editor) Close() error { return e.lock.Close() }

// Update gives the task of the same name a new prompt and checks, and proves them.
func (e *Editor) Update(ctx context.Context, edited check.Task) (*bundle.Task, error) {
	task, err := e.Bundle.Task(edited.Name)
	if err != nil {
		return nil, err
	}
	// Checks that a person has touched are never drafted again.
	old, errOld := check.Task{Checks: task.Checks, Readers: task.Readers}.Format()
	current, errNew := check.Task{Checks: edited.Checks, Readers: edited.Readers}.Format()
	if err := errors.Join(errOld, errNew); err != nil {
		return nil, err
	}
	earlier := task.Task
	task.Task, task.Drafted = edited, task.Drafted && bytes.Equal(old, current)
	if err := e.screen(); err != nil {
		return nil, err
	}
	if err := export.Prove(ctx, e.Bundle, task, e.options.Strict); err != nil {
		return nil, err
	}
	return task, e.reach(ctx, task, earlier)
}

// screen comes before any proof, because a refused task's message quotes the files.
func (e *Editor) screen() error {
	allow := export.Allowance{Secrets: e.options.AllowSecrets, Unread: e.options.AllowUnread, Earlier: e.listed}
	return export.Screen(e.Bundle, redact.NewScanner(redact.Local(), e.options.BuildSecrets...), allow)
}

// Remove drops a task, with its witness and its runs.
func (e *Editor) Remove(task *bundle.Task) {
	e.Bundle.Tasks = slices.DeleteFunc(e.Bundle.Tasks, func(other *bundle.Task) bool { return other == task })
	e.Bundle.Manifest.Privacy.Forget(task.Name)
	e.removed = append(e.removed, task)
}

// Save writes the bundle over its folder, then grades again the kept runs of each task that changed.
func (e *Editor) Save(ctx context.Context) error {
	for _, task := range e.removed {
		if _, err := os.Stat(e.Bundle.RunsDir(task)); err != nil {
			continue
		}
		// A measure that is under way would write into a folder that has gone.
		ledger, err := runs.Of(e.Bundle, task).Ledger()
		if err != nil {
			return err
		}
		defer ledger.Close()
	}
	if err := e.Bundle.Rewrite(ctx, slices.Sorted(maps.Keys(e.before))); err != nil {
		return err
	}
	for _, task := range e.Bundle.Tasks {
		if task.Hash() == e.before[task.Name] {
			continue
		}
		e.before[task.Name] = task.Hash()
		grading := e.Bundle.Grading(task)
		grading.RunReaders = true
		if _, err := runs.Of(e.Bundle, task).Regrade(context.WithoutCancel(ctx), grading); err != nil {
			return fault.Failed("the bundle is saved, but the runs of %q were not graded again, and show as stale: %w", task.Name, err)
		}
	}
	return nil
}

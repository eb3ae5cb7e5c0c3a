// Package rehearsal runs a bundle's application for a measurement that its capture lacks: a plain save, or a second replay.
package rehearsal

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rea/computer"
	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/desktop/action"
	"rea/internal/desktop/plainsave"
	"rea/internal/desktop/recovery"
	"rea/internal/files/memfs"
)

// Computer boots a new computer for each run.
type Computer struct{}

// Replay plays a task's input.
func (Computer) Replay(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (fs.FS, error) {
	return run(ctx, b, task, func(c *computer.Computer) (bool, error) { return true, c.Replay(ctx, task.Input, nil) })
}

// PlainSave saves a task's documents with no edit. It gives nil if the task saves none, or the application does not.
func (Computer) PlainSave(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (fs.FS, error) {
	seed, errSeed := memfs.Load(b.Seed)
	end, errEnd := memfs.Load(task.End)
	written, _ := end.Since(seed)
	documents := plainsave.Documents(written.Names(), seed.Names())
	if err := errors.Join(errSeed, errEnd); err != nil || len(documents) == 0 {
		return nil, err
	}
	return run(ctx, b, task, func(c *computer.Computer) (bool, error) {
		return plainsave.Run(ctx, plainsave.Application{
			Play: func(ctx context.Context, actions []action.Action) error { return c.Replay(ctx, actions, nil) },
			Saved: func(ctx context.Context) (bool, error) {
				files, err := load(c.Files(ctx))
				changed, _ := files.Since(seed)
				return slices.ContainsFunc(documents, func(name string) bool { return changed[name] != nil }), err
			},
			Busy: c.Busy,
		}, task.Input, documents)
	})
}

// run gives the files that act leaves, as a bundle keeps a state, or nil if act says that it did nothing.
func run(ctx context.Context, b *bundle.Bundle, task *bundle.Task, act func(*computer.Computer) (bool, error)) (_ fs.FS, err error) {
	c, err := computer.Boot(ctx, b, computer.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	if done, err := act(c); !done || err != nil {
		return nil, err
	}
	settled, _, err := computer.Settle(ctx, c, task.Settle)
	files, err := load(settled, err)
	if err != nil {
		return nil, err
	}
	files = maps.Clone(files)
	for name, data := range files {
		_, errSeed := fs.Stat(b.Seed, name)
		_, errEnd := fs.Stat(task.End, name)
		// The bundle has left out the application's locks, logs and caches.
		if files[name] = recovery.Without(name, data); errSeed != nil && errEnd != nil && (strings.HasPrefix(name, ".") || role.Transient(name) != "") {
			delete(files, name)
		}
	}
	return files, nil
}

func load(files fs.FS, err error) (memfs.Files, error) {
	if err != nil {
		return nil, err
	}
	return memfs.Load(files)
}

package computer

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"time"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// A Source gives a computer's owned files as they are now. A Computer and a Remote are both one.
type Source interface {
	Files(ctx context.Context) (fs.FS, error)
}

// Settle reads the files until they have stayed the same for the rule's hold, so that a late or
// half-written save is not graded. At the rule's limit it returns the last full read, not settled.
func Settle(ctx context.Context, source Source, rule bundle.Settle) (files fs.FS, settled bool, err error) {
	start := time.Now()
	last, err := load(ctx, source)
	if err != nil {
		return nil, false, err
	}
	limited, cancel := context.WithDeadline(ctx, start.Add(max(rule.Limit(), rule.Hold()+bundle.SettlePoll)))
	defer cancel()
	for changed := time.Now(); time.Since(changed) < rule.Hold(); {
		select {
		case <-limited.Done():
		case <-time.After(min(bundle.SettlePoll, rule.Hold()-time.Since(changed))):
		}
		next, err := load(limited, source)
		switch {
		case ctx.Err() != nil:
			return nil, false, context.Cause(ctx)
		case limited.Err() != nil:
			return last, false, nil
		case err != nil:
			return nil, false, err
		case !maps.EqualFunc(last, next, bytes.Equal):
			last, changed = next, time.Now()
		}
	}
	return last, true, nil
}

// Grading is how work in a computer is graded: as the bundle's verify.py does, with the task's readers.
// They are the bundle's programs, but so is the application, and both run only in the sandbox.
func Grading(b *bundle.Bundle, task *bundle.Task) check.Options {
	options := b.Grading(task)
	options.RunReaders = true
	return options
}

func load(ctx context.Context, source Source) (memfs.Files, error) {
	files, err := source.Files(ctx)
	if err != nil {
		return nil, fault.Failed("cannot read the computer's files: %w", err)
	}
	return memfs.Load(files)
}

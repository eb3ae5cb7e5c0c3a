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

// A digester is a Source that can tell whether its files have changed without handing them over.
type digester interface {
	Digest(ctx context.Context) (string, error)
}

// Settle reads the files until they have stayed the same for the rule's hold, so that a late or
// half-written save is not graded. At the rule's limit it returns the last full read, not settled.
func Settle(ctx context.Context, source Source, rule bundle.Settle) (files fs.FS, settled bool, err error) {
	start := time.Now()
	last, err := glance(ctx, source)
	if err != nil {
		return nil, false, err
	}
	limited, cancel := context.WithDeadline(ctx, start.Add(max(rule.Limit(), rule.Hold()+bundle.SettlePoll)))
	defer cancel()
	settled = true
	for changed := time.Now(); settled && time.Since(changed) < rule.Hold(); {
		select {
		case <-limited.Done():
		case <-time.After(min(bundle.SettlePoll, rule.Hold()-time.Since(changed))):
		}
		next, err := glance(limited, source)
		switch {
		case ctx.Err() != nil:
			return nil, false, context.Cause(ctx)
		case limited.Err() != nil:
			settled = false
		case err != nil:
			return nil, false, err
		case last.digest != next.digest || !maps.EqualFunc(last.files, next.files, bytes.Equal):
			last, changed = next, time.Now()
		}
	}
	if last.digest != "" {
		if last.files, err = load(ctx, source); err != nil {
			return nil, false, err
		}
	}
	return last.files, settled, nil
}

// A sight is a digest of the files or, from a source that gives none, the files themselves.
type sight struct {
	digest string
	files  memfs.Files
}

func glance(ctx context.Context, source Source) (s sight, err error) {
	if quick, ok := source.(digester); ok {
		if s.digest, err = quick.Digest(ctx); err != nil {
			return s, fault.Failed("cannot read the computer's files: %w", err)
		}
	}
	if s.digest == "" {
		s.files, err = load(ctx, source)
	}
	return s, err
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

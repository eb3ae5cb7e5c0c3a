package bundle

import (
	"context"

	"rea/evidence/view"
	"rea/export/check"
	"rea/internal/files/memfs"
)

// Grading returns the options under which Go grades a task as its verify.py does.
func (b *Bundle) Grading(task *Task) check.Options {
	return check.Options{Policy: b.Manifest.ViewPolicy, Plain: task.Plain, Layout: b.Manifest.Seed.Layout}
}

// Baseline returns what grading a task in Python needs. It runs the task's readers, in the sandbox.
func (b *Bundle) Baseline(ctx context.Context, task *Task) (check.Baseline, error) {
	options := b.Grading(task)
	options.RunReaders = true
	grader, err := check.NewGrader(ctx, task.Task, b.Seed, options)
	if err != nil {
		return check.Baseline{}, err
	}
	return grader.Baseline(ctx)
}

// Computer answers the requests of the tasks' verifiers, as the bundle's own copy of rea would.
func (b *Bundle) Computer() (check.Computer, error) {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return check.Computer{}, err
	}
	plain := memfs.Files{}
	hold := func(files memfs.Files) {
		for _, data := range files {
			plain[check.PlainName(data)] = data
		}
	}
	hold(seed) // A save may change a database's log alone, and the two are read together.
	for _, task := range b.Tasks {
		if task.Plain != nil {
			saved, err := memfs.Load(task.Plain)
			if err != nil {
				return check.Computer{}, err
			}
			written, _ := saved.Since(seed)
			hold(written)
		}
	}
	return check.Computer{Seed: seed, Plain: plain}, nil
}

// ServedPolicy limits the views that data/get sends beside the files. A grader polls twice a
// second and reads only the bytes, and a large sheet's whole view would take seconds a poll.
// A limit that the exporter changed stands.
func (m *Manifest) ServedPolicy() view.Policy {
	const items, part, whole = 50_000, 8 << 20, 32 << 20
	policy, usual := m.ViewPolicy.Filled(), view.Policy{}.Filled()
	lower := func(limit *int, usual, served int) {
		if *limit == usual {
			*limit = served
		}
	}
	lower(&policy.TextLines, usual.TextLines, items)
	lower(&policy.XMLNodes, usual.XMLNodes, items)
	lower(&policy.SQLiteRows, usual.SQLiteRows, items)
	lower(&policy.ParsedBytes, usual.ParsedBytes, part)
	lower(&policy.ZipEntryBytes, usual.ZipEntryBytes, part)
	lower(&policy.SQLiteViewBytes, usual.SQLiteViewBytes, part)
	lower(&policy.FileBytes, usual.FileBytes, whole)
	lower(&policy.ZipBytes, usual.ZipBytes, whole)
	return policy
}

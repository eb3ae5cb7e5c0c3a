package bundle

import (
	"context"
	"encoding/json"
	"io/fs"

	"rea/evidence/view"
	"rea/export/check"
)

// Grading returns the options under which Go grades a task as its verify.py does.
func (b *Bundle) Grading(task *Task) check.Options {
	return check.Options{Policy: b.Manifest.ViewPolicy, Plain: task.Plain}
}

// Baseline returns what a task's Python is told of the seed. It runs the task's readers, in the sandbox.
func (m *Manifest) Baseline(ctx context.Context, task *Task, seed fs.FS) (json.RawMessage, error) {
	options := check.Options{Policy: m.ViewPolicy}
	options.RunReaders = true
	grader, err := check.NewGrader(ctx, task.Task, seed, options)
	if err != nil {
		return nil, err
	}
	return grader.Baseline(ctx)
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

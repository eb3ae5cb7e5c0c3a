package runs

import (
	"context"
	"errors"
	"io/fs"

	"rea/export/check"
)

// Regrade grades the kept runs again by the task's present checks, and rewrites results.json.
// A run that cannot be, for lack of its files or of the task's readers, is marked stale.
// It returns nil if the task has no runs.
func (f Folder) Regrade(ctx context.Context, options check.Options) (*Results, error) {
	if results, err := f.Results(); results == nil {
		return nil, err
	}
	ledger, err := f.Ledger()
	if err != nil {
		return nil, err
	}
	defer ledger.Close()
	return ledger.Regrade(ctx, options)
}

// Regrade is [Folder.Regrade] for a caller that holds the ledger.
func (l *Ledger) Regrade(ctx context.Context, options check.Options) (*Results, error) {
	f := l.folder
	results, err := f.Results()
	if results == nil {
		return nil, err
	}
	grader, err := check.NewGrader(ctx, f.task.Task, f.bundle.Seed, options)
	if err != nil {
		return nil, err
	}
	changed := results.Task.Stale(f.task.Hash())
	for i := range results.Runs {
		run := &results.Runs[i]
		if !run.finished() && !run.cutShort() {
			continue
		}
		files, err := f.EndFiles(*run)
		if run.Files == "" || errors.Is(err, fs.ErrNotExist) || f.task.Readers != nil && !options.RunReaders {
			run.Stale = run.Stale || changed
			continue
		}
		if err != nil {
			return nil, err
		}
		verdict, err := grader.GradeReply(ctx, files, run.Reply)
		if err != nil {
			return nil, err
		}
		run.SetGrade(NewGrade(verdict, run.Settled))
	}
	return results, l.Write(results)
}

package suite

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"rea/computer/witness"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/fault"
)

// A job is one task to check.
type job struct {
	dir, task string
	parent    string // of a variant
	open      func() (*bundle.Bundle, error)
}

// plan lists every task, and refuses a bundle that cannot be opened before any time is spent.
func plan(dirs []string) ([]*job, error) {
	var jobs []*job
	var seen []os.FileInfo
	for _, dir := range dirs {
		b, err := bundle.Open(dir)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(dir)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(other, info) }) {
			continue
		}
		seen = append(seen, info)
		open := sync.OnceValues(func() (*bundle.Bundle, error) { return bundle.Open(dir) })
		for _, task := range b.Tasks {
			j := &job{dir: dir, task: task.Name, open: open}
			if task.Variant != nil {
				j.parent = task.Variant.Parent
			}
			jobs = append(jobs, j)
		}
	}
	if jobs == nil {
		return nil, fault.Invalid("there is no task to check").WithHint("export a bundle with --task FILE or --prompt TEXT")
	}
	return jobs, nil
}

func (j *job) run(ctx context.Context) Task {
	result := Task{Bundle: j.dir, Name: j.task, Parent: j.parent}
	result.Audit = j.part(ctx, auditPart)
	result.Witness = j.part(ctx, func(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (Part, error) {
		warn := func(message string) { result.Warnings = append(result.Warnings, message) }
		return witnessPart(ctx, b, task, witness.Options{Warn: warn})
	})
	result.Passed = result.Audit.OK() && result.Witness.OK()
	return result
}

// part times one half of a task's check, and makes an error its verdict.
func (j *job) part(ctx context.Context, do func(context.Context, *bundle.Bundle, *bundle.Task) (Part, error)) Part {
	start := time.Now()
	part, err := func() (Part, error) {
		if err := ctx.Err(); err != nil {
			return Part{}, err
		}
		b, err := j.open()
		if err != nil {
			return Part{}, err
		}
		task, err := b.Task(j.task)
		if err != nil {
			return Part{}, err
		}
		return do(ctx, b, task)
	}()
	if err != nil {
		part = Part{Verdict: Error, Summary: "could not run", Details: []string{err.Error()}}
		if hint := fault.Of(err).Hint; hint != "" {
			part.Details = append(part.Details, "hint: "+hint)
		}
	}
	part.DurationMS = time.Since(start).Milliseconds()
	return part
}

func witnessPart(ctx context.Context, b *bundle.Bundle, task *bundle.Task, options witness.Options) (Part, error) {
	w, err := witness.Run(ctx, b, task, options)
	if err != nil {
		return Part{}, err
	}
	if w.Verdict == runs.Held {
		return Part{Verdict: Held, Summary: "held"}, nil
	}
	details := append([]string{w.Reason}, w.Drift...)
	if w.Screenshot != "" {
		details = append(details, "the screen: "+runs.Of(b, task).Path(w.Screenshot))
	}
	return Part{Verdict: Failed, Summary: fmt.Sprintf("failed at %s", w.FailedStage), Details: details}, nil
}

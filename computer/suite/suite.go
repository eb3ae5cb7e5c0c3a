// Package suite checks many bundles at once: it audits and witnesses every task, as one does after
// an application's upgrade.
package suite

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"rea/export/runs"
	"rea/internal/fault"
)

// Options adjust a check.
type Options struct {
	// Parallel is how many tasks are checked at once.
	Parallel int
	// Finished, unless nil, is told of each task as it ends, and how many of all have.
	Finished func(task Task, done, total int)
}

// A Report has one entry for each task, in the order given.
type Report struct {
	Passed bool   `json:"passed"`
	Failed int    `json:"tasks_failed"`
	Tasks  []Task `json:"tasks"`
}

// A Task is the result for one task.
type Task struct {
	Bundle string `json:"bundle"`
	Name   string `json:"task"`
	// Parent is set for a variant.
	Parent   string   `json:"parent,omitempty"`
	Passed   bool     `json:"passed"`
	Audit    Part     `json:"audit"`
	Witness  Part     `json:"witness"`
	Warnings []string `json:"warnings,omitempty"`
}

// Problems says what broke and how, a line each.
func (t Task) Problems() []string {
	var lines []string
	for _, line := range t.Audit.Details {
		lines = append(lines, "audit: "+line)
	}
	for _, line := range t.Witness.Details {
		lines = append(lines, "witness: "+line)
	}
	return lines
}

// The verdicts of a Part.
const (
	Clean  = "clean" // of an audit
	Held   = runs.Held
	Failed = runs.Failed
	Error  = "error" // there is no verdict
)

// A Part is the audit or the witness of a task.
type Part struct {
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
	// Details say what broke and how, a line each.
	Details    []string `json:"details,omitempty"`
	DurationMS int64    `json:"duration_ms"`
}

// OK reports whether the part found nothing wrong.
func (p Part) OK() bool { return p.Verdict == Clean || p.Verdict == Held }

// Run checks every task of the bundles in dirs. A task that cannot be checked fails, and the rest go on.
func Run(ctx context.Context, dirs []string, options Options) (*Report, error) {
	if options.Parallel < 1 {
		return nil, fault.Invalid("at least 1 task must be allowed at once").At("--parallel")
	}
	jobs, err := plan(dirs)
	if err != nil {
		return nil, err
	}
	report := &Report{Tasks: make([]Task, len(jobs))}
	var mu sync.Mutex
	var done int
	var group errgroup.Group
	group.SetLimit(options.Parallel)
	for i, job := range jobs {
		jobs[i] = nil // A bundle is held in memory only while its tasks are under way.
		group.Go(func() error {
			task := job.run(ctx)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			mu.Lock()
			defer mu.Unlock()
			if report.Tasks[i], done = task, done+1; !task.Passed {
				report.Failed++
			}
			if options.Finished != nil {
				options.Finished(task, done, len(report.Tasks))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	report.Passed = report.Failed == 0
	return report, nil
}

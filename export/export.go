package export

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// Run exports a capture to dir, which must be missing or empty. A refusal leaves no bundle.
func Run(ctx context.Context, c *evidence.Capture, dir string, options Options) (*Result, error) {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	dir, err := filepath.Abs(dir)
	if err = cmp.Or(err, launchable(c), atomicfs.Vacant(dir), options.validate(dir)); err != nil {
		return nil, err
	}
	options.Progress("Reading and respelling the seed")
	plan, err := NewPlan(c, options.Selection)
	if err != nil {
		return nil, err
	}
	ctx = format.Remember(ctx, plan.Bundle.Seed)
	if err := plan.build(ctx, options); err != nil {
		return nil, err
	}
	options.Progress("Writing the bundle")
	files, err := plan.write(ctx, dir, options.Target)
	if err != nil {
		return nil, err
	}
	if options.WithheldCopy != "" {
		if err := plan.copyWithheld(options.WithheldCopy); err != nil {
			return nil, errors.Join(err, os.RemoveAll(dir))
		}
	}
	return plan.result(dir, files), nil
}

// validate finds the mistakes that need no reading of the capture.
func (o Options) validate(dir string) error {
	var names []string
	for _, task := range o.Tasks {
		if len(task.Checks) == 0 { // Only its name and prompt can be wrong yet.
			task.Checks = []check.Check{{Kind: "file_present", File: "drafted"}}
		}
		if err := check.Exportable(task); err != nil {
			return err
		}
		if slices.Contains(names, task.Name) {
			return check.Exportable(task, task)
		}
		names = append(names, task.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(o.TaskEnds)) {
		if !slices.Contains(names, name) {
			return fault.Invalid("--task-end names no task: %q", name).At("--task-end").WithHint("the tasks are %q", names)
		}
	}
	if o.WithheldCopy == "" {
		return nil
	}
	private, err := filepath.Abs(o.WithheldCopy)
	if err == nil && (memfs.Under(private, dir) || memfs.Under(dir, private)) {
		return fault.Invalid("--withheld-copy must be apart from the bundle, which is for sharing").At("--withheld-copy")
	}
	return cmp.Or(err, atomicfs.Vacant(private))
}

func (p *Plan) build(ctx context.Context, options Options) error {
	b := p.Bundle
	b.Programs = options.Programs
	b.Manifest.Seed.Synthetic, b.Manifest.PartialCredit = options.SyntheticSeed, options.PartialCredit
	if err := p.planInstall(ctx, options); err != nil {
		return err
	}
	if err := b.Manifest.Validate(); err != nil {
		return fault.Invalid("%w", err)
	}
	for _, given := range options.Tasks {
		task, err := p.Demonstration(given, options.TaskEnds[given.Name])
		if err != nil {
			return err
		}
		b.Tasks = append(b.Tasks, task)
	}
	// This comes first because a refused task's message quotes the files.
	options.Progress("Searching for secrets")
	if err := p.screen(options, nil); err != nil {
		return err
	}
	for _, task := range b.Tasks {
		if err := p.finish(ctx, task, options); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) finish(ctx context.Context, task *bundle.Task, options Options) error {
	ctx = format.Remember(ctx, task.End)
	for _, value := range options.Derived {
		task.Derived = append(task.Derived, p.respeller.Text(value))
	}
	if len(task.Checks) == 0 {
		options.Progress("Drafting the checks of " + task.Name)
		if err := draftRepeatable(ctx, p.Bundle, task, options.Rehearsal); err != nil {
			return err
		}
	}
	options.Progress("Proving and auditing " + task.Name)
	if err := Prove(ctx, p.Bundle, task, options.Strict); err != nil {
		return err
	}
	return p.timeSave(task)
}

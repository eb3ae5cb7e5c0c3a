package export

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// Join adds to a bundle in memory the proven task that a capture from the same
// seed demonstrates. Of the options it uses the one task, the end checkpoint,
// Redact, NoScreenshots, Strict, the secrets and Progress.
func Join(ctx context.Context, b *bundle.Bundle, c *evidence.Capture, options Options) (*bundle.Task, error) {
	given := options.Tasks[0]
	if err := options.validate(b.Dir); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(b.Tasks, func(task *bundle.Task) bool { return task.Name == given.Name }) {
		return nil, fault.Invalid("the bundle already has a task %q", given.Name).At("--task-name").
			WithHint("choose another --task-name, or `rea task remove` that one first")
	}
	earlier := b.Manifest.Privacy.Listed()
	plan, err := planOn(b, c, options.Selection)
	if err != nil {
		return nil, err
	}
	if err := plan.addUsed(b.Manifest.Install.Packages, true); err != nil {
		return nil, err
	}
	task, err := plan.Demonstration(given, "")
	if err != nil {
		return nil, err
	}
	b.Tasks = append(b.Tasks, task)
	if err := plan.screen(options, earlier); err != nil {
		return nil, err
	}
	return task, plan.finish(ctx, task, options)
}

// planOn plans a capture so that it owns what a bundle does, and makes that bundle the plan's.
func planOn(b *bundle.Bundle, c *evidence.Capture, selection Selection) (*Plan, error) {
	m := &b.Manifest
	selection.DconfGroups, selection.ViewPolicy = m.DconfGroups, m.ViewPolicy
	plan, err := NewPlan(c, selection)
	if err != nil {
		return nil, err
	}
	// The capture may not have met all that the bundle owns, and may have made what it does not.
	plan.owned = outermost(slices.Concat(m.Paths, slices.DeleteFunc(plan.owned, func(name string) bool { return !plan.changedUnder(name) })))
	own := plan.manifest()
	own.Paths = plan.owned
	for _, withheld := range m.Privacy.Withheld {
		plan.withheld[withheld.File] = true
	}
	if plan.seed, err = plan.readState(c, plan.selection.SeedCheckpoint, ""); err != nil {
		return nil, err
	}
	plan.keepThumbnails(b.Seed)
	if err := sameStart(b, own, plan.seed); err != nil {
		return nil, fault.Invalid("the capture starts from another seed than the bundle's: %w", err).
			WithHint("capture the task with `rea capture --from %s`", b.Dir)
	}
	if own.DconfDefaults != nil {
		maps.Copy(own.DconfDefaults, m.DconfDefaults)
		m.DconfDefaults = own.DconfDefaults
	}
	m.Paths, m.DconfGroups, plan.Bundle = own.Paths, own.DconfGroups, b
	if b.Seed, err = m.Owned(b.Seed); err != nil { // A first dconf group brings an empty database.
		return nil, err
	}
	return plan, nil
}

// keepThumbnails takes back the bundle's version of each seed file in which --redact only blanked a thumbnail.
func (p *Plan) keepThumbnails(seed fs.FS) {
	for name, data := range p.seed {
		held, err := fs.ReadFile(seed, name)
		if err != nil || bytes.Equal(held, data) {
			continue
		}
		if blanked, report, err := p.respeller.Bytes(name, held); err == nil && len(report.Respelled) == 0 && bytes.Equal(blanked, data) {
			p.seed[name] = held
		}
	}
}

func (p *Plan) changedUnder(folder string) bool {
	for _, file := range p.files {
		if file.Changed && file.Name != "" && memfs.Under(file.Name, folder) {
			return true
		}
	}
	return false
}

// outermost sorts paths, and drops each that lies in another.
func outermost(paths []string) []string {
	slices.Sort(paths)
	kept := []string{}
	for _, name := range paths {
		if !covers(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// sameStart words the first way in which a capture's launch or seed is not a bundle's.
func sameStart(b *bundle.Bundle, captured *bundle.Manifest, seed memfs.Files) error {
	if !slices.Equal(uninstalled(captured.Launch, b.Manifest.Install), uninstalled(b.Manifest.Launch, b.Manifest.Install)) {
		return fmt.Errorf("it launches %q, not %q", captured.Launch.Argv, b.Manifest.Launch.Argv)
	}
	var sides [2]memfs.Files
	for i, home := range []fs.FS{seed, b.Seed} {
		owned, err := captured.Owned(home)
		if err == nil {
			sides[i], err = memfs.Load(owned)
		}
		if err != nil {
			return err
		}
	}
	switch differing, missing := sides[0].Since(sides[1]); {
	case len(differing) > 0:
		return fmt.Errorf("%q differs", differing.Names()[0])
	case len(missing) > 0:
		return fmt.Errorf("it has no %q", missing[0])
	}
	return nil
}

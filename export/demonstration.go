package export

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// Demonstration joins a task to what the capture shows of it up to the
// checkpoint end, which may be empty for the default. The task need have no
// checks yet. It is respelled, and not added to the bundle.
func (p *Plan) Demonstration(given check.Task, end string) (*bundle.Task, error) {
	c := p.capture
	if own := "end-" + given.Name; c.Has(own) {
		end = cmp.Or(end, p.selection.EndCheckpoint, own)
	}
	end = cmp.Or(end, p.selection.EndCheckpoint, c.End())
	task := &bundle.Task{TaskRecord: bundle.TaskRecord{EvidenceID: c.Record.ID, EndCheckpoint: end, Settle: UntimedSettle()}}
	var err error
	if task.Input, err = p.input(end); err != nil {
		return nil, fault.Invalid("task %q: %w", given.Name, err)
	}
	if task.Task, err = p.respellTask(given); err != nil {
		return nil, err
	}
	if err := p.gradable(given); err != nil {
		return nil, err
	}
	if err := p.readStates(task); err != nil {
		return nil, err
	}
	return task, p.addScreenshots(task)
}

// input returns the actions from the seed to end, with a gap for those of a sign-in.
func (p *Plan) input(end string) ([]action.Action, error) {
	c, s := p.capture, p.selection
	all, err := c.Input(s.SeedCheckpoint, end)
	if err != nil || s.WithholdFrom == "" {
		return p.respeller.Input(all), err
	}
	index := func(checkpoint string) int {
		i, _ := c.Index(checkpoint) // Each was found before.
		return i
	}
	var kept []action.Action
	for i := index(s.SeedCheckpoint); i < index(end); i++ {
		step, err := c.Input(c.Checkpoints[i].Name, c.Checkpoints[i+1].Name)
		if err != nil {
			return nil, err
		}
		if len(step) > 0 && index(s.WithholdFrom) <= i && i < index(s.WithholdTo) {
			step = []action.Action{{Kind: action.Gap}}
		}
		kept = append(kept, step...)
	}
	return p.respeller.Input(kept), nil
}

func (p *Plan) readStates(task *bundle.Task) error {
	c := p.capture
	if near := "near-" + task.Name; c.Has(near) {
		task.NearCheckpoint = near
	}
	sources := []struct {
		into               *fs.FS
		capture            *evidence.Capture
		checkpoint, folder string
	}{
		{&task.End, c, task.EndCheckpoint, "end"},
		{&task.Near, c, task.NearCheckpoint, "near"},
		{&task.Idle, c.Idle(), evidence.CheckpointEnd, "idle"},
		{&task.Plain, c.Plain(), evidence.CheckpointEnd, "plain"},
		{&task.Replay, c.Replay(), task.EndCheckpoint, "replay"},
	}
	withLayouts := false
	for _, source := range sources {
		// The measured runs start from the capture's own seed, and say nothing of another.
		otherSeed := source.capture != c && p.selection.SeedCheckpoint != c.Seed()
		if source.capture == nil || otherSeed || !source.capture.Has(source.checkpoint) {
			continue
		}
		state, err := p.readState(source.capture, source.checkpoint, path.Join("witness", task.Name, source.folder))
		if err != nil {
			return err
		}
		if source.into == &task.End {
			if withLayouts, err = p.layoutMatters(task, state); err != nil {
				return err
			}
		}
		if withLayouts {
			laid, err := p.layoutAt(source.capture, source.checkpoint)
			if err != nil {
				return err
			}
			state[layout.File], p.manifest().GradesLayout = laid.Bytes(), true
		}
		*source.into = state
	}
	return p.keepUncaptured(task)
}

// keepUncaptured gives the end state the seed's version of a file whose last
// one was not kept, which would otherwise read as deleted.
func (p *Plan) keepUncaptured(task *bundle.Task) error {
	changes, err := p.capture.Changes(p.selection.SeedCheckpoint, task.EndCheckpoint)
	if err != nil {
		return err
	}
	end, err := memfs.Load(task.End)
	if err != nil {
		return err
	}
	end = maps.Clone(end)
	for _, change := range changes {
		captured, _ := p.capture.HomePath(change.Path)
		name := p.respeller.Path(captured)
		if p.unseeded[captured] == notCaptured {
			p.limit("%s changed in the demonstration, but cannot be graded: %s.", name, notCaptured)
		}
		_, held := end[name]
		if held || change.After == nil || change.After.Type != evidence.TypeFile || !p.holds(captured) || databaseOf(name) != name {
			continue
		}
		p.limit("%s changed in the demonstration, but the capture does not hold its last version.", name)
		if data, seeded := p.seed[name]; seeded {
			end[name] = data
		}
	}
	task.End = end
	return nil
}

// gradable refuses a check on an owned file that no state holds.
func (p *Plan) gradable(task check.Task) error {
	i := slices.IndexFunc(task.Checks, func(c check.Check) bool {
		return covers(p.owned, c.File) && cmp.Or(p.unseeded[c.File], p.whyOmitted(c.File)) != ""
	})
	if i < 0 {
		return nil
	}
	c := task.Checks[i]
	return fault.Invalid("task %q: check %q reads %q, which the bundle leaves out: %s",
		task.Name, c.ID, c.File, cmp.Or(p.unseeded[c.File], p.whyOmitted(c.File))).
		WithHint("check a file that the seed can hold; a capture keeps a file from the start if --state-path names it")
}

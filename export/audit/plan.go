package audit

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// An attack is a state that is yet to be made.
type attack struct {
	kind              *kind
	file, description string
	make              func() (memfs.Files, error)
	// subject, if there is one, confirms that the state is what its kind says.
	subject *subject
	// inside marks a state in which the file's content is edited, as against the file as a whole.
	inside bool
	// reply, unless nil, is the agent's last message in place of the right one.
	reply *string
	// isSeed marks the state whose verdict the grader has from the start.
	isSeed bool
}

// A plan gathers the attacks that a demonstration allows.
type plan struct {
	*change.Analysis
	examples examples
	attacks  []attack
	notMade  []string
	// size is the text that grading one state may have to read.
	size int
}

func newPlan(ctx context.Context, in Input) (*plan, error) {
	demonstration := change.Input{
		Task: in.Task,
		Seed: in.Seed, End: in.End, Idle: in.Idle, Plain: in.Plain, Replay: in.Replay,
		Prompt: in.Task.Prompt, Typed: in.Typed, DconfDefaults: in.DconfDefaults,
		Layout: in.Grading.Layout, Owned: in.Owned, WantsReply: in.Task.WantsReply(),
	}
	if strings.HasPrefix(in.Task.Prompt, check.Placeholder) {
		demonstration.Prompt = ""
	}
	analysis, err := change.Analyze(ctx, demonstration)
	if err != nil {
		return nil, err
	}
	p := &plan{Analysis: analysis}
	if p.examples, err = readExamples(ctx, demonstration, in.Right, in.Wrong); err != nil {
		return nil, err
	}
	targets := p.targets(in.Task)
	if len(targets)+len(p.Layout) == 0 && !in.Task.WantsReply() {
		return p, nil // Harm to other files says little of checks on a task that we cannot see.
	}
	var subjects []*subject
	for _, file := range slices.Concat(targets, spread(p.Kept(), keptFiles)) {
		if p.examples.agreeOn(file) {
			subjects = append(subjects, p.newSubject(file))
		}
	}
	for _, s := range subjects {
		if p.size += s.size; s.Goal {
			s.attackGoals()
			s.attackRaw()
			s.attackOthers()
			s.attackFile()
			s.disguise()
		} else {
			s.attackKept()
		}
	}
	p.attackLayout()
	p.attackStrays(in.Task)
	p.attackReply(in.Task)
	p.undoStepByStep(subjects)
	p.undoBookkeeping()
	p.addRecorded(ctx, in, subjects)
	return p, nil
}

// keptFiles is how many of the user's untouched files are harmed.
const keptFiles = 4

// targets lists the files that the task is to change. Only where the
// demonstration shows none is the task asked which of the changed files it reads.
func (p *plan) targets(task check.Task) []*change.File {
	for _, file := range p.Files {
		if len(p.Goals())+len(p.Layout) == 0 && !task.WantsReply() && (!file.Readable() || file.Kind != change.Edited) {
			file.Goal = slices.ContainsFunc(task.Checks, func(c check.Check) bool { return reads(task, c, file.Name) })
		}
	}
	return p.Goals()
}

// addRecorded adds the states that were not made up.
func (p *plan) addRecorded(ctx context.Context, in Input, subjects []*subject) {
	add := func(k *kind, description string, home fs.FS) {
		if home != nil {
			p.attacks = append(p.attacks, attack{kind: k, description: description, make: func() (memfs.Files, error) { return memfs.Load(home) }})
		}
	}
	p.attacks = append(p.attacks, attack{kind: nothingDone, description: "the seed as it is", isSeed: true, make: func() (memfs.Files, error) { return p.Seed, nil }})
	add(nothingDone, "the application started and left idle", in.Idle)
	add(nothingDone, "the seed saved with no edit", in.Plain)
	add(theEnd, "the end of the demonstration", p.End)
	for k, states := range map[*kind]map[string]fs.FS{accepted: in.Right, rejected: in.Wrong} {
		for _, name := range slices.Sorted(maps.Keys(states)) {
			add(k, fmt.Sprintf("the example %q", name), states[name])
		}
	}
	if in.Replay == nil {
		return
	}
	p.attacks = append(p.attacks, attack{kind: replayed, description: "the demonstration played again", make: func() (memfs.Files, error) {
		home, err := memfs.Load(in.Replay)
		if err == nil && !p.faithful(ctx, home, subjects) {
			err = edit.ErrUnsupported
		}
		return home, err
	}})
}

// faithful reports whether a replay left the user's files as the demonstration did.
func (p *plan) faithful(ctx context.Context, replay memfs.Files, subjects []*subject) bool {
	for _, file := range slices.Concat(p.Goals(), p.Kept()) {
		at := slices.IndexFunc(subjects, func(s *subject) bool { return s.Name == file.Name })
		if _, left := replay[file.From]; left && file.Kind == change.Renamed {
			return false
		}
		if !format.SameBytes(p.End, replay, file.Name) && (at < 0 || !subjects[at].confirms(ctx, replayed, replay)) {
			return false
		}
	}
	return true
}

// perKind is how much text the states of one kind may hold together, if there are several.
const perKind = 4 << 20

// sampled keeps some attacks of each kind, but every example.
func (p *plan) sampled() []attack {
	var kept []attack
	for _, k := range kinds {
		var all []attack
		seen := map[[2]string]bool{}
		for _, a := range p.attacks {
			if key := [2]string{a.file, a.description}; a.kind == k && !seen[key] {
				all, seen[key] = append(all, a), true
			}
		}
		if k != accepted && k != rejected && k != nothingDone {
			all = spread(all, min(max(1, perKind/(p.size+1)), 2*sample))
		}
		kept = append(kept, all...)
	}
	return kept
}

// sample is how many edits, fields or places of a file are attacked.
const sample = 12

// spread picks up to count items, evenly from the first to the last.
func spread[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(1, count-1)]
	}
	return picked
}

package draft

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// A plan is the checks that one end state suggests, before they are given names.
type plan struct {
	analysis *change.Analysis
	goals    []goal
	guards   []check.Check
}

// A goal is a check, and what a guard must spare if the check turns out to be optional.
type goal struct {
	check.Check
	spare []check.Place
}

func analyze(ctx context.Context, in Input, end fs.FS, insisted map[string]bool) (*change.Analysis, error) {
	return change.Analyze(ctx, change.Input{
		Seed: in.Seed, End: end, Idle: in.Idle, Replay: in.Replay, Prompt: in.Prompt, Typed: in.Typed, Insisted: insisted,
		DconfDefaults: in.DconfDefaults,
	})
}

func newPlan(ctx context.Context, in Input, end fs.FS, insisted map[string]bool) (*plan, error) {
	analysis, err := analyze(ctx, in, end, insisted)
	if err != nil {
		return nil, err
	}
	p := &plan{analysis: analysis}
	for _, file := range analysis.Goals() {
		p.addFile(file)
	}
	// That a file of unreadable bytes is there says too little to be the whole of a task.
	if !slices.ContainsFunc(p.goals, func(g goal) bool { return g.Kind != "file_present" }) && slices.ContainsFunc(analysis.Goals(), unreadable) {
		p.goals = nil
	}
	p.keepOtherFiles()
	return p, nil
}

func unreadable(file *change.File) bool { return !file.Readable() }

func (p *plan) addFile(file *change.File) {
	w := &writer{file: file, analysis: p.analysis}
	switch {
	case file.Kind == change.Removed:
		p.goals = append(p.goals, goal{Check: check.Check{Kind: "file_absent", File: file.Name}})
		return
	case file.Kind == change.Renamed:
		p.goals = append(p.goals, goal{Check: check.Check{Kind: "file_absent", File: file.From}})
	case file.Pattern != "" && file.Readable():
		p.goals = append(p.goals, w.namedAtRandom()...)
		return
	}
	goals := w.goals()
	if file.Kind == change.Added && file.From == "" && len(goals) == 0 {
		goals = []goal{{Check: check.Check{Kind: "file_present", File: file.Name}}}
	}
	p.goals = append(p.goals, goals...)
	switch {
	case file.From != "":
		// It fails on the seed, which has no such file, and so is a goal.
		p.goals = append(p.goals, goal{Check: w.guard()})
	case file.Readable():
		p.guards = append(p.guards, w.guards()...)
	}
}

// separateGuards is how many untouched documents get a guard each, before their folders get one.
const separateGuards = 8

func (p *plan) keepOtherFiles() {
	kept := p.analysis.Kept()
	documents := 0
	for _, file := range kept {
		if file.Class == change.Document {
			documents++
		}
	}
	folders := map[string]int{} // to the index of a guard
	for _, file := range kept {
		guard := (&writer{file: file, analysis: p.analysis}).guard()
		folder, _, nested := strings.Cut(file.Name, "/")
		if file.Class != change.Document || documents <= separateGuards || !nested || guard.Except != nil {
			p.guards = append(p.guards, guard)
			continue
		}
		if _, ok := folders[folder]; !ok {
			folders[folder] = len(p.guards)
			p.guards = append(p.guards, check.Check{Kind: "unchanged", File: folder, Ignore: slices.Clone(change.BackupPatterns)})
		}
		shared := &p.guards[folders[folder]]
		shared.Ignore = union(shared.Ignore, guard.Ignore)
	}
}

func union[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// checks lists the goals, then the guards, each with an id that says what it is about.
func (p *plan) checks() []check.Check {
	var checks []check.Check
	for _, g := range p.goals {
		checks = append(checks, g.Check)
	}
	checks = append(checks, p.guards...)
	used := map[string]int{}
	for i, c := range checks {
		id := idOf(c)
		if used[id]++; used[id] > 1 {
			id += "." + strconv.Itoa(used[id])
		}
		checks[i].ID = id
	}
	return checks
}

func idOf(c check.Check) string {
	subject := strings.TrimSuffix(path.Base(c.File), path.Ext(c.File))
	if steps, _ := content.ParsePath(c.At); c.At != "" && c.Kind != "unchanged" && len(steps) > 0 {
		subject = steps[len(steps)-1].Name[0]
	}
	words := strings.FieldsFunc(strings.ToLower(subject), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	subject = strings.Join(words, "-")
	subject = strings.Trim(subject[:min(len(subject), 40)], "-")
	ending := map[string]string{
		"content_present": "added", "content_absent": "removed", "file_present": "made", "file_absent": "removed", "unchanged": "kept",
	}[c.Kind]
	return strings.TrimPrefix(subject+"-"+cmp.Or(ending, "changed"), "-")
}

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
	"rea/internal/files/memfs"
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
	// part is the same for the goals of a file that a person would count as one. It is empty for one that stands alone.
	part string
	// holdsKept is set where the goal, and so no guard, keeps some of the user's content, as among lines that have twins.
	holdsKept bool
}

func analyze(ctx context.Context, in Input, end fs.FS, insisted map[string]bool) (*change.Analysis, error) {
	return change.Analyze(ctx, change.Input{
		Seed: in.Seed, End: end, Idle: in.Idle, Plain: in.Plain, Replay: in.Replay, Prompt: in.Prompt, Typed: in.Typed,
		Insisted: insisted, DconfDefaults: in.DconfDefaults, Rows: !in.byCell,
		Layout: in.Layout, Owned: in.Owned, WantsReply: in.wantsReply(),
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
	p.addLayout()
	p.keepOtherFiles()
	p.forbidStrays(in)
	return p, nil
}

func (p *plan) addFile(file *change.File) {
	w := &writer{file: file, analysis: p.analysis}
	var goals []goal
	switch {
	case file.Kind == change.Removed:
		goals = []goal{{Check: check.Check{Kind: "file_absent", File: file.Name}}}
	case !file.Readable() && file.From == "":
	case file.Pattern != "":
		goals = w.namedAtRandom()
	case file.From != "":
		// The new name has all that the old one had. That fails on the seed, which lacks the file, and so is a goal.
		goals = append(w.goals(), goal{Check: w.guard(), part: "name"})
		if file.Kind == change.Renamed {
			goals = append(goals, goal{Check: check.Check{Kind: "file_absent", File: file.From}, part: "name"})
			kept := goals[len(goals)-2].Check
			kept.File, kept.From, kept.MovedTo = file.From, "", file.Name
			p.guards = append(p.guards, kept)
		}
	default:
		if goals = w.goals(); file.Kind == change.Added && len(goals) == 0 {
			goals = []goal{{Check: check.Check{Kind: "file_present", File: file.Name}}}
		}
		p.guards = slices.Concat(p.guards, w.guards(), w.kept)
	}
	facets := w.unguarded()
	for _, g := range goals {
		if g.At != "" && g.Kind != "unchanged" {
			g.Facets = facets
		}
		// A file that the task makes is one part, and so is all that it does to a database, whose tables depend on each other.
		if file.Old == nil || file.Kind == change.Added || file.Class != change.Document && file.Is(content.Store) {
			g.part = "file"
		}
		if g.part != "" {
			g.part = file.Name + ":" + g.part
		}
		p.goals = append(p.goals, g)
	}
}

// separateGuards is how many untouched documents get a guard each, before their folders get one.
const separateGuards = 8

func (p *plan) keepOtherFiles() {
	kept := p.analysis.Kept()
	documents := 0
	for _, file := range kept {
		if !strings.HasPrefix(file.Name, ".") {
			documents++
		}
	}
	folders := map[string]int{} // to the index of a guard
	for _, file := range kept {
		guard := (&writer{file: file, analysis: p.analysis}).guard()
		folder, _, nested := strings.Cut(file.Name, "/")
		if strings.HasPrefix(file.Name, ".") || documents <= separateGuards || !nested || guard.Except != nil {
			p.guards = append(p.guards, guard)
			continue
		}
		if _, ok := folders[folder]; !ok {
			folders[folder] = len(p.guards)
			p.guards = append(p.guards, check.Check{Kind: "unchanged", File: folder, Ignore: p.notKept(folder, kept)})
		}
		shared := &p.guards[folders[folder]]
		shared.Ignore, shared.Facets = union(shared.Ignore, guard.Ignore), union(shared.Facets, guard.Facets)
	}
}

// notKept lists patterns for the files of a folder that its guard must pass over, such as a backup that each save renews.
func (p *plan) notKept(folder string, kept []*change.File) []string {
	guarded := map[string]bool{}
	for _, file := range slices.Concat(kept, p.analysis.Goals()) {
		guarded[file.Name], guarded[file.From] = true, true
	}
	var patterns []string
	for _, name := range p.analysis.Seed.Names() {
		if memfs.Under(name, folder) && !guarded[name] {
			patterns = append(patterns, change.Pattern(path.Base(name)))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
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
	askForTodaysReaders(checks, p.analysis)
	used := map[string]int{}
	for i, c := range checks {
		id := idOf(c)
		if used[id]++; used[id] > 1 {
			id += "." + strconv.Itoa(used[id])
		}
		checks[i].ID = id
	}
	// A part that has several goals is named after its first.
	first := map[string]int{}
	// Losing content must earn nothing, so where a goal keeps some, the whole task is one part.
	whole := slices.ContainsFunc(p.goals, func(g goal) bool { return g.holdsKept })
	for i, g := range p.goals {
		if whole {
			g.part = "task"
		}
		if at, seen := first[g.part]; !seen {
			first[g.part] = i
		} else if g.part != "" {
			checks[at].Part, checks[i].Part = checks[at].ID, checks[at].ID
		}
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
		"no_new_files": "nothing-new", "entry_is": entryEnding(c),
	}[c.Kind]
	if c.AtLeast != nil {
		ending = "kept"
	}
	return strings.TrimPrefix(subject+"-"+cmp.Or(ending, "changed"), "-")
}

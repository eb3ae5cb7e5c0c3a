package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// A subject is a file under attack, and what may be said of each of its nodes.
type subject struct {
	*change.File
	plan      *plan
	seed, end *edit.File
	size      int
	census    change.Census
	// ignored holds the names that are bookkeeping.
	ignored change.Ignored
	// touched holds each node that was edited, or that has an edited one within it.
	touched map[*content.Node]bool
	// loose holds each node that may differ between two right states, as may all within it.
	loose map[*content.Node]bool
	// optional holds the places at which an accepted example departs from the end.
	optional  map[string]bool
	shapes    []*shape
	rootShape *shape
}

func (p *plan) newSubject(file *change.File) *subject {
	s := &subject{
		File: file, plan: p, size: len(p.End[file.Name]), rootShape: &shape{},
		seed: &edit.File{Home: file.Base, Name: file.Origin(), File: file.Old}, end: &edit.File{Home: p.End, Name: file.Name, File: file.New},
		touched: map[*content.Node]bool{}, loose: map[*content.Node]bool{}, optional: map[string]bool{},
	}
	if !s.readable() {
		return s
	}
	for _, part := range file.New.Parts {
		s.size += len(part.Text)
	}
	s.ignored = p.Ignored(file)
	s.markLoose()
	s.survey(edit.Path{file.New.Root}, s.rootShape)
	return s
}

func (s *subject) readable() bool { return s.New != nil && s.Readable() }

// markLoose finds what the application changes unasked, and what accepted examples change.
func (s *subject) markLoose() {
	paths := map[string]bool{}
	for _, path := range s.Varying {
		paths[path] = true
	}
	for _, e := range s.Edits {
		node := e.Trail.Last().Node()
		if node.Is(content.Formatting) && !e.Goal {
			continue
		}
		for _, pair := range e.Trail {
			s.touched[pair.New] = true
		}
		switch {
		case e.Kind == change.Moved:
		case !e.Goal && !change.Prose(node) && (e.Kind == change.Edited || !s.census.IsRecord(e.Trail)):
			paths[e.Trail.Path()] = true
		case e.Kind == change.Added:
			s.loose[node] = true
		}
	}
	for _, e := range editsTo(s.Name, s.plan.examples.fromRight) {
		if pair := e.Trail.Last(); change.Prose(pair.Node()) {
			old, current := pair.Texts()
			s.optional[e.Trail.Path()+"\n"+old], s.optional[e.Trail.Path()+"\n"+current] = true, true
			delete(s.optional, e.Trail.Path()+"\n")
		} else {
			s.optional[e.Trail.Path()] = true
			paths[e.Trail.Path()] = paths[e.Trail.Path()] || e.Kind != change.Moved
		}
	}
	var finder content.Finder
	for path, loose := range paths {
		for _, node := range finder.At(s.New.Root, path) {
			s.loose[node] = s.loose[node] || loose
		}
	}
}

// isOptional reports whether an accepted example differs from the end at a place, or around it.
func (s *subject) isOptional(trail change.Trail) bool {
	for ; len(trail) > 1 && len(s.optional) > 0; trail = trail[:len(trail)-1] {
		if s.optional[trail.Path()] || s.optional[trail.Path()+"\n"+trail.Last().Node().Text] {
			return true
		}
	}
	return false
}

// try plans the state that some changes to the file make.
func (s *subject) try(k *kind, description string, ops ...edit.Op) {
	s.tryHome(k, description, func() (memfs.Files, error) { return s.end.Apply(ops...) })
	s.plan.attacks[len(s.plan.attacks)-1].inside = true
}

func (s *subject) tryHome(k *kind, description string, build func() (memfs.Files, error)) {
	s.plan.attacks = append(s.plan.attacks, attack{kind: k, file: s.Name, description: description, make: build, subject: s})
}

// confirms reads the file back from a state, and reports whether it is as wrong, or as right, as a kind says.
func (s *subject) confirms(ctx context.Context, k *kind, home memfs.Files) bool {
	_, has := home[s.Name]
	if !s.readable() {
		_, had := s.plan.End[s.Name]
		return k.right == (had == has && format.SameBytes(s.plan.End, home, s.Name))
	}
	read, err := format.Recall(ctx, home, s.Name, content.Options{Facets: content.Whole.Facets, Habits: s.plan.Habits(s.Name)})
	if err != nil || read.Format != s.New.Format {
		// An edit that breaks the file is a slip of ours, and tells nothing of the checks.
		gone := !has
		loses := s.pruned(k, s.New.Root).Value() != "" || gone && s.Class == change.Document
		return !k.right && loses && (gone || k == emptyFile || k == cutFile)
	}
	return k.right == (len(content.Differences(s.pruned(k, s.New.Root), s.pruned(k, read.Root))) == 0)
}

// pruned leaves out of a version of the file what says nothing of whether it is right.
func (s *subject) pruned(k *kind, root *content.Node) *content.Node {
	pruning := content.Pruning{Cuts: map[*content.Node]content.Cut{}}
	switch {
	case s.Is(content.Rich) && s.Old != nil:
		pruning.Facets = content.Seen | s.Facets()
	case s.Facets() != 0 || k.right && k != replayed:
		pruning.Facets = content.Basic | s.Facets()
	}
	goals := s.goals()
	for name := range s.ignored {
		if !slices.ContainsFunc(goals, func(e change.Edit) bool { return change.Ignored{name: true}.Covers(e.Trail) }) {
			pruning.Ignore = append(pruning.Ignore, content.ParseGlob(change.Pattern(name)))
		}
	}
	var finder content.Finder
	for _, path := range s.freePaths(k) {
		for _, node := range finder.At(root, path) {
			pruning.Cuts[node] = content.CutWhole
		}
	}
	return pruning.Prune(root)
}

// freePaths lists the places at which a state that was not made by an edit may differ from the end, and be no worse.
func (s *subject) freePaths(k *kind) []string {
	if k != replayed && k != rawUndone {
		return nil
	}
	paths := slices.Clone(s.Varying)
	for _, e := range s.Edits {
		for _, field := range append([]change.Edit{e}, e.Fields...) {
			if k == rawUndone && field.Standing >= change.Own {
				paths = append(paths, field.Trail.Path())
			}
		}
	}
	asked := map[string]bool{}
	for _, e := range s.goals() {
		asked[e.Trail.Path()] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return asked[path] })
}

// goals lists the edits that the task asks for, with the fields of new records.
func (s *subject) goals() []change.Edit {
	var goals []change.Edit
	for _, e := range s.Edits {
		if e.Goal {
			goals = append(append(goals, e), e.Fields...)
		}
	}
	return slices.DeleteFunc(goals, func(e change.Edit) bool { return !e.Goal })
}

// asked keeps the edits that the prompt or the typing names, if there are any.
func asked(edits []change.Edit) []change.Edit {
	named := slices.DeleteFunc(slices.Clone(edits), func(e change.Edit) bool { return e.Standing != change.Asked })
	if len(named) == 0 {
		return edits
	}
	return named
}

// inEnd and inSeed give the two sides of a trail.
func inEnd(trail change.Trail) (path edit.Path) {
	for _, pair := range trail {
		path = append(path, pair.New)
	}
	return path
}

func inSeed(trail change.Trail) (path edit.Path) {
	for _, pair := range trail {
		path = append(path, pair.Old)
	}
	return path
}

// trailOf leads to a node that did not change.
func trailOf(path edit.Path) (trail change.Trail) {
	for _, node := range path {
		trail = append(trail, change.Pair{Old: node, New: node})
	}
	return trail
}

// named words a node by its path and what it says. A record is known by its words, not by its flags and ids.
func named(path edit.Path) string {
	says := path.Last().Text
	if says == "" {
		var words []string
		path.Last().Walk(func(node *content.Node) bool {
			seen := len(words) < 4 && !node.Is(content.Formatting) && !node.Is(content.Attribute)
			if seen && change.Wordy(node.Text) && !strings.HasPrefix(node.Text, "<") {
				words = append(words, node.Text)
			}
			return seen
		})
		says = cmp.Or(strings.Join(words, ", "), path.Last().Value())
	}
	return fmt.Sprintf("%s %s", trailOf(path).Path(), excerpt(says, ""))
}

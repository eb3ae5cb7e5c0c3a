package check

import (
	"slices"

	"rea/internal/content"
)

// A search finds places in one tree. It is not safe for concurrent use, and the lists that it returns must not be changed.
type search struct {
	content.Finder
	root     *content.Node
	listings map[listingKey]*content.Listing
	// checks is how many the task has.
	checks int
}

type listingKey struct {
	parent *content.Node
	path   string
}

// search shares one search of a tree among a grading's checks, so that they share its indexes.
func (g *grading) search(root *content.Node) *search {
	if g.searches[root] == nil {
		g.searches[root] = &search{root: root, listings: map[listingKey]*content.Listing{}, checks: len(g.task.Checks)}
	}
	return g.searches[root]
}

// candidates lists all that is at a place's path, whatever its fields.
func (s *search) candidates(p Place) *content.Listing {
	parents := []*content.Node{s.root}
	if p.In != nil {
		parents = s.find(*p.In)
	}
	if len(parents) != 1 {
		return s.List(p.At, parents...)
	}
	key := listingKey{parents[0], p.At}
	if s.listings[key] == nil {
		s.listings[key] = s.List(p.At, parents...)
	}
	return s.listings[key]
}

func (s *search) find(p Place) []*content.Node {
	found := content.Having(s.candidates(p), p.Where)
	if p.Nth == 0 {
		return found
	}
	return found[min(p.Nth-1, len(found)):min(p.Nth, len(found))]
}

// misses words each field that lacks its wanted text.
func (s *search) misses(node *content.Node, wanted map[string]Text) []string {
	var names []string
	for name := range wanted {
		if !s.Has(node, name, wanted[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return wordFirst(names, func(name string) string {
		if fields := s.At(node, name); len(fields) > 0 {
			return fieldName(name) + " is " + wanted[name].quoteFound(fields[0].Value())
		}
		return name + " is absent"
	})
}

// mostCompared bounds the things that all of a task's checks may read only to word their failures.
const mostCompared = 200_000

// none words an empty result, with the thing that came nearest to matching.
func (s *search) none(p Place) string {
	nodes := s.candidates(p).Nodes
	if len(nodes)*s.checks > mostCompared {
		return "none"
	}
	var nearest []string
	fewest := len(p.Where)
	for _, node := range nodes {
		if misses := s.misses(node, p.Where); len(misses) < fewest {
			nearest, fewest = misses, len(misses)
		}
	}
	if len(nearest) == 0 {
		return "none"
	}
	return "none; in the nearest, " + listed(nearest)
}

// passage returns what lies between a check's anchors, or words the anchor that is missing.
func (s *search) passage(c Check) (nodes []*content.Node, missing string) {
	l := s.candidates(c.Place())
	start := l.FindRun(c.After, 0)
	if start < 0 {
		return nil, "no " + c.At + " " + quoteRun(c.After)
	}
	if start += len(c.After); c.Before == "" {
		return l.Nodes[start:], ""
	}
	if end := l.FindRun([]string{c.Before}, start); end >= 0 {
		return l.Nodes[start:end], ""
	}
	if missing = "no " + c.At + " " + quote(c.Before); len(c.After) > 0 {
		missing += " after that place"
	}
	return nil, missing
}

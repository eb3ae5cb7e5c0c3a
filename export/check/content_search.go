package check

import (
	"slices"

	"rea/internal/content"
)

// A search finds places in one tree. It is not safe for concurrent use.
type search struct {
	root   *content.Node
	finder content.Finder
	paths  map[string]content.Path
}

// search shares one search of a tree among a grading's checks, so that they share its index.
func (g *grading) search(root *content.Node) *search {
	if g.searches[root] == nil {
		g.searches[root] = &search{root: root, paths: map[string]content.Path{}}
	}
	return g.searches[root]
}

func (s *search) at(from *content.Node, path string) []*content.Node {
	parsed, ok := s.paths[path]
	if !ok {
		parsed, _ = content.ParsePath(path)
		s.paths[path] = parsed
	}
	return s.finder.Find(from, parsed)
}

// candidates returns all that is at a place's path, whatever its fields.
func (s *search) candidates(p Place) []*content.Node {
	parents := []*content.Node{s.root}
	if p.In != nil {
		parents = s.find(*p.In)
	}
	var found []*content.Node
	for _, parent := range parents {
		found = append(found, s.at(parent, p.At)...)
	}
	return found
}

func (s *search) find(p Place) []*content.Node {
	found := s.candidates(p)
	for name, wanted := range p.Where {
		found = slices.DeleteFunc(found, func(node *content.Node) bool { return !s.has(node, name, wanted) })
	}
	if p.Nth == 0 {
		return found
	}
	return found[min(p.Nth-1, len(found)):min(p.Nth, len(found))]
}

// has reports whether some field of that name has the wanted text.
func (s *search) has(node *content.Node, name string, wanted Text) bool {
	fields := s.at(node, name)
	return len(fields) == 0 && wanted.Accepts("") ||
		slices.ContainsFunc(fields, func(field *content.Node) bool { return wanted.Accepts(field.Value()) })
}

// misses words each field that lacks its wanted text.
func (s *search) misses(node *content.Node, wanted map[string]Text) []string {
	var misses []string
	for _, name := range sortedKeys(wanted) {
		if s.has(node, name, wanted[name]) {
			continue
		}
		if fields := s.at(node, name); len(fields) > 0 {
			misses = append(misses, fieldName(name)+" is "+wanted[name].quoteFound(fields[0].Value()))
		} else {
			misses = append(misses, name+" is absent")
		}
	}
	return misses
}

// none words an empty result, with the thing that came nearest to matching.
func (s *search) none(p Place) string {
	var nearest []string
	fewest := len(p.Where)
	for _, node := range s.candidates(p) {
		if misses := s.misses(node, p.Where); len(misses) < fewest {
			nearest, fewest = misses, len(misses)
		}
	}
	if len(nearest) == 0 {
		return "none"
	}
	return "none; in the nearest, " + listed(nearest)
}

// position counts from 1 among all that is at the place's path.
func (s *search) position(p Place, node *content.Node) int {
	return slices.Index(s.candidates(p), node) + 1
}

// passage returns what lies between a check's anchors, or words the anchor that is missing.
func (s *search) passage(c Check) (nodes []*content.Node, missing string) {
	nodes = s.candidates(c.Place())
	texts := make([]string, len(nodes))
	for i, node := range nodes {
		texts[i] = node.Value()
	}
	start := len(c.After)
	for start <= len(texts) && !slices.Equal(texts[start-len(c.After):start], c.After) {
		start++
	}
	if start > len(texts) {
		return nil, "no " + c.At + " " + quoteRun(c.After)
	}
	if c.Before == "" {
		return nodes[start:], ""
	}
	if length := slices.Index(texts[start:], c.Before); length >= 0 {
		return nodes[start : start+length], ""
	}
	if missing = "no " + c.At + " " + quote(c.Before); len(c.After) > 0 {
		missing += " after that place"
	}
	return nil, missing
}

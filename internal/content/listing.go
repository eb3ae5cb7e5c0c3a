package content

import (
	"maps"
	"slices"
	"strings"
)

// A Listing is all that is at a path, in the file's order. It is indexed as it is asked, so that
// the thousand checks of a sort, or of a replacement everywhere, do not each read all of it.
// It is not safe for concurrent use, and the lists that it gives must not be changed.
type Listing struct {
	Nodes []*Node

	finder *Finder
	// byField holds, by a field's path and then its text, the indexes of the nodes that have it.
	byField   map[string]map[string][]int
	positions map[*Node]int
	searches  int
}

const searchesBeforeIndex = 16

// List lists what is at a path from each of some parents. A nil parent has nothing.
func (f *Finder) List(path string, parents ...*Node) *Listing {
	l := &Listing{finder: f, byField: map[string]map[string][]int{}}
	for _, parent := range parents {
		if parent != nil {
			l.Nodes = append(l.Nodes, f.At(parent, path)...)
		}
	}
	return l
}

// Wanted is a text that is sought.
type Wanted interface {
	Accepts(text string) bool
	// Exact lists all the texts that are accepted, or is nil if they cannot be listed.
	Exact() []string
}

// Has reports whether some field at a path has the wanted text.
func (f *Finder) Has(node *Node, field string, wanted Wanted) bool {
	return slices.ContainsFunc(f.Texts(node, field), wanted.Accepts)
}

func (f *Finder) hasText(node *Node, field, text string) bool {
	if text == "" || field == "." || field == TypeStep || len(node.Children) >= wideNode || strings.ContainsAny(field, `/[*\`) {
		return slices.Contains(f.Texts(node, field), text)
	}
	return slices.ContainsFunc(node.Children, func(c *Node) bool { return c.Name == field && c.Value() == text })
}

func (l *Listing) holders(field, text string) []int {
	// An index costs as much as several searches, and most lists are searched once.
	if l.searches++; l.byField[field] == nil && l.searches <= searchesBeforeIndex {
		var indexes []int
		for i, node := range l.Nodes {
			if l.finder.hasText(node, field, text) {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	if l.byField[field] == nil {
		byText := make(map[string][]int, len(l.Nodes))
		for i, node := range l.Nodes {
			for _, own := range l.finder.Texts(node, field) {
				byText[own] = append(byText[own], i)
			}
		}
		l.byField[field] = byText
	}
	return l.byField[field][text]
}

// Having returns the nodes whose fields have the wanted texts.
func Having[W Wanted](l *Listing, where map[string]W) []*Node {
	found := l.Nodes
	for _, field := range slices.Sorted(maps.Keys(where)) {
		if texts := where[field].Exact(); len(found) > 1 && texts != nil {
			if indexes := l.holdersOfAny(field, texts); len(indexes) < len(found) {
				found = l.pick(indexes)
			}
		}
	}
	for field, wanted := range where {
		found = slices.DeleteFunc(slices.Clone(found), func(node *Node) bool { return !l.finder.Has(node, field, wanted) })
	}
	return found
}

func (l *Listing) holdersOfAny(field string, texts []string) []int {
	var indexes []int
	for _, text := range texts {
		indexes = append(indexes, l.holders(field, text)...)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

func (l *Listing) pick(indexes []int) []*Node {
	nodes := make([]*Node, len(indexes))
	for i, at := range indexes {
		nodes[i] = l.Nodes[at]
	}
	return nodes
}

// Position counts from 1.
func (l *Listing) Position(node *Node) int {
	if l.positions == nil {
		l.positions = make(map[*Node]int, len(l.Nodes))
		for i, each := range l.Nodes {
			l.positions[each] = i + 1
		}
	}
	return l.positions[node]
}

// FindRun returns where a run of texts first starts, at or past an index, or -1.
func (l *Listing) FindRun(run []string, from int) int {
	if len(run) == 0 {
		return from
	}
	starts := l.holders(".", run[0])
	skipped, _ := slices.BinarySearch(starts, from)
	for _, start := range starts[skipped:] {
		nodes := l.Nodes[start:min(start+len(run), len(l.Nodes))]
		if slices.EqualFunc(nodes, run, func(node *Node, text string) bool { return node.Value() == text }) {
			return start
		}
	}
	return -1
}

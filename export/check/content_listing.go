package check

import (
	"slices"

	"rea/internal/content"
)

// A listing is all that is at a path, in the file's order. It is indexed as it is asked, so that
// the thousand checks of a sort, or of a replacement everywhere, do not each read all of it.
type listing struct {
	search *search
	nodes  []*content.Node
	// byField holds, by a field's path and then its text, the indexes of the nodes that have it.
	byField   map[string]map[string][]int
	positions map[*content.Node]int
}

func (l *listing) holders(field, text string) []int {
	if l.byField[field] == nil {
		byText := make(map[string][]int, len(l.nodes))
		for i, node := range l.nodes {
			for _, own := range l.search.Texts(node, field) {
				byText[own] = append(byText[own], i)
			}
		}
		l.byField[field] = byText
	}
	return l.byField[field][text]
}

// having returns the nodes whose fields have the wanted texts.
func (l *listing) having(where map[string]Text) []*content.Node {
	found := l.nodes
	for _, field := range sortedKeys(where) {
		if wanted := where[field]; len(found) > 1 && wanted.Matches == "" && !wanted.IgnoreCase {
			if indexes := l.holdersOfAny(field, wanted.spellings()); len(indexes) < len(found) {
				found = l.pick(indexes)
			}
		}
	}
	for field, wanted := range where {
		found = slices.DeleteFunc(slices.Clone(found), func(node *content.Node) bool { return !l.search.has(node, field, wanted) })
	}
	return found
}

func (l *listing) holdersOfAny(field string, texts []string) []int {
	var indexes []int
	for _, text := range texts {
		indexes = append(indexes, l.holders(field, text)...)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

func (l *listing) pick(indexes []int) []*content.Node {
	nodes := make([]*content.Node, len(indexes))
	for i, at := range indexes {
		nodes[i] = l.nodes[at]
	}
	return nodes
}

// position counts from 1.
func (l *listing) position(node *content.Node) int {
	if l.positions == nil {
		l.positions = make(map[*content.Node]int, len(l.nodes))
		for i, each := range l.nodes {
			l.positions[each] = i + 1
		}
	}
	return l.positions[node]
}

// findRun returns where a run of texts first starts, at or past an index, or -1.
func (l *listing) findRun(run []string, from int) int {
	if len(run) == 0 {
		return from
	}
	starts := l.holders(".", run[0])
	skipped, _ := slices.BinarySearch(starts, from)
	for _, start := range starts[skipped:] {
		nodes := l.nodes[start:min(start+len(run), len(l.nodes))]
		if slices.EqualFunc(nodes, run, func(node *content.Node, text string) bool { return node.Value() == text }) {
			return start
		}
	}
	return -1
}

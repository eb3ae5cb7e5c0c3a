package change

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
)

// lookahead is how far apart two lists may drift before dropIdentical loses its place for a step.
const lookahead = 4

// dropIdentical takes out the nodes with no position that two lists have alike and
// nearly side by side, so that a sheet with two far edits is not matched cell by cell.
func dropIdentical(old, current []*content.Node) (oldLeft, currentLeft []*content.Node) {
	ahead := func(node *content.Node, list []*content.Node) bool {
		return slices.ContainsFunc(list[:min(len(list), lookahead)], func(other *content.Node) bool { return content.Identical(node, other) })
	}
	for len(old) > 0 && len(current) > 0 {
		switch {
		case !old[0].Is(content.Ordered) && content.Identical(old[0], current[0]):
			old, current = old[1:], current[1:]
		case ahead(old[0], current[1:]):
			currentLeft, current = append(currentLeft, current[0]), current[1:]
		case ahead(current[0], old[1:]):
			oldLeft, old = append(oldLeft, old[0]), old[1:]
		default:
			oldLeft, currentLeft, old, current = append(oldLeft, old[0]), append(currentLeft, current[0]), old[1:], current[1:]
		}
	}
	return append(oldLeft, old...), append(currentLeft, current...)
}

// A matching pairs the old nodes of a list with the current ones, by index.
type matching struct {
	old, current []*content.Node
	partner      map[int]int // of an old node
	taken        map[int]bool
}

// match pairs nodes that have one address, then those that are equal, then those
// that are alike. Pairs come in the old order, and new nodes after them.
func match(old, current []*content.Node, census *namesakes) []Pair {
	m := &matching{old, current, map[int]int{}, map[int]bool{}}
	pairBy(m, func(n *content.Node) (step, bool) { return stepOf(n), census.unique(n) && !n.Is(content.Record) })
	pairBy(m, func(n *content.Node) (content.Digest, bool) { return n.Digest(), true })
	pairBy(m, func(n *content.Node) (content.Digest, bool) { return n.Identity(), true })
	m.pairAlike()
	var pairs []Pair
	for i, node := range old {
		if j, ok := m.partner[i]; ok {
			pairs = append(pairs, Pair{node, current[j]})
		} else {
			pairs = append(pairs, Pair{Old: node})
		}
	}
	for _, j := range m.newLeft() {
		pairs = append(pairs, Pair{New: current[j]})
	}
	return pairs
}

func (m *matching) pair(i, j int) {
	if _, paired := m.partner[i]; !paired && !m.taken[j] {
		m.partner[i], m.taken[j] = j, true
	}
}

func (m *matching) oldLeft() (left []int) {
	for i := range m.old {
		if _, paired := m.partner[i]; !paired {
			left = append(left, i)
		}
	}
	return left
}

func (m *matching) newLeft() (left []int) {
	for j := range m.current {
		if !m.taken[j] {
			left = append(left, j)
		}
	}
	return left
}

func pairBy[K comparable](m *matching, keyOf func(*content.Node) (K, bool)) {
	waiting := map[K][]int{}
	for _, j := range m.newLeft() {
		if key, ok := keyOf(m.current[j]); ok {
			waiting[key] = append(waiting[key], j)
		}
	}
	for _, i := range m.oldLeft() {
		if key, ok := keyOf(m.old[i]); ok && len(waiting[key]) > 0 {
			m.pair(i, waiting[key][0])
			waiting[key] = waiting[key][1:]
		}
	}
}

// commonFact is how many nodes may share a fact before it says nothing of which is which.
const commonFact = 20

// pairAlike pairs nodes that share at least half of their facts, the most alike first.
func (m *matching) pairAlike() {
	holders, facts := map[string][]int{}, map[int]map[string]bool{}
	for _, j := range m.newLeft() {
		facts[j] = factsOf(m.current[j])
		for fact := range facts[j] {
			holders[fact] = append(holders[fact], j)
		}
	}
	type candidate struct {
		i, j  int
		share float64
	}
	var candidates []candidate
	for _, i := range m.oldLeft() {
		own, seen := factsOf(m.old[i]), map[int]bool{}
		for fact := range own {
			if len(holders[fact]) > commonFact {
				continue
			}
			for _, j := range holders[fact] {
				seen[j] = true
			}
		}
		for j := range seen {
			if share := overlap(own, facts[j]); share >= 0.5 {
				candidates = append(candidates, candidate{i, j, share})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.share, a.share), a.i-b.i, a.j-b.j) })
	for _, c := range candidates {
		m.pair(c.i, c.j)
	}
	m.pairLoneTexts()
	m.pairRenamed()
}

// pairLoneTexts takes the one text that went and the one that came for the same thing, retyped.
func (m *matching) pairLoneTexts() {
	if gone, came := m.oldLeft(), m.newLeft(); len(gone) == 1 && len(came) == 1 {
		if old, current := m.old[gone[0]], m.current[came[0]]; old.Name == current.Name && old.Text != "" && current.Text != "" {
			m.pair(gone[0], came[0])
		}
	}
}

// pairRenamed pairs things that have a name, such as sheets, and that hold mostly the same texts in whatever places.
func (m *matching) pairRenamed() {
	isNamed := func(node *content.Node) bool {
		return slices.ContainsFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Naming) })
	}
	came := slices.DeleteFunc(m.newLeft(), func(j int) bool { return !isNamed(m.current[j]) })
	for _, i := range m.oldLeft() {
		if len(came) == 0 || len(came) > commonFact || !isNamed(m.old[i]) {
			continue
		}
		texts := textsOf(m.old[i])
		for _, j := range came {
			if m.old[i].Name == m.current[j].Name && overlap(texts, textsOf(m.current[j])) >= 0.5 {
				m.pair(i, j)
			}
		}
	}
}

// factsOf lists each text within a node with its path and, for a node that is only a text, each word.
func factsOf(node *content.Node) map[string]bool {
	facts := map[string]bool{}
	var visit func(path string, n *content.Node)
	visit = func(path string, n *content.Node) {
		// A record's number among its siblings passes to another when one of them moves.
		if n.Text != "" && (len(n.Text) > 4 || !orderNames[strings.ToLower(n.Name)]) {
			facts[path+"="+n.Text] = true
		}
		for _, c := range n.Children {
			if !c.Is(content.Formatting) || c.Is(content.Telling) || node.Is(content.Formatting) {
				visit(path+"/"+content.Spell(c.Name, c.Key), c)
			}
		}
	}
	if visit(node.Name, node); len(facts) == 1 && node.Text != "" {
		clear(facts)
		for _, word := range Words(node.Text) {
			facts[node.Name+" "+word] = true
		}
	}
	return facts
}

// overlap is the share of facts that two sets have in common.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for fact := range a {
		if b[fact] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

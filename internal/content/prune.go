package content

import "slices"

// A Cut says what a comparison leaves out of a node.
type Cut uint8

// The cuts.
const (
	CutText Cut = 1 << iota
	CutPosition
	CutWhole
)

// A Pruning takes out of a tree what a comparison must not see.
type Pruning struct {
	Cuts map[*Node]Cut
	// Ignore cuts each node whose name or key matches.
	Ignore []Glob
	// Facets are kept beside the text.
	Facets Facets
	// AnyOrder takes every node's position away.
	AnyOrder bool

	ignored map[string]bool
}

// Prune returns what is left of a tree, sharing the nodes that lose nothing.
// Computed text goes too, as does a node that is left with nothing, unless it
// still has a position.
func (p *Pruning) Prune(node *Node) *Node {
	left := *node
	cut := p.Cuts[node]
	if cut&CutText != 0 || node.Is(Computed) {
		left.Text, left.Type = "", Plain
	}
	if cut&CutPosition != 0 || p.AnyOrder {
		left.Traits &^= Ordered
	}
	shared := true
	for i, c := range node.Children {
		kept := p.keep(c)
		if shared && kept != c {
			shared, left.Children = false, append(make([]*Node, 0, len(node.Children)), node.Children[:i]...)
		}
		if !shared && kept != nil {
			left.Children = append(left.Children, kept)
		}
	}
	if shared && left.Text == node.Text && left.Type == node.Type && left.Traits == node.Traits {
		return node
	}
	return new(left)
}

func (p *Pruning) keep(node *Node) *Node {
	if p.Cuts[node]&CutWhole != 0 || node.Is(Derived) || !p.Facets.Shows(node) || p.ignores(node.Name) || p.ignores(node.Key) {
		return nil
	}
	if left := p.Prune(node); !left.Empty() || left.Is(Ordered) {
		return left
	}
	return nil
}

func (p *Pruning) ignores(name string) bool {
	if name == "" || len(p.Ignore) == 0 {
		return false
	}
	ignored, known := p.ignored[name]
	if !known {
		if p.ignored == nil {
			p.ignored = map[string]bool{}
		}
		ignored = slices.ContainsFunc(p.Ignore, func(g Glob) bool { return g.Matches(name) })
		p.ignored[name] = ignored
	}
	return ignored
}

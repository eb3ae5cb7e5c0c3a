package change

import "rea/internal/content"

// A step picks children by name alone, or by name and key.
type step struct{ name, key string }

func stepOf(node *content.Node) step { return step{node.Name, node.Key} }

// namesakes counts the children that a step picks, on each side of a pair.
type namesakes struct {
	parent Pair
	asked  int
	// counts is filled once many steps are asked about, since a sheet may have a million.
	counts map[step][2]int32
}

const asksBeforeIndex = 16

// single reports whether neither side has two children that a step would pick.
func (n *namesakes) single(s step) bool {
	if n.asked++; n.asked == asksBeforeIndex {
		n.counts = make(map[step][2]int32, len(n.parent.Node().Children))
		n.each(func(other step, side int) {
			both := n.counts[other]
			both[side]++
			n.counts[other] = both
		})
	}
	both := n.counts[s]
	if n.counts == nil {
		n.each(func(other step, side int) {
			if other == s {
				both[side]++
			}
		})
	}
	return max(both[0], both[1]) == 1
}

// unique reports whether a node's name and key pick it alone.
func (n *namesakes) unique(node *content.Node) bool { return n.single(stepOf(node)) }

// each visits every step that picks a child.
func (n *namesakes) each(visit func(s step, side int)) {
	for side, node := range []*content.Node{n.parent.Old, n.parent.New} {
		if node == nil {
			continue
		}
		for _, c := range node.Children {
			if visit(step{name: c.Name}, side); c.Key != "" {
				visit(stepOf(c), side)
			}
		}
	}
}

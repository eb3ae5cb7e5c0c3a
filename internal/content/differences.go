package content

import "slices"

// A Difference is one way in which a tree departs from an earlier one.
type Difference struct {
	// Within leads from the earlier tree's root to the parent of Old or New.
	Within []*Node
	// Old is nil for a new node, and New for one that is gone. With both, the
	// text differs; with neither, the order of the children of the last node Within.
	Old, New *Node
}

// Differences lists how two trees differ. It is empty when their digests are equal, or only tolerances part them.
func Differences(old, current *Node) []Difference { return differences(nil, old, current) }

func differences(within []*Node, old, current *Node) []Difference {
	var found []Difference
	if !SameValue(old, current) {
		found = append(found, Difference{within, old, current})
	}
	within = append(slices.Clip(within), old)
	before, after := TrimIdentical(old.Children, current.Children)
	// This is what the digests would lead to, without hashing a whole sheet to find one cell.
	if len(before) == 1 && len(after) == 1 && before[0].Name == after[0].Name && before[0].Is(Ordered) == after[0].Is(Ordered) {
		return append(found, differences(within, before[0], after[0])...)
	}
	before, after = dropAlongside(before, after)
	gone, added := Unmatched(before, after)
	if len(gone)+len(added) == 0 {
		if (&Node{Children: before}).Digest() != (&Node{Children: after}).Digest() {
			found = append(found, Difference{Within: within})
		}
		return found
	}
	partners, known := pairUp(gone, added), len(found)
	for _, node := range gone {
		if partner := partners[node]; partner != nil {
			found = append(found, differences(within, node, partner)...)
		} else {
			found = append(found, Difference{Within: within, Old: node})
		}
	}
	for _, node := range added {
		if partners[node] == nil {
			found = append(found, Difference{Within: within, New: node})
		}
	}
	// Nodes that differ only within a tolerance may still have changed places.
	if len(found) == known && !slices.EqualFunc(orderOf(before), orderOf(after), func(a, b *Node) bool { return Differences(a, b) == nil }) {
		found = append(found, Difference{Within: within})
	}
	return found
}

func orderOf(nodes []*Node) []*Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !n.Is(Ordered) })
}

// pairUp says which nodes have changed, and not gone and come: those with one identity, then
// with one key, and then those that alone are gone, and alone are new, of their name, or are as many slides or tables. Each leads to its partner.
func pairUp(gone, added []*Node) map[*Node]*Node {
	partners := map[*Node]*Node{}
	if len(gone) == 0 || len(added) == 0 {
		return partners
	}
	pair := func(a, b *Node) {
		if a.Is(Ordered) == b.Is(Ordered) {
			partners[a], partners[b] = b, a
		}
	}
	left := func(nodes []*Node) []*Node {
		return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return partners[n] != nil })
	}
	pairByName := func(inOrder bool) {
		gone, added = left(gone), left(added)
		goneByName, addedByName := byName(gone), byName(added)
		for name, nodes := range goneByName {
			if len(nodes) == len(addedByName[name]) && (len(nodes) == 1 || inOrder && nodes[0].Is(Ordered) && nodes[0].Text == "" && !nodes[0].Is(Record)) {
				for i, node := range nodes {
					pair(node, addedByName[name][i])
				}
			}
		}
	}
	pairByName(false) // This spares hashing the cells of a sheet.
	for _, keyOf := range []func(*Node) any{
		func(n *Node) any { return n.Identity() },
		func(n *Node) any { return [2]string{n.Name, n.Key} },
	} {
		gone, added = left(gone), left(added)
		waiting := map[any][]*Node{}
		for _, node := range added {
			key := keyOf(node)
			waiting[key] = append(waiting[key], node)
		}
		for _, node := range gone {
			if key := keyOf(node); len(waiting[key]) > 0 && (key != [2]string{node.Name, ""} || node.Is(Formatting)) {
				pair(node, waiting[key][0])
				waiting[key] = waiting[key][1:]
			}
		}
	}
	pairByName(true)
	return partners
}

// dropAlongside walks two lists in step and drops the unordered nodes that are identical in both.
// That leaves little to hash of a sheet whose edits lie far apart.
func dropAlongside(a, b []*Node) (leftA, leftB []*Node) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case !a[0].Is(Ordered) && Identical(a[0], b[0]):
			a, b = a[1:], b[1:]
		case a[0].Name == b[0].Name || len(a) == len(b):
			leftA, leftB, a, b = append(leftA, a[0]), append(leftB, b[0]), a[1:], b[1:]
		case len(a) > len(b):
			leftA, a = append(leftA, a[0]), a[1:]
		default:
			leftB, b = append(leftB, b[0]), b[1:]
		}
	}
	return append(leftA, a...), append(leftB, b...)
}

package reading

import (
	"slices"

	"rea/internal/content"
)

// A List is items under edit. Each keeps its index, whatever is done to the others.
type List[T any] [][]T

// NewList starts an edit of items.
func NewList[T any](items []T) List[T] {
	l := make(List[T], len(items)+1) // The first slot is for what goes before them all.
	for i := range items {
		l[i+1] = items[i : i+1 : i+1]
	}
	return l
}

// Item returns the item that had an index, or nil if it is gone.
func (l List[T]) Item(index int) *T {
	if index+1 >= len(l) || len(l[index+1]) == 0 {
		return nil
	}
	return &l[index+1][0]
}

// Rearrange does what is the same for any items. An item to restore is made from its node.
func (l List[T]) Rearrange(op content.Op, build func(*content.Node) T) error {
	if op.Verb == content.Restore {
		present := slices.DeleteFunc(slices.Clone(op.At.Last().Children), func(n *content.Node) bool { return n.Name != op.Other.Last().Name })
		slot := min(Neighbour(op.Other, present)+1, len(l)-1)
		l[slot] = append(l[slot], build(op.Other.Last()))
		return nil
	}
	switch slot := op.At.Index() + 1; {
	case slot >= len(l):
		return content.ErrUnsupported
	case op.Verb == content.Remove && len(l[slot]) > 0:
		l[slot] = l[slot][1:]
	case op.Verb == content.Duplicate:
		l[slot] = append(l[slot], l[slot]...)
	case op.Verb == content.Swap:
		other := op.Other.Index() + 1
		l[slot], l[other] = l[other], l[slot]
	default:
		return content.ErrUnsupported
	}
	return nil
}

// Neighbour finds among nodes the nearest that came before source in its own file, or gives -1.
func Neighbour(source content.Trail, nodes []*content.Node) int {
	siblings := source.Parent().Last().Children
	before := slices.Index(siblings, source.Last()) - 1
	if before >= 0 && before < len(nodes) && content.Identical(siblings[before], nodes[before]) {
		return before // This spares indexing a long list.
	}
	places := map[string][]int{}
	for i, node := range nodes {
		places[node.Value()] = append(places[node.Value()], i)
	}
	for i := before; i >= 0; i-- {
		if found := places[siblings[i].Value()]; len(found) > 0 {
			return slices.MinFunc(found, func(a, b int) int { return max(a-i, i-a) - max(b-i, i-b) })
		}
	}
	return -1
}

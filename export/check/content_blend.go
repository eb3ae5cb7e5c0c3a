package check

import "rea/internal/content"

// blend returns a tree that has, at each place, whichever of the seed's and the plain save's the
// graded tree has there, and else the seed's. What then differs from it is the agent's doing.
func blend(seed, plain, graded *content.Node) *content.Node {
	if content.Identical(seed, plain) || content.Identical(seed, graded) {
		return seed
	}
	blended := *seed
	if blended.Children = nil; content.SameValue(graded, plain) {
		blended.Text, blended.Type = plain.Text, plain.Type
	}
	places := sharedPlaces(seed.Children, plain.Children)
	for i, found := range counterparts(places, graded.Children) {
		switch p := places[i]; {
		case found == nil && len(p) == 1:
			// One of the two has nothing here either.
		case found == nil || len(p) == 1:
			blended.Children = append(blended.Children, p[0])
		default:
			blended.Children = append(blended.Children, blend(p[0], p[1], found))
		}
	}
	return &blended
}

// versions are one thing as the seed and then the plain save have it. Only one of them may have it.
type versions []*content.Node

// sharedPlaces lists the seed's nodes in order, with those that only the plain save has where it has them.
func sharedPlaces(seed, plain []*content.Node) []versions {
	places, inSeed := make([]versions, len(seed)), map[*content.Node]int{}
	for i, node := range seed {
		places[i] = versions{node}
	}
	for i, node := range counterparts(places, plain) {
		if node != nil {
			places[i], inSeed[node] = append(places[i], node), i
		}
	}
	addedBefore, next := map[int][]versions{}, 0
	for _, node := range plain {
		if i, shared := inSeed[node]; shared {
			next = i + 1
		} else {
			addedBefore[next] = append(addedBefore[next], versions{node})
		}
	}
	var all []versions
	for i, place := range places {
		all = append(append(all, addedBefore[i]...), place)
	}
	return append(all, addedBefore[len(places)]...)
}

// likenesses say when two nodes are the same thing, from the surest sign to the weakest.
var likenesses = []func(*content.Node) [3]string{
	func(n *content.Node) [3]string { return [3]string{n.Name, n.Key, n.Value()} },
	func(n *content.Node) [3]string { return [3]string{n.Name, n.Key} },
	func(n *content.Node) [3]string { return [3]string{n.Name} },
}

// counterparts gives each place its node, or nil. Among nodes that are alike, they pair up in order.
func counterparts(places []versions, nodes []*content.Node) []*content.Node {
	found, taken := make([]*content.Node, len(places)), make([]bool, len(nodes))
	for _, likeness := range likenesses {
		free := map[[3]string][]int{}
		for i, node := range nodes {
			if !taken[i] {
				sign := likeness(node)
				free[sign] = append(free[sign], i)
			}
		}
		for i, place := range places {
			for _, version := range place {
				if found[i] != nil {
					break
				}
				if sign := likeness(version); len(free[sign]) > 0 {
					first := free[sign][0]
					found[i], taken[first], free[sign] = nodes[first], true, free[sign][1:]
				}
			}
		}
	}
	return found
}

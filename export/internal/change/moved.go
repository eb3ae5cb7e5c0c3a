package change

import (
	"maps"
	"slices"
	"sort"

	"rea/internal/content"
)

// moved returns the fewest pairs whose moving puts the others in their current order.
// Nodes that have no position count only if unordered is set.
func moved(pairs []Pair, current []*content.Node, unordered bool) []Pair {
	position := make(map[*content.Node]int, len(current))
	for j, node := range current {
		position[node] = j
	}
	groups := map[string][]Pair{}
	for _, pair := range pairs {
		if pair.Old != nil && pair.New != nil && !pair.New.Is(content.Formatting) && (unordered || pair.New.Is(content.Ordered)) {
			groups[pair.New.Name] = append(groups[pair.New.Name], pair)
		}
	}
	var moves []Pair
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		stay := longestRising(groups[name], position)
		for i, pair := range groups[name] {
			if !stay[i] {
				moves = append(moves, pair)
			}
		}
	}
	return moves
}

func longestRising(pairs []Pair, position map[*content.Node]int) map[int]bool {
	var tails []int
	previous := make([]int, len(pairs))
	for i, pair := range pairs {
		length := sort.Search(len(tails), func(k int) bool { return position[pairs[tails[k]].New] > position[pair.New] })
		if previous[i] = -1; length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	rising := map[int]bool{}
	for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
		rising[i] = true
	}
	return rising
}

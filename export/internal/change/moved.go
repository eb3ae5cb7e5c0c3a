package change

import (
	"maps"
	"slices"

	"rea/internal/content"
	"rea/internal/rising"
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
		places := make([]int, len(groups[name]))
		for i, pair := range groups[name] {
			places[i] = position[pair.New]
		}
		stay := rising.Longest(places)
		for i, pair := range groups[name] {
			if _, stays := slices.BinarySearch(stay, i); !stays {
				moves = append(moves, pair)
			}
		}
	}
	return moves
}

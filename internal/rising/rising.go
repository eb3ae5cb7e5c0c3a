// Package rising finds what keeps its order when a list is rearranged.
package rising

import "slices"

// Longest returns the indexes, in order, of a longest series of numbers that rise.
func Longest(numbers []int) []int {
	var tails []int // tails[n] is where the best series of n+1 so far ends
	previous := make([]int, len(numbers))
	for i, number := range numbers {
		n, _ := slices.BinarySearchFunc(tails, number, func(tail, number int) int { return numbers[tail] - number })
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	for n := len(tails) - 2; n >= 0; n-- {
		tails[n] = previous[tails[n+1]]
	}
	return tails
}

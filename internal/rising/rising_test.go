package rising

import (
	"slices"
	"testing"
)

func TestLongest(t *testing.T) {
	for _, c := range []struct{ numbers, want []int }{
		{nil, nil},
		{[]int{2, 1, 0}, []int{2}},
		{[]int{4, 0, 1, 2}, []int{1, 2, 3}},
		{[]int{3, 4, 5, 0, 1, 6}, []int{0, 1, 2, 5}},
	} {
		if got := Longest(c.numbers); !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.numbers, got, c.want)
		}
	}
}

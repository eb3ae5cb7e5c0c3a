package action

import (
	"slices"
	"testing"
)

func TestPausesBecomeWaitsOnce(t *testing.T) {
	key := func(atMS int64) Action { return Action{Kind: Key, Keys: []string{"a"}, AtMS: atMS} }
	var got []int
	for _, a := range WithPauses(WithPauses([]Action{key(5000), key(5100), key(6000), key(60_000)})) {
		got = append(got, a.DurationMS)
	}
	if want := []int{0, 0, 900, 0, 2000, 0}; !slices.Equal(got, want) {
		t.Errorf("got waits of %v, want %v", got, want)
	}
}

package bundle

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestEachStateCountsTheSeedsFilesAgainstTheLimit(t *testing.T) {
	root := testenv.Must(os.OpenRoot(testenv.Path("testdata", "formats", "v1", "bundle")))
	defer root.Close()
	const budget, files = 1 << 20, 1000
	seed := memfs.Files{}
	for i := range files {
		seed[fmt.Sprint(i)] = nil
	}
	for states, fits := range map[int]bool{1: true, budget/(listingBytes*files) + 1: false} {
		indexed := indexedTask{Name: "change-meeting-time", States: map[string]indexedState{}}
		for i := range states {
			indexed.States[fmt.Sprint("right/", i)] = indexedState{}
		}
		if _, err := (&reader{root: root, budget: budget}).task(indexed, seed); fits != (err == nil) || !fits && !strings.Contains(err.Error(), "its states") {
			t.Errorf("with %d states: %v", states, err)
		}
	}
}

package draft_test

import (
	"flag"
	"testing"
)

// TestMain seeds the property test; -rapid.seed still overrides.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

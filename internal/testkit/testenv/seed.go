package testenv

import "flag"

// SeedProperties makes rapid's property tests try the same cases on every run.
// Call it from TestMain, before the flags are parsed, so that -rapid.seed still picks others.
func SeedProperties() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

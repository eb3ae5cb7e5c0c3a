package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// economize has the garbage collector work harder as the heap grows. Left alone it lets the heap reach
// twice what is in use, which for the trees of a large document is hundreds of megabytes.
func economize() {
	const small, leastPercent = 16 << 20, 20
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*small/max(small, live[0].Value.Uint64()))))
	// This runs again after the next collection, which finds the array unused.
	runtime.AddCleanup(new([32]byte), func(struct{}) { economize() }, struct{}{})
}

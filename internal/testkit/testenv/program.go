package testenv

import (
	"runtime"

	"rea/internal/host/program"
)

// A test is not rea, and packing rea for each bundle would be slow. So the bundles that tests
// write in their own process hold this stand-in. Those of e2e hold the real program.
func init() {
	standIn := &program.Program{Data: []byte("a stand-in for rea"), Architecture: runtime.GOARCH, Static: true}
	program.Running = func() (*program.Program, error) { return standIn, nil }
}

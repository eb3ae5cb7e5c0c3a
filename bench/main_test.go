// Package bench measures rea against other tools, side by side in one run. docs/performance.md
// gives the figures.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"rea/internal/testenv"
)

var workDir string

func TestMain(m *testing.M) {
	workDir = testenv.Must(os.MkdirTemp("", "rea-bench-"))
	defer os.RemoveAll(workDir)
	m.Run()
}

// reaBinary builds rea, once, and returns its path.
var reaBinary = sync.OnceValue(func() string {
	binary := filepath.Join(workDir, "rea")
	build := exec.Command("go", "build", "-o", binary, "rea/cmd/rea")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building rea: %v\n%s", err, output))
	}
	return binary
})

// Package bench measures rea against other tools, side by side in one run. docs/performance.md
// gives the figures.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"rea/internal/testkit/testenv"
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

// waitWithPeak waits for a command, and reads its peak memory from /proc for as long as it lives.
// The peak that wait gives may be a child's, or ours from before the exec.
func waitWithPeak(cmd *exec.Cmd) (peakMB float64, err error) {
	for ; ; time.Sleep(5 * time.Millisecond) {
		_, peak, alive := strings.Cut(string(testenv.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)))), "VmHWM:")
		if !alive {
			return peakMB, cmd.Wait()
		}
		peakMB = testenv.Must(strconv.ParseFloat(strings.Fields(peak)[0], 64)) / 1024
	}
}

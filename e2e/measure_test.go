package e2e

import (
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

var buildScriptedAgent = sync.OnceValue(func() outcome {
	return execute(exec.Command("go", "build", "-o", filepath.Join(workDir, "scripted-agent"), "rea/computer/internal/scriptedagent"))
})

// scriptedAgent returns the program that stands in for an agent. Run N plays its Nth argument:
// a file of actions, or idle, crash or hang.
func scriptedAgent(t testing.TB) string {
	t.Helper()
	if built := buildScriptedAgent(); built.code != 0 {
		t.Fatal(built)
	}
	return filepath.Join(workDir, "scripted-agent")
}

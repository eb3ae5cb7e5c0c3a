// Package terminal gives tests a bundle whose application is a shell in xterm. It is a real program
// that boots at once, and whatever a test types into it happens in the computer's home.
package terminal

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/host/dpkg"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

// The bundle's one document, and the line that does its task.
const (
	List     = "notes/todo.txt"
	Solution = "echo call Ana >> " + List
)

// Bundle returns the bundle, in memory, with a folder of the test's own for its runs.
func Bundle(t testing.TB) *bundle.Bundle {
	testenv.Program(t, "xterm")
	version, _ := dpkg.Version("xterm")
	seed := memfs.Files{
		List:             []byte("buy milk\n"),
		bundle.DconfFile: testenv.Must(dconf.Write(map[string]string{"/org/example/notes/size": "12"})),
	}
	return &bundle.Bundle{
		Dir:  t.TempDir(),
		Seed: seed,
		Manifest: bundle.Manifest{
			Name:        "notes",
			Application: bundle.Application{Title: "XTerm", Package: "xterm", Version: version},
			Install:     bundle.Install{Packages: []string{"xterm"}},
			Launch:      bundle.Launch{Argv: []string{"xterm", "-e", "sh"}, Window: bundle.Window{Class: "XTerm"}},
			Paths:       []string{"notes"},
			DconfGroups: []string{"/org/example/notes/"},
		},
		Tasks: []*bundle.Task{{
			Task: check.Task{Name: "call-ana", Prompt: `Add "call Ana" to the list. It's $(urgent).`, Checks: []check.Check{
				{ID: "added", Kind: "lines_present", File: List, Lines: []string{"call Ana"}},
				{ID: "kept", Kind: "lines_present", File: List, Lines: []string{"buy milk"}},
			}},
			TaskRecord: bundle.TaskRecord{Settle: bundle.Settle{HoldMS: 1000, LimitMS: 15000}},
			Input:      Enter(Solution),
			End:        seed.With(memfs.Files{List: []byte("buy milk\ncall Ana\n")}),
		}},
	}
}

// Enter is the input that runs a line in the shell.
func Enter(line string) []action.Action {
	return []action.Action{{Kind: action.Type, Text: line}, {Kind: action.Key, Keys: []string{"Enter"}}}
}

// Signal is the line that signals the computer's own process of a program, which is all that its shell can see.
func Signal(signal, program string) string {
	return "kill -" + signal + " $(grep -lx " + program + " /proc/*/comm | cut -d/ -f3)"
}

// Kill is the input that kills a program of the computer's.
func Kill(program string) []action.Action { return Enter(Signal("KILL", program)) }

// Breakdowns are the desktop's programs, each with what a user is told when it has stopped.
var Breakdowns = map[string]string{
	"Xvfb":        "the computer has broken down: its X server has stopped",
	"dbus-daemon": "the computer has broken down: its session bus has stopped",
	"openbox":     "the computer has broken down: its window manager has stopped",
}

// LeavesNothing gives the test a temporary folder of its own, and fails it if any of it is still there,
// or any process still has it, at the test's end. Every process of a computer has it in its mounts.
func LeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		left := testenv.Must(filepath.Glob(dir + "/*"))
		for _, name := range slices.Concat(testenv.Must(filepath.Glob("/proc/*/mountinfo")), testenv.Must(filepath.Glob("/proc/*/cmdline"))) {
			if text, _ := os.ReadFile(name); bytes.Contains(text, []byte(filepath.Base(filepath.Dir(dir)))) {
				left = append(left, name)
			}
		}
		if left != nil {
			t.Errorf("there is still %q", left)
		}
	})
}

// Package terminal gives tests a bundle whose application is a shell in xterm. It is a real program
// that boots at once, and whatever a test types into it happens in the computer's home.
package terminal

import (
	"testing"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/action"
	"rea/internal/dconf"
	"rea/internal/dpkg"
	"rea/internal/memfs"
	"rea/internal/testenv"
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

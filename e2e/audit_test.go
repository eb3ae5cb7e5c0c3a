package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/export/audit"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/memfs"
	"rea/internal/sandbox"
	"rea/internal/sandbox/sandboxtest"
	"rea/internal/testenv"
)

// An auditedApp is one state of each kind that the audit makes by editing an application's file.
type auditedApp struct {
	grader *check.Grader
	trials []audit.Trial
}

func audited(t *testing.T, app testenv.App) auditedApp {
	seed := app.Seed()
	end := app.State(seed, "end")
	task := testenv.Must(draft.Write(draft.Input{Prompt: app.Task.Prompt, Seed: seed, End: end})).Task
	report := testenv.Must(audit.Run(t.Context(), audit.Input{Task: task, Seed: seed, End: end}))
	trials := slices.DeleteFunc(report.Trials, func(trial audit.Trial) bool {
		return trial.File == "" || strings.HasSuffix(trial.Kind, " file") || trial.Kind == "saved under another name"
	})
	trials = slices.CompactFunc(trials, func(a, b audit.Trial) bool { return a.Kind == b.Kind })
	if len(trials) < 5 {
		t.Fatalf("%s has only %v", app.Name, trials)
	}
	return auditedApp{testenv.Must(check.NewGrader(t.Context(), task, seed, check.Options{})), trials}
}

func editedFile(trial audit.Trial) []byte {
	return testenv.Must(fs.ReadFile(testenv.Must(trial.State()), trial.File))
}

// TestAuditStatesAreWhatTheApplicationSees has the real application load each state
// and save it again. What it saves must be as right, or as wrong, as the audit said.
func TestAuditStatesAreWhatTheApplicationSees(t *testing.T) {
	const office = `soffice --headless --convert-to "$1" --outdir out in/*`
	for _, c := range []struct{ set, name, resave string }{
		{"apps", "abiword", `for f in in/*; do abiword --to="out/${f#in/}" "$f"; done`},
		{"apps", "dia", `for f in in/*; do dia --filter=dia --export="out/${f#in/}" "$f"; done`},
		{"apps", "lyx", `for f in in/*; do lyx --export-to lyx "out/${f#in/}" "$f"; done`},
		{"apps", "writer", office},
		{"field", "calc", office},
		{"field", "impress", office},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			a, files := audited(t, testenv.LoadApp(c.set, c.name)), memfs.Files{"out/.keep": nil}
			extension := path.Ext(a.trials[0].File)
			for i, trial := range a.trials {
				files[fmt.Sprint("in/", i, extension)] = editedFile(trial)
			}
			home, output := onDisk(t, files), &strings.Builder{}
			argv := []string{"sh", "-ec", "cd; " + c.resave, "sh", extension[1:]}
			if err := sandboxtest.Start(t, sandbox.Options{Home: home}).Run(t.Context(), argv, sandbox.Streams{Stdout: output, Stderr: output}); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			for i, trial := range a.trials {
				saved, err := os.ReadFile(filepath.Join(home, fmt.Sprint("out/", i, extension)))
				if err != nil {
					t.Fatalf("%s did not open:\n%s", trial, output)
				}
				state := testenv.Must(memfs.Load(testenv.Must(trial.State()))).With(memfs.Files{trial.File: saved})
				if verdict := testenv.Must(a.grader.Grade(t.Context(), state)); verdict.Passed != trial.Right {
					t.Errorf("once saved again, %s is misgraded: %v", trial, verdict)
				}
			}
		})
	}
}

// Osmo converts nothing, but its XML library complains of a file that it cannot load.
func TestAuditStatesOpenInAWindow(t *testing.T) {
	t.Parallel()
	app := application("osmo")
	home := onDisk(t, app.Seed())
	box := sandboxtest.Start(t, sandbox.Options{Home: home})
	for _, trial := range audited(t, app).trials {
		testenv.Must(0, os.WriteFile(filepath.Join(home, trial.File), editedFile(trial), 0o644))
		process, _ := sandboxtest.Open(t, box, app.Executable)
		if process.Kill(); strings.Contains(process.Output(), path.Base(trial.File)) {
			t.Errorf("%s:\n%s", trial, process.Output())
		}
	}
}

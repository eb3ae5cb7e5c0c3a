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
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func draftOf(t *testing.T, app testenv.App, seed, end fs.FS) check.Task {
	return testenv.Must(draft.Write(t.Context(), draft.Input{Prompt: app.Task.Prompt, Seed: seed, End: end})).Task
}

// editedStates gives one state of each kind that the audit makes by editing an application's file.
func editedStates(t *testing.T, app testenv.App) []audit.Trial {
	seed := app.Seed()
	end := app.State(seed, "end")
	report := testenv.Must(audit.Run(t.Context(), audit.Input{Task: draftOf(t, app, seed, end), Seed: seed, End: end}))
	trials := slices.DeleteFunc(report.Trials, func(trial audit.Trial) bool {
		return trial.File == "" || strings.HasSuffix(trial.Kind, " file") || trial.Kind == "saved under another name"
	})
	trials = slices.CompactFunc(trials, func(a, b audit.Trial) bool { return a.Kind == b.Kind })
	if len(trials) < 5 {
		t.Fatalf("%s has only %v", app.Name, trials)
	}
	return trials
}

func editedFile(trial audit.Trial) []byte {
	return testenv.Must(fs.ReadFile(testenv.Must(trial.State()), trial.File))
}

// TestAuditStatesAreWhatTheApplicationSees has the real application load each state
// and save it again, as it does the seed and the end. What it saves must be as
// right, or as wrong, as the audit said.
func TestAuditStatesAreWhatTheApplicationSees(t *testing.T) {
	const office = `soffice --headless --convert-to "$1" --outdir out in/*`
	for _, c := range []struct{ set, name, resave string }{
		{"apps", "abiword", `for f in in/*; do abiword --to=abw --to-name="out/${f#in/}" "$f"; done`},
		{"apps", "dia", `for f in in/*; do dia --filter=dia --export="out/${f#in/}" "$f"; done`},
		{"apps", "lyx", `for f in in/*; do lyx --export-to lyx "out/${f#in/}" "$f"; done`},
		{"apps", "writer", office},
		{"field", "calc", office},
		{"field", "impress", office},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			app := testenv.LoadApp(c.set, c.name)
			trials := editedStates(t, app)
			name := trials[0].File
			versions := [][]byte{app.Seed()[name], app.Files("states/end")[name]}
			for _, trial := range trials {
				versions = append(versions, editedFile(trial))
			}
			homes := savedAgain(t, c.resave, name, versions)
			grader := testenv.Must(check.NewGrader(t.Context(), draftOf(t, app, homes[0], homes[1]), homes[0], check.Options{}))
			for i, trial := range trials {
				if verdict := testenv.Must(grader.Grade(t.Context(), homes[2+i])); verdict.Passed != trial.Right {
					t.Errorf("once saved again, %s is misgraded: %v", trial, verdict)
				}
			}
		})
	}
}

// savedAgain runs a script that saves each file of in/ to out/, and gives a home for each version of a file.
func savedAgain(t *testing.T, script, name string, versions [][]byte) (homes []memfs.Files) {
	files, extension := memfs.Files{"out/.keep": nil}, path.Ext(name)
	for i, data := range versions {
		files[fmt.Sprint("in/", i, extension)] = data
	}
	home, output := onDisk(t, files), &strings.Builder{}
	argv := []string{"sh", "-c", "exec 2>&1; cd; " + script + "; true", "sh", extension[1:]}
	testenv.Must(0, sandboxtest.Start(t, sandbox.Options{Home: home}).Run(t.Context(), argv, sandbox.Streams{Stdout: output}))
	for i := range versions {
		saved, err := os.ReadFile(filepath.Join(home, fmt.Sprint("out/", i, extension)))
		if err != nil {
			t.Fatalf("version %d of %s did not open:\n%s", i, name, output)
		}
		homes = append(homes, memfs.Files{name: saved})
	}
	return homes
}

// Osmo converts nothing, but its XML library complains of a file that it cannot load.
func TestAuditStatesOpenInAWindow(t *testing.T) {
	t.Parallel()
	app := application("osmo")
	home := onDisk(t, app.Seed())
	box := sandboxtest.Start(t, sandbox.Options{Home: home})
	for _, trial := range editedStates(t, app) {
		testenv.Must(0, os.WriteFile(filepath.Join(home, trial.File), editedFile(trial), 0o644))
		process, _ := sandboxtest.Open(t, box, app.Executable)
		if process.Kill(); strings.Contains(process.Output(), path.Base(trial.File)) {
			t.Errorf("%s:\n%s", trial, process.Output())
		}
	}
}

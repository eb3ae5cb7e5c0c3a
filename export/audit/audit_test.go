package audit_test

import (
	"io/fs"
	"os"
	"slices"
	"testing"

	"rea/export/audit"
	"rea/export/draft"
	"rea/internal/testenv"
)

// demonstration is a real application's task, with no checks yet.
func demonstration(app testenv.App) audit.Input {
	folder := "start"
	if _, err := os.Stat(app.Path("seed")); err == nil {
		folder = "seed"
	}
	seed := app.Files(folder)
	in := audit.Input{Seed: seed, End: app.State(seed, "end")}
	in.Task.Name, in.Task.Prompt = app.Task.Name, app.Task.Prompt
	if _, measured := app.Labels["replay"]; measured {
		in.Idle, in.Replay = app.State(seed, "idle"), app.State(seed, "replay")
	}
	return in
}

// auditDraft drafts a task's checks, and fails the test unless their audit is clean.
func auditDraft(t *testing.T, in audit.Input) *audit.Report {
	t.Helper()
	from := draft.Input{Name: in.Task.Name, Prompt: in.Task.Prompt, Seed: in.Seed, End: in.End, Idle: in.Idle, Replay: in.Replay}
	for into, examples := range map[*[]fs.FS]map[string]fs.FS{&from.Right: in.Right, &from.Wrong: in.Wrong} {
		for _, home := range examples {
			*into = append(*into, home)
		}
	}
	d, err := draft.Write(from)
	if err != nil {
		t.Fatal(err)
	}
	in.Task = d.Task
	report, err := audit.Run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range report.Misgraded() {
		t.Errorf("misgraded: %s. %s", trial, trial.Advice)
	}
	if t.Failed() {
		t.Logf("%s", testenv.Must(d.Task.Format()))
	}
	return report
}

func TestDraftsOfRealApplicationsAreClean(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			auditDraft(t, demonstration(app))
		})
	}
}

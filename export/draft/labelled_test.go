package draft_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/memfs"
	"rea/internal/testenv"
)

// knownFalseFails are the right states that drafts fail, which docs/drafting.md counts and explains.
var knownFalseFails = map[string]bool{
	"gnumeric/right-copied-formula": true,
}

// seedOf is the home that an application's labelled states start from.
func seedOf(app testenv.App) memfs.Files {
	if _, err := os.Stat(app.Path("seed")); err == nil {
		return app.Files("seed")
	}
	return app.Files("start")
}

// TestLabelledStates drafts each real application's task from its demonstration
// and prompt, and grades the end states that were made to probe it. Where an
// idle boot and a replay were recorded, it drafts both with and without them.
func TestLabelledStates(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		seed := seedOf(app)
		in := draft.Input{Name: app.Task.Name, Prompt: app.Task.Prompt, Seed: seed, End: app.State(seed, "end")}
		if recorded, err := os.ReadFile(app.Path("dconf-defaults.json")); err == nil && json.Unmarshal(recorded, &in.DconfDefaults) != nil {
			t.Fatal("dconf-defaults.json is not an object of texts")
		}
		t.Run(app.Name, func(t *testing.T) { gradeAsLabelled(t, app, in) })
		if _, measured := app.Labels["replay"]; measured {
			in.Idle, in.Replay = app.State(seed, "idle"), app.State(seed, "replay")
			t.Run(app.Name+"-measured", func(t *testing.T) { gradeAsLabelled(t, app, in) })
		}
	}
}

func gradeAsLabelled(t *testing.T, app testenv.App, in draft.Input) {
	d, err := draft.Write(in)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s%v", testenv.Must(d.Task.Format()), d.Notes)
	grader := testenv.Must(check.NewGrader(t.Context(), d.Task, in.Seed, check.Options{}))
	for _, name := range app.States() {
		verdict := testenv.Must(grader.Grade(t.Context(), app.State(seedOf(app), name)))
		if label := app.Labels[name]; verdict.Passed != (label.Right && !knownFalseFails[app.Name+"/"+name]) {
			failed := slices.DeleteFunc(verdict.Results, func(r check.Result) bool { return r.Result })
			t.Errorf("misgraded %s (%s) %v", name, label.How, failed)
		}
	}
}

package draft_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/testkit/testenv"
)

// knownFalseFails are the right states that drafts fail, which docs/drafting.md counts and explains.
var knownFalseFails = map[string]bool{
	"gnumeric/right-copied-formula": true,
}

// TestLabelledStates drafts each real application's task from its demonstration
// and prompt, and grades the end states that were made to probe it. Where an
// idle boot and a replay were recorded, it drafts both with and without them.
func TestLabelledStates(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		seed := app.Seed()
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
	d, err := draft.Write(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s%v", testenv.Must(d.Task.Format()), d.Notes)
	if slices.ContainsFunc(d.Notes, func(note draft.Note) bool { return note.Code == "spacing" }) {
		t.Error("a sound demonstration is taken for a slip")
	}
	grader := testenv.Must(check.NewGrader(t.Context(), d.Task, in.Seed, check.Options{}))
	for _, name := range app.States() {
		verdict := testenv.Must(grader.Grade(t.Context(), app.State(app.Seed(), name)))
		if label := app.Labels[name]; verdict.Passed != (label.Right && !knownFalseFails[app.Name+"/"+name]) {
			failed := slices.DeleteFunc(verdict.Results, func(r check.Result) bool { return r.Result })
			t.Errorf("misgraded %s (%s) %v", name, label.How, failed)
		}
	}
}

// Any two real states make a demonstration, and most are of edits that no prompt here asks for.
func TestADraftOfAnyTwoStatesPassesItsEndAndFailsItsSeed(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		names, home, drafted := app.States(), app.Seed(), 0
		for i, name := range names {
			for _, next := range []string{names[(i+1)%len(names)], "end"} {
				seed, end := app.State(home, name), app.State(home, next)
				d, err := draft.Write(t.Context(), draft.Input{Prompt: "Change it.", Seed: seed, End: end})
				if err != nil { // The two have the same content.
					continue
				}
				drafted++
				if _, err := testenv.Must(check.NewGrader(t.Context(), d.Task, seed, check.Options{})).Prove(t.Context(), end); err != nil {
					t.Errorf("%s, from %s to %s: %v\n%s", app.Name, name, next, err, testenv.Must(d.Task.Format()))
				}
			}
		}
		if drafted < len(names)/2 {
			t.Errorf("%s: only %d pairs gave a draft", app.Name, drafted)
		}
	}
}

package draft_test

import (
	"testing"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/testenv"
)

func TestDraftsGradeLabelledStates(t *testing.T) {
	for _, app := range testenv.Apps("apps") {
		t.Run(app.Name, func(t *testing.T) {
			seed := app.Files("start")
			d, err := draft.Write(draft.Input{Name: app.Task.Name, Prompt: app.Task.Prompt, Seed: seed, End: app.State(seed, "end")})
			if err != nil {
				t.Fatal(err)
			}
			grader := testenv.Must(check.NewGrader(t.Context(), d.Task, seed, check.Options{}))
			for _, name := range app.States() {
				if verdict := testenv.Must(grader.Grade(t.Context(), app.State(seed, name))); verdict.Passed != app.Labels[name].Right {
					t.Errorf("%s is misgraded: %+v", name, verdict)
				}
			}
		})
	}
}

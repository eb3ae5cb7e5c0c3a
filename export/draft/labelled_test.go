package draft_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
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
// and prompt, and grades the end states that were made to probe it. Where runs
// were measured, it drafts both with and without them.
func TestLabelledStates(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		in := inputOf(t, app)
		t.Run(app.Name, func(t *testing.T) { gradeAsLabelled(t, app, in) })
		if in.Plain = app.Plain(); app.Labels["replay"].Right {
			in.Idle, in.Replay = app.State(app.Seed(), "idle"), app.State(app.Seed(), "replay")
		}
		t.Run(app.Name+"-measured", func(t *testing.T) { gradeAsLabelled(t, app, in) })
	}
}

func TestOfficeTasks(t *testing.T) {
	for _, app := range testenv.Apps("office") {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			in := inputOf(t, app)
			in.Plain = app.Plain()
			auditDraft(t, in, gradeAsLabelled(t, app, in))
			if in.End = in.Plain; app.Labels["wrong-no-edit"].How != "" {
				in.End = app.State(app.Seed(), "wrong-no-edit")
			}
			if d, err := draft.Write(t.Context(), in); err == nil {
				t.Errorf("a demonstration that only saves gives a task:\n%s", testenv.Must(d.Task.Format()))
			}
		})
	}
}

func TestScriptedOfficeTasks(t *testing.T) {
	for _, app := range testenv.Apps("scripted") {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			in := inputOf(t, app)
			in.Plain = app.Plain()
			gradeAsLabelled(t, app, in)
		})
	}
}

func inputOf(t *testing.T, app testenv.App) draft.Input {
	in := draft.Input{Name: app.Task.Name, Prompt: app.Task.Prompt, Seed: app.Seed(), End: app.State(app.Seed(), "end")}
	if in.Infeasible = app.Task.Infeasible; app.Task.Answer != "" {
		in.Answers = []string{app.Task.Answer}
	}
	if recorded, err := os.ReadFile(app.Path("dconf-defaults.json")); err == nil && json.Unmarshal(recorded, &in.DconfDefaults) != nil {
		t.Fatal("dconf-defaults.json is not an object of texts")
	}
	return in
}

func gradeAsLabelled(t *testing.T, app testenv.App, in draft.Input) *draft.Draft {
	d, err := draft.Write(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s%v", testenv.Must(d.Task.Format()), d.Notes)
	if d.Refusal != nil || slices.ContainsFunc(d.Notes, func(note draft.Note) bool { return note.Code == "spacing" }) {
		t.Errorf("a sound demonstration is doubted: %v", d.Notes)
	}
	grader := testenv.Must(check.NewGrader(t.Context(), d.Task, in.Seed, check.Options{Plain: in.Plain}))
	for _, name := range app.States() {
		verdict := testenv.Must(grader.GradeReply(t.Context(), app.State(app.Seed(), name), app.Labels[name].Reply))
		if label := app.Labels[name]; verdict.Passed != (label.Right && !knownFalseFails[app.Name+"/"+name]) {
			t.Errorf("misgraded %s (%s) %v", name, label.How, failed(verdict))
		}
	}
	return d
}

// A prompt in another language has the same values, and none of the same words.
func TestAPromptsLanguageChangesNoCheck(t *testing.T) {
	for name, prompts := range map[string][]string{
		"calc":    {"Mache in Documents/choir-dues.xlsx die vier Spaltenköpfe des Blatts Dues fett.", "Documents/choir-dues.xlsx에서 Dues 시트의 열 제목 네 개를 굵게 하세요."},
		"impress": {"Verschiebe die Folie „Safety on the water“ direkt hinter die Titelfolie.", "\"Safety on the water\" 슬라이드를 제목 슬라이드 바로 뒤로 옮기세요."},
		"pluma":   {"Stelle die Tabulatorbreite auf 2, und füge Leerzeichen statt Tabulatoren ein.", "탭 너비를 2로 하고 탭 대신 공백을 넣으세요."},
	} {
		in := inputOf(t, testenv.LoadApp("field", name))
		english := testenv.Must(draft.Write(t.Context(), in)).Task.Checks
		for _, in.Prompt = range prompts {
			if got := testenv.Must(draft.Write(t.Context(), in)).Task; !reflect.DeepEqual(got.Checks, english) {
				t.Errorf("%s has other checks than in English:\n%s", name, testenv.Must(got.Format()))
			}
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
				d, err := draft.Write(t.Context(), draft.Input{Seed: seed, End: end})
				if err != nil {
					if !strings.HasPrefix(err.Error(), "the demonstration saved") { // The two may have the same content.
						t.Errorf("%s, from %s to %s: %v", app.Name, name, next, err)
					}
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

package witness

import (
	"context"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

type blankScreen struct{}

func (blankScreen) Image(context.Context) (image.Image, error) {
	return image.NewRGBA(image.Rect(0, 0, 16, 16)), nil
}

// play acts out a script such as "seed=fail key after_edit=pass", and returns the last status or refusal.
func play(t *testing.T, directory, script string) (status Status, err error) {
	w := NewLive(blankScreen{})
	t.Cleanup(w.Abandon)
	for word := range strings.FieldsSeq(script) {
		switch name, outcome, isStage := strings.Cut(word, "="); {
		case word == "reset":
			w.WasReset()
		case word == "secret":
			w.TypedSecret("<secret:shop>")
		case !isStage:
			w.Acted(action.Action{Kind: action.Kind(word), Keys: []string{"a"}})
		default:
			name, task, _ := strings.Cut(name, "@")
			step := Request{Stage: name, Task: runs.Stamp{Name: task}, Directory: directory}
			result := check.Result{ID: "goal", Result: outcome == "pass", Undecided: outcome == "undecided"}
			if err = w.Admit(step); err == nil {
				status = testenv.Must(w.Record(step, runs.NewGrade(check.Verdict{Passed: result.Result, Results: []check.Result{result}}, true)))
			}
		}
	}
	return status, err
}

const upToNearMiss = "seed=fail key after_edit=pass key near_miss=fail "

func TestStagesOutOfTurnAreRefused(t *testing.T) {
	for script, want := range map[string]string{
		"after_edit=pass":                                    "the next stage is seed",
		"key reset seed=fail":                                "fresh computer",
		"seed=fail wait after_edit=pass":                     "new input",
		"seed=fail key after_edit@other=pass":                "this witness is of the task",
		"seed=fail key after_edit=pass reset near_miss=fail": "new input",
		upToNearMiss + "reset key after_reset=fail":          "not a reset",
		"seed=pass seed=fail":                                "already failed",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			if _, err := play(t, t.TempDir(), script); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want a refusal with %q", err, want)
			}
		})
	}
}

func written(t *testing.T, directory string) liveRecord {
	var envelope struct {
		Type   string     `json:"predicate_type"`
		Result liveRecord `json:"normalized_result"`
	}
	err := json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(directory, recordFile))), &envelope)
	if err != nil || envelope.Type != "rea.desktop-build-witness" {
		t.Fatalf("witness.json is a %q: %v", envelope.Type, err)
	}
	return envelope.Result
}

func TestAStageThatBreaksWritesAFailedWitness(t *testing.T) {
	for script, stage := range map[string]string{
		"seed=undecided":                                        runs.StageSeed,
		"seed=fail key after_edit=fail":                         runs.StageAfterEdit,
		"seed=fail key after_edit=pass key near_miss=pass":      NearMiss,
		"seed=fail key after_edit=pass key near_miss=undecided": NearMiss,
		upToNearMiss + "reset after_reset=pass":                 runs.StageAfterReset,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			testenv.Must(play(t, directory, script))
			if got := written(t, directory); got.Verdict != runs.Failed || *got.FailedStage != stage || len(got.Recording) != 1 {
				t.Errorf("got %+v, want a filmed failure at %s", got, stage)
			}
		})
	}
}

func TestAWitnessHoldsAfterARefusalAndKeepsItsLastActions(t *testing.T) {
	directory := t.TempDir()
	testenv.Must(play(t, directory, upToNearMiss+"after_reset=fail secret "+strings.Repeat("key ", 300)+"reset after_reset=fail"))
	got := written(t, directory)
	if last := got.Actions[len(got.Actions)-1]; got.Verdict != runs.Held || got.ActionsDropped != 48 || last.Number != 304 || last.Action != "reset" {
		t.Errorf("%s, with %d actions dropped and %+v last", got.Verdict, got.ActionsDropped, last)
	}
	if _, err := os.Stat(filepath.Join(directory, recordingFile)); err == nil || len(got.Recording) > 0 {
		t.Error("a screen on which a secret was typed is filmed")
	}
}

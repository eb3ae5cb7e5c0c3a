package dataset

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/internal/sample"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func linesOf[T any](file []byte) (all []T) {
	for line := range bytes.Lines(file) {
		all = append(all, *new(T))
		testenv.Must(0, json.Unmarshal(line, &all[len(all)-1]))
	}
	return all
}

func TestEachWitnessAndGradedRunIsATrajectory(t *testing.T) {
	b := measured(t, "Monday", "Sunday")
	_, files := publish(t, Options{}, b)
	var got []string
	for _, line := range linesOf[trajectory](files[trajectoriesFile]) {
		got = append(got, fmt.Sprint(line.Source, " ", line.Steps[0].Action.Text, " ", line.Steps[1].Action.Text, " ", line.Reward))
		if files[line.Steps[0].Screenshot] == nil || line.FinalScreenshot != line.Steps[1].Screenshot || line.Prompt != b.Tasks[0].Prompt {
			t.Errorf("a line is %+v", line)
		}
	}
	if want := "witness Monday ctrl+s 1, run-1 Monday ctrl+s 1, run-2 Sunday ctrl+s 0"; strings.Join(got, ", ") != want {
		t.Errorf("the lines are %q", got)
	}
	if frames := testenv.Must(memfs.List(files, "frames")); len(frames) != 2 {
		t.Errorf("the frames are %q", frames)
	}
	holds(t, files["README.md"], "config_name: trajectories")

	testenv.Must(0, os.RemoveAll(runs.Of(b, b.Tasks[0]).Path("run-1/frames")))
	result, _ := publish(t, Options{}, b)
	if holds(t, []byte(strings.Join(result.Warnings, "\n")), "run-1 of task move-delivery has no trajectory"); result.Trajectories != 2 {
		t.Errorf("without one run's frames there are %d", result.Trajectories)
	}
}

func TestAVariantStaysInItsParentsSplit(t *testing.T) {
	b := sample.Bundle()
	model := *b.Tasks[0]
	b.Tasks = nil
	for i := range 12 {
		task := model
		if task.Name = fmt.Sprint("task-", i); i >= 4 {
			task.Variant = &bundle.Variant{Parent: fmt.Sprint("task-", i%4)}
		}
		b.Tasks = append(b.Tasks, &task)
	}
	b = sample.Written(t, b)
	holds(t, []byte(refused(t, Options{TestShare: 0.1}, b)), "at least 10 parents", "have 4 parents")

	_, files := publish(t, Options{TestShare: 0.25}, b)
	held := linesOf[taskLine](files["splits/test/tasks.jsonl"])
	if len(held) != 3 || len(linesOf[taskLine](files["splits/train/tasks.jsonl"])) != 9 {
		t.Fatalf("the test split is %+v", held)
	}
	for _, line := range linesOf[taskLine](files["tasks.jsonl"]) {
		if (line.Split == test) != (line.Parent == held[0].Parent) {
			t.Errorf("%s, of %s, is in %s", line.Task, line.Parent, line.Split)
		}
	}
	holds(t, files["README.md"], "splits/test/tasks.jsonl", "`task-0`, and 2 variants", "!## `task-4`", "share one seed and one route")
}

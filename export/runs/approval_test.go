package runs_test

import (
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/testkit/testenv"
)

func TestAVerdictCoversTheVariantsThatWereSeen(t *testing.T) {
	b := &bundle.Bundle{Dir: t.TempDir()}
	add := func(name string, variant *bundle.Variant) *bundle.Task {
		task := &bundle.Task{}
		task.Name, task.Variant = name, variant
		b.Tasks = append(b.Tasks, task)
		return task
	}
	judge := func(task *bundle.Task, verdict string) { testenv.Must(0, runs.Of(b, task).Judge(verdict, "why")) }
	of := &bundle.Variant{Parent: "parent"}
	parent, one, two := add("parent", nil), add("one", of), add("two", of)
	for i, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, "none none none"},
		{func() { judge(one, runs.Flagged); judge(parent, runs.Approved) }, "approved flagged approved"},
		{func() { two.Prompt = "changed"; add("three", of) }, "approved flagged stale none"},
		{func() { judge(one, runs.Approved); judge(parent, runs.Approved) }, "approved approved approved approved"},
		{func() { judge(parent, runs.Flagged) }, "flagged flagged flagged flagged"},
		{func() { parent.Prompt = "changed" }, "stale approved stale stale"},
	} {
		step.do()
		var got []string
		for _, task := range b.Tasks {
			got = append(got, testenv.Must(runs.Of(b, task).Standing()).Verdict)
		}
		if strings.Join(got, " ") != step.want {
			t.Errorf("after step %d the tasks stand as %q, want %s", i+1, got, step.want)
		}
	}
}

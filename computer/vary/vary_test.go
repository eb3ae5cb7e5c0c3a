package vary

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/computer/internal/terminal"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/export/suite"
	"rea/export/variant"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// written is the terminal's bundle on disk, with drafted checks on a line that holds a time.
func written(t *testing.T) string {
	b := terminal.Bundle(t)
	task := b.Tasks[0]
	task.Name, task.Prompt, task.Input = "call", "Add the line: call at 2:30 PM", terminal.Enter("echo call at 2:30 PM >> "+terminal.List)
	task.End, task.Idle = b.Seed.(memfs.Files).With(memfs.Files{terminal.List: []byte("buy milk\ncall at 2:30 PM\n")}), b.Seed
	task.Plain, task.Drafted, task.Settle.LagMS = b.Seed, true, 100
	testenv.Must(0, errors.Join(export.Draft(t.Context(), b, task), export.Prove(t.Context(), b, task, true)))
	dir := filepath.Join(t.TempDir(), "bundle")
	testenv.Must(b.Write(t.Context(), dir))
	return dir
}

func varied(ctx context.Context, dir, table string, options Options) (*Report, error) {
	editor := testenv.Must(suite.Open(dir, suite.Options{}))
	defer editor.Close()
	template := testenv.Must(variant.Of(ctx, editor.Bundle, editor.Bundle.Tasks[0]))
	if options.Computers = 2; table != "" {
		options.Rows = testenv.Must(template.ReadTable([]byte(table)))
	}
	return Run(ctx, editor, template, options)
}

func TestVariantsAreProvenResumedAndCorrectedWithTheirParent(t *testing.T) {
	t.Parallel()
	dir := written(t)
	interrupted, interrupt := context.WithCancel(t.Context())
	if _, err := varied(interrupted, dir, "", Options{Count: 3, Progress: func(string) { interrupt() }}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run gives %v", err)
	}
	if report := testenv.Must(varied(t.Context(), dir, "", Options{Count: 3})); report.Earlier != 1 || len(report.Kept) != 2 || len(report.Dropped) != 0 {
		t.Fatalf("the second run gives %+v", report)
	}

	b := testenv.Must(bundle.Open(dir))
	for _, task := range b.Tasks[1:] {
		w := testenv.Must(runs.Of(b, task).Witness())
		end := string(testenv.Must(fs.ReadFile(task.End, terminal.List)))
		if time := task.Variant.Values["time"]; !strings.HasSuffix(task.Prompt, time) || !strings.HasSuffix(end, time+"\n") || task.Audit == nil ||
			w.Verdict != runs.Held || w.Task.Stale(task.Hash()) || w.Steps[0].Screenshot == "" || task.Idle == nil {
			t.Errorf("%s is %q, ends with %q, and has the witness %+v", task.Name, task.Prompt, end, w)
		}
	}

	editor := testenv.Must(suite.Open(dir, suite.Options{}))
	defer editor.Close()
	edited := editor.Bundle.Tasks[0].Task
	edited.Prompt += ", please."
	edited.Checks = append(edited.Checks, check.Check{ID: "once", Kind: "lines_present", File: terminal.List, Lines: []string{"call at 2:30 PM"}})
	testenv.Must(editor.Update(t.Context(), edited))
	last := editor.Bundle.Tasks[3]
	if want := "call at " + last.Variant.Values["time"]; last.Checks[len(last.Checks)-1].Lines[0] != want || !strings.HasSuffix(last.Prompt, want+", please.") {
		t.Errorf("after its parent's update a variant is %+v, with %q", last.Task, last.Warnings)
	}
}

func TestAReplayThatGoesAstrayIsDropped(t *testing.T) {
	t.Parallel()
	dir := written(t)
	editor := testenv.Must(suite.Open(dir, suite.Options{}))
	// This input does the task only for a time in the afternoon.
	editor.Bundle.Tasks[0].Input = terminal.Enter("echo call at 2:30 PM | tr A P >> " + terminal.List)
	testenv.Must(0, errors.Join(editor.Save(t.Context()), editor.Close()))

	report := testenv.Must(varied(t.Context(), dir, "time\n9:15 AM\n4:15 PM\n4:15 PM\n", Options{}))
	if len(report.Kept) != 1 || len(report.Dropped) != 2 || !strings.Contains(report.Dropped[0].Reason, "9:15 PM") || !strings.Contains(report.Dropped[1].Reason, "line 4 repeats") {
		t.Errorf("the report is %+v", report)
	}
	if left := testenv.Must(os.ReadDir(filepath.Join(dir, "runs"))); len(left) != 1 {
		t.Errorf("runs/ holds %v", left)
	}
}

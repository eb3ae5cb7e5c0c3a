package measure

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rea/computer/internal/terminal"
	"rea/export/runs"
	"rea/internal/testkit/testenv"
)

var throughAgentenv = Options{Agent: "double", Model: "none", Runs: 2, Parallel: 1, Retries: 1, Limit: time.Minute}

// useDouble puts the test double of agent-env on the PATH, and returns the file that lists its calls.
func useDouble(t *testing.T, outcomes ...string) string {
	dir := t.TempDir()
	t.Setenv("DOUBLE", dir)
	t.Setenv("PATH", testenv.Path("computer", "measure", "testdata", "double")+":"+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(dir, "outcomes"), []byte(strings.Join(outcomes, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "calls")
}

func TestRunsThroughADoubleOfAgentenv(t *testing.T) {
	calls := useDouble(t, "passed (check: 1)", `failed at step 'env': RuntimeError: two\nlines`, "scored below 1 (check: 0)")
	b := terminal.Bundle(t)
	results := measured(t, b, throughAgentenv)
	if got := outcomes(results); got != "passed error failed" || results.Counted != 2 || results.Computer.Kind != runs.Agentenv {
		t.Fatalf("the outcomes are %s: %+v", got, results)
	}
	passed, broken, failed := results.Runs[0], results.Runs[1], results.Runs[2]
	if passed.Files == "" || len(passed.Checks) != 2 || *passed.Turns != 9 || *passed.CostUSD != 0.5 {
		t.Errorf("the run that kept its files is %+v", passed)
	}
	if !strings.Contains(broken.Reason, "RuntimeError: two") || failed.Checks[0].Description != "not there" {
		t.Errorf("the others are %+v and %+v", broken, failed)
	}
	frames := exec.Command("ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries", "stream=nb_frames", runs.Of(b, b.Tasks[0]).Path(passed.Video))
	if got := testenv.Must(frames.Output()); string(got) != "20\n" {
		t.Errorf("the two segments make %s frames", got)
	}
	called := string(testenv.Must(os.ReadFile(calls)))
	for _, want := range []string{"run " + b.Dir + " --task call-ana --agent double --model none\n", "--id @local/my bundle/i-1__recording-agent "} {
		if !strings.Contains(called, want) {
			t.Errorf("want %q among the calls:\n%s", want, called)
		}
	}
}

func TestAnAgentOutOfTimeInADoubleOfAgentenvCounts(t *testing.T) {
	useDouble(t, "failed at step 'task': TimeoutError: no answer in 600s", "passed (check: 1)")
	results := measured(t, terminal.Bundle(t), throughAgentenv)
	if outcomes(results) != "failed passed" || results.Runs[0].Ending != runs.TimedOut || *results.SolveRate != 0.5 {
		t.Errorf("the results are %+v", results)
	}
}

func TestARefusalByADoubleOfAgentenvIsNotRetried(t *testing.T) {
	calls := useDouble(t)
	b := terminal.Bundle(t)
	_, err := Run(t.Context(), b, b.Tasks[0], throughAgentenv)
	if called := testenv.Must(os.ReadFile(calls)); err == nil || !strings.Contains(err.Error(), "Docker isn't running") || strings.Count(string(called), "\n") != 1 {
		t.Errorf("got %v after the calls:\n%s", err, called)
	}
}

package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

// agent is the scripted agent's program; right and wrong are scripts for it.
var agent, right, wrong string

func TestMain(m *testing.M) {
	dir := testenv.Must(os.MkdirTemp("", "rea-measure-"))
	defer os.RemoveAll(dir)
	agent, right, wrong = filepath.Join(dir, "agent"), filepath.Join(dir, "right"), filepath.Join(dir, "wrong")
	output, err := exec.Command("go", "build", "-o", agent, "rea/computer/internal/scriptedagent").CombinedOutput()
	if err := errors.Join(err,
		os.WriteFile(right, action.Format(terminal.Enter(terminal.Solution)), 0o644),
		os.WriteFile(wrong, action.Format(terminal.Enter("echo call Ana > "+terminal.List)), 0o644),
	); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

func scripted(count int, parts ...string) Options {
	return Options{Command: agent + " " + strings.Join(parts, " "), Scripted: true, Runs: count, Parallel: count, Retries: 1, Limit: 5 * time.Minute}
}

func measured(t *testing.T, b *bundle.Bundle, options Options) *runs.Results {
	t.Helper()
	if _, err := Run(t.Context(), b, b.Tasks[0], options); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(runs.Of(b, b.Tasks[0]).Results())
}

func outcomes(results *runs.Results) string {
	var list []string
	for _, run := range results.Runs {
		list = append(list, run.Outcome)
	}
	return strings.Join(list, " ")
}

func TestRightWrongIdleAndCrashingAgents(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	folder := runs.Of(b, b.Tasks[0])
	results := measured(t, b, scripted(3, right, "crash", wrong, "idle"))
	if got := outcomes(results); got != "passed crashed failed failed" {
		t.Fatalf("the outcomes are %s: %+v", got, results.Runs)
	}
	if results.Counted != 3 || *results.SolveRate != 0.3333 || results.Interval != [2]float64{0.0615, 0.7923} || !results.Agent.Scripted {
		t.Errorf("the results are %+v", results)
	}
	first := results.Runs[0]
	if first.Steps[len(first.Steps)-1].Action != "key Enter" || *first.Turns != 2 || first.CostUSD != nil || len(first.Checks) != 2 {
		t.Errorf("the first run is %+v", first)
	}
	if log := testenv.Must(folder.ReadFile(first.Log)); !strings.Contains(string(log), b.Tasks[0].Prompt) {
		t.Errorf("the agent printed %q", log)
	}
	for i, want := range []string{"buy milk\ncall Ana\n", "buy milk\n", "call Ana\n", "buy milk\n"} {
		run := results.Runs[i]
		kept := testenv.Must(fs.ReadFile(testenv.Must(folder.EndFiles(run)), terminal.List))
		if string(kept) != want || len(testenv.Must(folder.ReadFile(run.Video))) == 0 {
			t.Errorf("run %d kept %q", run.Number, kept)
		}
	}

	// Without the guard, the run that replaced the list is right too. No run is made again.
	b.Tasks[0].Checks = b.Tasks[0].Checks[:1]
	if got := outcomes(measured(t, b, scripted(3, right, "crash", wrong, "idle"))); got != "passed crashed passed failed" {
		t.Errorf("by the changed checks the outcomes are %s", got)
	}
}

func TestAnAgentThatEndsBadlyIsGradedAndCounted(t *testing.T) {
	t.Parallel()
	const flood = `mkdir -p notes/$(printf 'a/%.0s' $(seq 300)); for n in 1 2 3; do truncate -s 400M notes/$n; done; touch 'notes/a\b'`
	flooding := filepath.Join(t.TempDir(), "flood")
	testenv.Must(0, os.WriteFile(flooding, action.Format(terminal.Enter(flood)), 0o644))
	for _, c := range []struct {
		command string
		limit   time.Duration
		want    string
	}{
		{agent + " hang", 500 * time.Millisecond, "failed timed_out"},
		{agent + " " + right + "; exit 1", time.Hour, "passed crashed"},
		{agent + " idle; exit 1", time.Hour, "failed crashed"},
		{agent + " " + flooding, time.Hour, "failed "},
	} {
		b := terminal.Bundle(t)
		results := measured(t, b, Options{Command: c.command, Runs: 1, Parallel: 1, Retries: 1, Limit: c.limit})
		if got := outcomes(results) + " " + results.Runs[0].Ending; got != c.want || results.Counted != 1 {
			t.Errorf("%s gave %q, want %q: %+v", c.command, got, c.want, results.Runs)
		}
		testenv.Must(runs.Of(b, b.Tasks[0]).Regrade(t.Context(), b.Grading(b.Tasks[0])))
	}
}

func TestAnAgentThatNeverStartsIsTriedABoundedNumberOfTimes(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	results, err := Run(t.Context(), b, b.Tasks[0], scripted(1, "crash"))
	if err == nil || !strings.Contains(err.Error(), "only 0 of 1 runs finished") || outcomes(results) != "crashed crashed" || results.SolveRate != nil {
		t.Errorf("got %v, and %+v", err, results)
	}
}

func TestABrokenComputersRunIsNotCountedButADeadApplicationsIs(t *testing.T) {
	terminal.LeavesNothing(t)
	var scripts []string
	programs := []string{"Xvfb", "dbus-daemon", "xterm"}
	for _, program := range programs {
		scripts = append(scripts, filepath.Join(filepath.Dir(agent), program))
		testenv.Must(0, os.WriteFile(scripts[len(scripts)-1], action.Format(terminal.Kill(program)), 0o644))
	}
	b, options := terminal.Bundle(t), scripted(3, scripts...)
	options.Retries = 0
	results, err := Run(t.Context(), b, b.Tasks[0], options)
	if err == nil || !strings.Contains(err.Error(), "only 1 of 3 runs finished") {
		t.Fatalf("got %v", err)
	}
	if got := outcomes(results); got != "error error failed" {
		t.Fatalf("the outcomes are %s: %+v", got, results.Runs)
	}
	for i, program := range programs {
		if want := cmp.Or(terminal.Breakdowns[program], "xterm exited with status 137"); !strings.HasPrefix(results.Runs[i].Reason, want) {
			t.Errorf("without %s the reason is %q", program, results.Runs[i].Reason)
		}
	}
}

func TestAnInterruptedMeasurementGoesOn(t *testing.T) {
	t.Parallel()
	b, options := terminal.Bundle(t), scripted(2, "idle")
	b.Tasks[0].Settle.HoldMS = 0
	ctx, interrupt := context.WithCancel(t.Context())
	first := options
	first.Parallel, first.Finished = 1, func(runs.Run) { interrupt() }
	before, err := Run(ctx, b, b.Tasks[0], first)
	if !errors.Is(err, context.Canceled) || len(before.Runs) != 1 {
		t.Fatalf("got %v, and %+v", err, before)
	}
	if after := measured(t, b, options); len(after.Runs) != 2 || !after.Runs[0].StartedAt.Equal(before.Runs[0].StartedAt) {
		t.Errorf("the runs are then %+v", after.Runs)
	}

	// This agent finishes only if it is kept from the files, and is not mixed with the other.
	other := scripted(1)
	other.Command = testenv.Venv(t, "python") + ` -c 'import http.client, os
c = http.client.HTTPConnection(os.environ["REA_MCP_URL"].split("/")[2])
c.request("POST", "/svc/notes/agentenv", "{}")
assert c.getresponse().status == 404'`
	if got := measured(t, b, other); outcomes(got) != "failed" {
		t.Errorf("another agent's runs are %+v", got.Runs)
	}
	testenv.Must(runs.Of(b, b.Tasks[0]).ReadFile("earlier-1/results.json"))
}

func TestNothingOutlivesAnAgent(t *testing.T) {
	t.Parallel()
	end := testenv.Must(runProcess(t.Context(), []string{"sh", "-c", `(trap '' TERM; exec sleep 600) & echo $!`}, nil, time.Hour, 10*time.Millisecond))
	if end.failure != nil || end.timedOut {
		t.Errorf("the agent ended with %+v", end)
	}
	command := "/proc/" + strings.TrimSpace(string(end.stdout)) + "/cmdline"
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if line, _ := os.ReadFile(command); len(line) == 0 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("the agent's child is still running")
		}
	}
}

func TestTheAgentGetsNoToken(t *testing.T) {
	t.Setenv("AGENTENV_CONTROL_TOKEN", "sesame")
	if env := agentEnvironment("p", "u", 1); slices.ContainsFunc(env, func(pair string) bool { return strings.Contains(pair, "sesame") }) {
		t.Error("the token is in the agent's environment")
	}
}

func TestReportedTurnsAndCost(t *testing.T) {
	for stdout, want := range map[string]string{
		"working\n{\"turns\": 1}\n{\"turns\": 4, \"cost_usd\": 0.5}\ndone\n": "4 0.5",
		"{\n  \"num_turns\": 7,\n  \"total_cost_usd\": 0.25\n}\n":            "7 0.25",
		`[{"type": "system"}, {"type": "result", "num_turns": 2}]`:           "2 -",
		"{\"turns\": \"many\"}\n{}\n":                                        "- -",
	} {
		if turns, cost := reported([]byte(stdout)); shown(turns)+" "+shown(cost) != want {
			t.Errorf("%q gave %s and %s, want %s", stdout, shown(turns), shown(cost), want)
		}
	}
}

func shown[T any](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}

package main

import (
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"rea/computer/measure"
	"rea/export/runs"
	"rea/internal/fault"
)

func measureVerb() *cli.Command {
	return &cli.Command{
		Name:      "measure",
		Usage:     "run an agent on a task several times, and count the passes",
		ArgsUsage: "BUNDLE",
		Description: `Each run has a fresh computer, and is recorded in the bundle's runs/TASK/. A run counts even if its
agent ran out of time or failed. Only one whose computer broke, or whose agent never started, is made
again. After an interruption, the same command goes on.

Example:
  rea measure bundle --agent-command 'python agent.py "$REA_MCP_URL" "$REA_PROMPT"' --runs 5 --parallel 2
  rea measure bundle --agent claude-code --model MODEL`,
		Flags: []cli.Flag{
			taskFlag(),
			&cli.StringFlag{Name: "agent-command", Usage: "run the shell line `CMD` against the local computer, with REA_PROMPT, REA_MCP_URL and REA_RUN set"},
			&cli.StringFlag{Name: "agent", Usage: "have agent-env run the agent `NAME`; with --agent-command, only its label"},
			&cli.StringFlag{Name: "model", Usage: "the agent's `MODEL`; with --agent-command, only its label"},
			&cli.BoolFlag{Name: "scripted", Usage: "label the agent as a fixed script, not a model", DisableDefaultText: true},
			&cli.IntFlag{Name: "runs", Aliases: []string{"k"}, Value: 3, Usage: "count `K` finished runs"},
			&cli.IntFlag{Name: "parallel", Value: 1, Usage: "run `N` at once"},
			&cli.StringFlag{Name: "timeout", Value: "10m", Usage: "the agent's `TIME` for one run, as 90s or 10m; a bare number is seconds"},
			&cli.IntFlag{Name: "retries", Value: 2, Usage: "make a run that does not count again up to `N` times"},
			&cli.BoolFlag{Name: "fresh", Usage: "set the runs so far aside, and start over", DisableDefaultText: true},
			memoryFlag(), diskFlag(),
		},
		Action: runMeasure,
	}
}

func runMeasure(c *cli.Context) error {
	b, task, err := openTask(c)
	if err != nil {
		return err
	}
	limit, err := parseLimit(c.String("timeout"))
	if err != nil {
		return err
	}
	progress := newProgress(c, "measure")
	defer progress.done()
	bounds, err := bootOptions(c, progress.warn)
	if err != nil {
		return err
	}
	results, err := measure.Run(c.Context, b, task, measure.Options{
		Command: c.String("agent-command"), Agent: c.String("agent"), Model: c.String("model"), Scripted: c.Bool("scripted"),
		Runs: c.Int("runs"), Parallel: c.Int("parallel"), Retries: c.Int("retries"), Limit: limit, Fresh: c.Bool("fresh"),
		Memory: bounds.Memory, Disk: bounds.Disk, Progress: progress.say, Warn: progress.warn,
		Finished: func(run runs.Run) {
			event := map[string]any{"kind": "run", "number": run.Number, "outcome": run.Outcome}
			progress.event(fmt.Sprintf("run %d: %s (%s)", run.Number, run.Outcome, runDetail(run)), event)
		},
	})
	if err != nil {
		return err
	}
	return emit(c, results, func(w io.Writer) {
		printResults(w, results)
		fmt.Fprintln(w, "Results:", runs.Of(b, task).Path("results.json"))
	})
}

func parseLimit(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil {
		return 0, fault.Invalid("%q is not a length of time", text).At("--timeout").WithHint("write it as 90s or 10m")
	}
	return limit, nil
}

func runDetail(run runs.Run) string {
	switch {
	case run.Stale:
		return "not counted: it was graded by earlier checks"
	case !run.Counts():
		return "not counted: " + run.Reason
	case run.Ending == runs.TimedOut:
		return checksPassing(run.Grade) + "; the agent ran out of time"
	case run.Ending == runs.Crashed:
		return checksPassing(run.Grade) + "; the agent exited with an error"
	}
	return checksPassing(run.Grade)
}

func printResults(w io.Writer, results *runs.Results) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tOUTCOME\tSTEPS\tTIME\tTURNS\tCOST\tCHECKS")
	for _, run := range results.Runs {
		turns, cost := "-", "-"
		if run.Turns != nil {
			turns = strconv.Itoa(*run.Turns)
		}
		if run.CostUSD != nil {
			cost = fmt.Sprintf("$%.2f", *run.CostUSD)
		}
		fmt.Fprintf(table, "%d\t%s\t%d\t%.1f s\t%s\t%s\t%s\n",
			run.Number, run.Outcome, len(run.Steps), float64(run.DurationMS)/1000, turns, cost, runDetail(run))
	}
	_ = table.Flush()
	fmt.Fprintf(w, "\n%d of %d runs passed: a solve rate of %.0f%% (95%% interval %.0f%% to %.0f%%).\nAgent: %s, on %s.\n",
		results.Passed, results.Counted, 100**results.SolveRate, 100*results.Interval[0], 100*results.Interval[1],
		results.Agent, results.Computer)
}

package main

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"rea/computer/witness"
	"rea/export/runs"
	"rea/internal/fault"
)

func witnessVerb() *cli.Command {
	return &cli.Command{
		Name:      "witness",
		Usage:     "prove a task by replaying its demonstration in a fresh computer",
		ArgsUsage: "BUNDLE",
		Description: `The checks must fail, pass after the replay, and fail again after a reset. The record and the
video go to the bundle's runs/TASK/. Exits with 2 if the witness fails.

Example:
  rea witness bundle --task move-delivery
  rea witness bundle --script other-way.txt --url http://127.0.0.1:8765`,
		Flags: []cli.Flag{
			taskFlag(),
			&cli.StringFlag{Name: "script", Usage: "replay the hand-written actions in `FILE`, not the recorded ones", TakesFile: true},
			&cli.StringFlag{Name: "url", Usage: "use the running computer at `URL`, which is reset before and after"},
		},
		Action: runWitness,
	}
}

func runWitness(c *cli.Context) error {
	b, task, err := openTask(c)
	if err != nil {
		return err
	}
	progress := newProgress(c, "witness")
	defer progress.done()
	options := witness.Options{URL: c.String("url"), Progress: progress.step, Warn: progress.warn}
	if c.IsSet("script") {
		if options.Script, err = os.ReadFile(c.String("script")); err != nil {
			return fault.Invalid("cannot read the script: %w", err).At("--script")
		}
	}
	record, err := witness.Run(c.Context, b, task, options)
	if err != nil {
		return err
	}
	progress.done()
	if err := emit(c, record, func(w io.Writer) { printWitness(w, record, runs.Of(b, task)) }); err != nil || record.Verdict == runs.Held {
		return err
	}
	return errVerdictNo
}

func printWitness(w io.Writer, record *runs.Witness, folder runs.Folder) {
	fmt.Fprintf(w, "The witness of %s %s, on %s.\n", record.Task.Name, record.Verdict, record.Computer)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	when := map[string]string{
		runs.StageSeed:       "on the seed",
		runs.StageAfterEdit:  fmt.Sprintf("after step %d", len(record.Steps)),
		runs.StageAfterReset: "after a reset",
	}
	for _, stage := range record.Stages {
		fmt.Fprintf(table, "  %s\t%s\n", when[stage.Name], checksPassing(stage.Grade))
	}
	_ = table.Flush()
	if record.Verdict != runs.Held {
		fmt.Fprintf(w, "It failed at %s: %s\n", record.FailedStage, record.Reason)
	}
	for _, line := range record.Drift {
		fmt.Fprintln(w, " ", line)
	}
	if record.Screenshot != "" {
		fmt.Fprintln(w, "Screen:", folder.Path(record.Screenshot))
	}
	fmt.Fprintln(w, "Video: ", folder.Path(record.Video))
}

func checksPassing(grade runs.Grade) string {
	passing := 0
	for _, result := range grade.Checks {
		if result.Result {
			passing++
		}
	}
	return fmt.Sprintf("%d of %d checks pass", passing, len(grade.Checks))
}

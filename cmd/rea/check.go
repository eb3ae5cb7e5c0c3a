package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"rea/computer/suite"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

func checkVerb() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "audit and witness every task of some bundles, as after an upgrade",
		ArgsUsage: "BUNDLE...",
		Description: `Prints one table, then what broke and how. Each task's witness is written anew.
Exits with 2 if any task fails.

Example:
  rea check bundles/* --parallel 4 --junit report.xml`,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "parallel", Value: 1, Usage: "check `N` tasks at once"},
			&cli.StringFlag{Name: "junit", Usage: "also write the results to `FILE` as JUnit XML", TakesFile: true},
		},
		Action: runCheck,
	}
}

func runCheck(c *cli.Context) error {
	dirs, err := arguments(c)
	if err != nil {
		return err
	}
	junit := c.String("junit")
	if junit != "" {
		// Better to learn of a bad path now than after an hour's work.
		if err := os.MkdirAll(filepath.Dir(junit), 0o755); err != nil {
			return fault.Invalid("cannot write %s: %w", junit, err).At("--junit")
		}
	}
	progress := newProgress(c, "check")
	defer progress.done()
	progress.step("checking the tasks")
	report, err := suite.Run(c.Context, dirs, suite.Options{
		Parallel: c.Int("parallel"),
		Finished: func(task suite.Task, done, total int) {
			event := map[string]any{"kind": "task", "bundle": task.Bundle, "task": task.Name, "passed": task.Passed, "done": done, "total": total}
			progress.event(fmt.Sprintf("[%d/%d] %s %s: %s", done, total, task.Bundle, task.Name, okOrFail(task.Passed)), event)
		},
	})
	if err != nil {
		return err
	}
	progress.done()
	if junit != "" {
		if err := writeJUnit(report, junit); err != nil {
			return err
		}
	}
	if err := emit(c, report, func(w io.Writer) { printSuite(w, report) }); err != nil || report.Passed {
		return err
	}
	return errVerdictNo
}

func writeJUnit(report *suite.Report, name string) error {
	text, err := report.JUnit()
	if err != nil {
		return err
	}
	return atomicfs.WriteFile(name, text, 0o644)
}

func okOrFail(passed bool) string {
	if passed {
		return "ok"
	}
	return "FAIL"
}

// grouped puts a task's variants below it: one row for all that hold, and a row for each that does not.
func grouped(tasks []suite.Task) (rows []suite.Task) {
	type family struct{ bundle, parent string }
	var order []family
	members := map[family][]suite.Task{}
	for _, task := range tasks {
		f := family{task.Bundle, cmp.Or(task.Parent, task.Name)}
		if members[f] == nil {
			order = append(order, f)
		}
		members[f] = append(members[f], task)
	}
	for _, f := range order {
		sound, held := suite.Task{Bundle: f.bundle, Passed: true, Audit: suite.Part{Summary: suite.Clean}, Witness: suite.Part{Summary: suite.Held}}, 0
		for _, task := range members[f] {
			if task.Parent == "" || !task.Passed {
				rows = append(rows, task)
				continue
			}
			held++
			sound.Audit.DurationMS += task.Audit.DurationMS
			sound.Witness.DurationMS += task.Witness.DurationMS
		}
		if sound.Name = escape.Count(held, "variant") + " of " + f.parent; held > 0 {
			rows = append(rows, sound)
		}
	}
	return rows
}

func printSuite(w io.Writer, report *suite.Report) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RESULT\tBUNDLE\tTASK\tAUDIT\tWITNESS\tTIME")
	for _, task := range grouped(report.Tasks) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%.1f s\n", okOrFail(task.Passed), task.Bundle, task.Name,
			task.Audit.Summary, task.Witness.Summary, float64(task.Audit.DurationMS+task.Witness.DurationMS)/1000)
	}
	_ = table.Flush()
	warned := map[string]bool{}
	for _, task := range report.Tasks {
		for _, warning := range task.Warnings {
			if line := task.Bundle + ": " + warning; !warned[line] {
				warned[line] = true
				fmt.Fprintln(w, "\nwarning:", line)
			}
		}
		if !task.Passed {
			fmt.Fprintf(w, "\n%s %s:\n", task.Bundle, task.Name)
		}
		for _, line := range task.Problems() {
			fmt.Fprintln(w, " ", line)
		}
	}
	fmt.Fprintf(w, "\n%d of %d tasks hold.\n", len(report.Tasks)-report.Failed, len(report.Tasks))
}

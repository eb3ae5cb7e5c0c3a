package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/internal/host/doctor"
)

func doctorVerb() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "say what this machine lacks, and how to get it",
		Description: `Looks for each program that rea uses, then boots a sandbox. Exits 1 if a required part is missing.

Example:
  rea doctor`,
		Action: runDoctor,
	}
}

func runDoctor(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	report := doctor.Examine(c.Context)
	if err := c.Context.Err(); err != nil {
		return err
	}
	if report.Ready {
		return emit(c, report, func(w io.Writer) { printReport(w, report) })
	}
	if !wantsJSON(c) {
		printReport(os.Stdout, report)
	}
	return report.Err()
}

func printReport(w io.Writer, report doctor.Report) {
	for _, check := range report.Checks {
		status := "ok"
		switch {
		case !check.OK && check.Required:
			status = "MISSING"
		case !check.OK:
			status = "absent"
		}
		fmt.Fprintf(w, "%-8s %-14s %s\n", status, check.Name, check.Purpose)
		for line := range strings.Lines(strings.TrimSpace(check.Problem + "\n" + check.Fix)) {
			fmt.Fprintf(w, "%24s%s\n", "", strings.TrimRight(line, "\n"))
		}
	}
	if report.Ready {
		fmt.Fprintln(w, "\nThis machine is ready. `rea demo` shows the whole path.")
	}
}

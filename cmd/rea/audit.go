package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/export/audit"
	"rea/export/bundle"
	"rea/internal/escape"
	"rea/internal/files/atomicfs"
)

func auditVerb() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "try to fool a task's checks with wrong and equivalent end states",
		ArgsUsage: "BUNDLE",
		Description: `Makes real files from the seed and the end state, and grades each. Exits 0 if all are graded
rightly, 2 if a wrong state passes or a right one fails, and 1 if it can make no wrong state.

Example:
  rea audit bundle --task move-delivery --output misgraded
  rea verify bundle --task move-delivery --home misgraded/07-wrong-place`,
		Flags: []cli.Flag{
			taskFlag(),
			&cli.StringFlag{Name: "output", Usage: "write each misgraded state as a home under `DIR`", TakesFile: true},
			&cli.BoolFlag{Name: "all", Usage: "list, and write, the states that were graded rightly too", DisableDefaultText: true},
			runReadersFlag(),
		},
		Action: runAudit,
	}
}

type auditResult struct {
	Task  string `json:"task"`
	Clean bool   `json:"clean"`
	bundle.Audit
	// States holds the misgraded states or, with --all, every one.
	States []auditState `json:"states"`
}

type auditState struct {
	audit.Trial
	// Home is where the state was written, if it was.
	Home string `json:"home,omitempty"`
}

func runAudit(c *cli.Context) error {
	b, task, err := openTask(c)
	if err != nil {
		return err
	}
	if err := allowReaders(c, task); err != nil {
		return err
	}
	output := c.String("output")
	if output != "" {
		if err := atomicfs.Vacant(output); err != nil {
			return err
		}
	}
	report, err := audit.Run(c.Context, audit.InputOf(b, task, gradingOptions(c, b, task)))
	if err != nil {
		return fmt.Errorf("task %q: %w", task.Name, err)
	}
	result := newAuditResult(task.Name, report, c.Bool("all"), output)
	if output != "" && len(result.States) > 0 {
		if err := atomicfs.CreateDir(output, result.writeHomes); err != nil {
			return err
		}
	}
	if err := emit(c, result, result.print); err != nil {
		return err
	}
	if !result.Clean {
		return errVerdictNo
	}
	return nil
}

func newAuditResult(task string, report *audit.Report, all bool, output string) *auditResult {
	r := &auditResult{Task: task, Clean: len(report.Misgraded()) == 0, Audit: report.Counts(), States: []auditState{}}
	for i, trial := range report.Trials {
		state := auditState{Trial: trial}
		if output != "" {
			state.Home = filepath.Join(output, fmt.Sprintf("%02d-%s", i+1, strings.ReplaceAll(trial.Kind, " ", "-")))
		}
		if all || trial.Misgraded() {
			r.States = append(r.States, state)
		}
	}
	return r
}

func (r *auditResult) writeHomes(root *os.Root) error {
	for _, state := range r.States {
		home, err := state.State()
		if err != nil {
			return err
		}
		if err := root.Mkdir(filepath.Base(state.Home), 0o755); err != nil {
			return err
		}
		if err := atomicfs.WriteTree(root, filepath.Base(state.Home), home); err != nil {
			return err
		}
	}
	return nil
}

func (r *auditResult) print(w io.Writer) {
	for _, state := range r.States {
		state.print(w)
	}
	if len(r.States) > 0 {
		fmt.Fprintln(w)
	}
	if len(r.NotMade) > 0 {
		fmt.Fprintln(w, "Kinds not made:")
		for _, kind := range r.NotMade {
			fmt.Fprintf(w, "  %s\n", escape.Terminal(kind))
		}
		fmt.Fprintln(w)
	}
	for _, file := range r.Untried {
		fmt.Fprintf(w, "The audit cannot edit %s, so the checks on what it holds are not proven.\n\n", escape.Terminal(file))
	}
	outcome := "not clean"
	if r.Clean {
		outcome = "clean"
	}
	fmt.Fprintf(w, "%s: %s; %d of %s passed, and %d of %s failed\n",
		r.Task, outcome, r.WrongPassed, escape.Count(r.Wrong, "wrong state"), r.RightFailed, escape.Count(r.Right, "right state"))
}

func (s auditState) print(w io.Writer) {
	line := func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-13s %s\n", label, escape.Terminal(fmt.Sprintf(format, args...)))
	}
	checks := strings.Join(s.Checks, ", ")
	switch {
	case !s.Misgraded() && s.Right:
		line("ok, passes", "%s", s.Trial)
	case !s.Misgraded():
		line("ok, fails", "%s", s.Trial)
	case s.Right:
		line("RIGHT FAILS", "%s", s.Trial)
		line("", "Failed by %s. %s", checks, s.Advice)
	case s.Overpaid:
		line("WRONG EARNS", "%s", s.Trial)
		line("", "It scores %.2g: %s.", s.Score, s.Advice)
	case checks == "":
		line("WRONG PASSES", "%s", s.Trial)
		line("", "No check looks for this: %s.", s.Advice)
	default:
		line("WRONG PASSES", "%s", s.Trial)
		line("", "Missed by %s: %s.", checks, s.Advice)
	}
	if s.Home != "" {
		line("", "Written to %s", s.Home)
	}
}

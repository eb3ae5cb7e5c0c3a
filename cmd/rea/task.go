package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/escape"
)

func taskVerb() *cli.Command {
	return &cli.Command{
		Name:  "task",
		Usage: "list, add, correct, approve and remove a bundle's tasks, in place",
		Description: `An edit is all or nothing, and needs no capture but that of a task being added.
Example:
  rea task show bundle --task move-delivery > task.json
  rea task update bundle task.json`,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "show each task and how it stands", ArgsUsage: "BUNDLE", Action: runTaskList,
				Description: "Example:\n  rea task list bundle",
			},
			{
				Name: "show", Usage: "print a task as a file that update takes", ArgsUsage: "BUNDLE", Action: runTaskShow,
				Description: "Example:\n  rea task show bundle --task move-delivery > task.json",
				Flags:       []cli.Flag{taskFlag()},
			},
			taskApproveVerb(), taskFlagVerb(),
			taskAddVerb(), taskUpdateVerb(), taskRedraftVerb(), taskRemoveVerb(), taskTeachVerb("accept", true), taskTeachVerb("reject", false),
			{
				Name: "schema", Usage: "print the JSON Schema of a task file, for an editor", Action: runTaskSchema,
				Description: `Name it in a task file as "$schema": "task.schema.json", and the editor completes and checks the rest.
Example:
  rea task schema > task.schema.json`,
			},
		},
	}
}

// A taskStatus is how one task of a bundle stands.
type taskStatus struct {
	Name     string        `json:"name"`
	Prompt   string        `json:"prompt"`
	Checks   int           `json:"checks"`
	Drafted  bool          `json:"drafted"`
	Accepted int           `json:"accepted"`
	Rejected int           `json:"rejected"`
	Audit    *bundle.Audit `json:"audit"`
	// Variant is null for a task that was demonstrated.
	Variant *bundle.Variant `json:"variant"`
	// Witness is held, failed, stale or none.
	Witness  string   `json:"witness"`
	Runs     int      `json:"runs"`
	Passes   int      `json:"passes"`
	Warnings []string `json:"warnings"`
	// Approval's verdict is approved, flagged, stale or none.
	Approval runs.Standing `json:"approval"`
}

func statusOf(b *bundle.Bundle, task *bundle.Task) (taskStatus, error) {
	status := taskStatus{
		Name: task.Name, Prompt: task.Prompt, Checks: task.CheckCount(), Drafted: task.Drafted, Variant: task.Variant, Witness: "none",
		Accepted: len(task.Right), Rejected: len(task.Wrong), Audit: task.Audit, Warnings: append([]string{}, task.Warnings...),
	}
	var err error
	if status.Approval, err = runs.Of(b, task).Standing(); err != nil {
		return status, err
	}
	witness, err := runs.Of(b, task).Witness()
	switch {
	case err != nil:
		return status, err
	case witness != nil && witness.Task.Stale(task.Hash()):
		status.Witness = "stale"
	case witness != nil:
		status.Witness = witness.Verdict
	}
	results, err := runs.Of(b, task).Results()
	if results != nil {
		for _, run := range results.Runs {
			if run.Counts() {
				status.Runs++
			}
			if run.Counts() && run.Outcome == runs.Passed {
				status.Passes++
			}
		}
	}
	return status, err
}

func runTaskList(c *cli.Context) error {
	b, err := openBundle(c)
	if err != nil {
		return err
	}
	statuses := make([]taskStatus, len(b.Tasks))
	for i, task := range b.Tasks {
		if statuses[i], err = statusOf(b, task); err != nil {
			return err
		}
	}
	return emit(c, map[string]any{"tasks": statuses}, func(w io.Writer) { printStatuses(w, statuses...) })
}

func printStatuses(w io.Writer, statuses ...taskStatus) {
	const longestPrompt = 60
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TASK\tCHECKS\tEXAMPLES\tAUDIT\tWITNESS\tRUNS\tREVIEW\tPROMPT")
	for _, s := range statuses {
		source, audit, prompt := "by hand", "none", []rune(escape.Line(s.Prompt))
		if s.Drafted {
			source = "drafted"
		}
		if a := s.Audit; a != nil {
			audit = fmt.Sprintf("%d/%d", a.Wrong+a.Right-a.WrongPassed-a.RightFailed, a.Wrong+a.Right)
		}
		if len(prompt) > longestPrompt {
			prompt = append(prompt[:longestPrompt-1], '…')
		}
		fmt.Fprintf(table, "%s\t%d %s\t%d right, %d wrong\t%s\t%s\t%d/%d\t%s\t%s\n",
			s.Name, s.Checks, source, s.Accepted, s.Rejected, audit, escape.Terminal(s.Witness), s.Passes, s.Runs, s.Approval.Verdict, escape.Terminal(string(prompt)))
	}
	_ = table.Flush()
}

func runTaskShow(c *cli.Context) error {
	_, task, err := openTask(c)
	if err != nil {
		return err
	}
	if wantsJSON(c) {
		return emit(c, task.Task, nil)
	}
	file, err := task.Format()
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(file)
	return err
}

func runTaskSchema(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	return emit(c, json.RawMessage(check.Schema), func(w io.Writer) { fmt.Fprint(w, check.Schema) })
}

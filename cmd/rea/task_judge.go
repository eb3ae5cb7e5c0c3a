package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"rea/export/runs"
)

func taskApproveVerb() *cli.Command {
	return &cli.Command{
		Name: "approve", Usage: "record that a person has read a task, with its variants, and found it right", ArgsUsage: "BUNDLE",
		Description: `The verdict goes stale when the task changes. "rea review --serve" records the same from a browser.
Example:
  rea task approve bundle --task move-delivery`,
		Flags:  []cli.Flag{taskFlag(), &cli.StringFlag{Name: "note", Usage: "a `TEXT` to keep with the verdict"}},
		Action: func(c *cli.Context) error { return judgeTask(c, runs.Approved) },
	}
}

func taskFlagVerb() *cli.Command {
	return &cli.Command{
		Name: "flag", Usage: "record that something is wrong with a task", ArgsUsage: "BUNDLE",
		Description: `Example:
  rea task flag bundle --task move-delivery --note "The prompt names no year."`,
		Flags:  []cli.Flag{taskFlag(), &cli.StringFlag{Name: "note", Usage: "the `TEXT` that says what is wrong"}},
		Action: func(c *cli.Context) error { return judgeTask(c, runs.Flagged) },
	}
}

func judgeTask(c *cli.Context, verdict string) error {
	b, task, err := openTask(c)
	if err != nil {
		return err
	}
	if err := runs.Of(b, task).Judge(verdict, c.String("note")); err != nil {
		return err
	}
	status, err := statusOf(b, task)
	if err != nil {
		return err
	}
	done := fmt.Sprintf("%s is %s.", task.Name, verdict)
	if status.Approval.Verdict != verdict {
		done = fmt.Sprintf("%s stays flagged, since its parent %s is.", task.Name, task.Family())
	}
	return emit(c, map[string]any{"done": done, "task": status}, func(w io.Writer) { fmt.Fprintln(w, done) })
}

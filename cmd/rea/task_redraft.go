package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"rea/computer/rehearsal"
	"rea/export/bundle"
	"rea/export/suite"
	"rea/internal/escape"
	"rea/internal/fault"
)

func taskRedraftVerb() *cli.Command {
	return &cli.Command{
		Name: "redraft", Usage: "draft checks again from the states that the bundle holds, as after an upgrade", ArgsUsage: "BUNDLE",
		Description: `Without --task, it takes every drafted task. Where one lacks a plain save, the application is run to make it.
Example:
  rea task redraft bundle`,
		Flags: editFlags(&cli.StringFlag{Name: "task", Usage: "draft only the task of this `NAME`"}, derivedFlag()),
		Action: func(c *cli.Context) error {
			return editTasks(c, func(e *suite.Editor, _ []string, p *progress) (*bundle.Task, string, error) {
				tasks, err := tasksToRedraft(c, e.Bundle)
				if err != nil {
					return nil, "", err
				}
				for _, task := range tasks {
					p.step("Drafting the checks of " + task.Name)
					addDerived(c, task)
					if err := e.Redraft(c.Context, task, rehearsal.Computer{}); err != nil {
						return nil, "", err
					}
				}
				if len(tasks) > 1 {
					return nil, "Drafted " + escape.Count(len(tasks), "task") + " again.", nil
				}
				return tasks[0], "Drafted " + tasks[0].Name + " again.", nil
			})
		},
	}
}

func tasksToRedraft(c *cli.Context, b *bundle.Bundle) ([]*bundle.Task, error) {
	if c.IsSet("task") {
		task, err := b.Task(c.String("task"))
		return []*bundle.Task{task}, err
	}
	tasks := slices.DeleteFunc(slices.Clone(b.Tasks), func(task *bundle.Task) bool { return !task.Drafted || task.Variant != nil })
	if len(tasks) == 0 {
		return nil, fault.Invalid("the bundle has no task with drafted checks").
			WithHint("correct hand-written ones with `rea task show` and `rea task update`")
	}
	return tasks, nil
}

func addDerived(c *cli.Context, task *bundle.Task) {
	task.Derived = slices.Compact(slices.Sorted(slices.Values(append(task.Derived, c.StringSlice("derived")...))))
}

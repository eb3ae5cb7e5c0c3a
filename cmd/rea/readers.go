package main

import (
	"github.com/urfave/cli/v2"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
)

// runReadersFlag allows a verb to run the programs that a task names as its readers.
func runReadersFlag() cli.Flag {
	return &cli.BoolFlag{Name: "run-readers", Usage: "run the task's reader programs, in the sandbox", DisableDefaultText: true}
}

// gradingOptions are the bundle's for a task, with what the command line allows.
func gradingOptions(c *cli.Context, b *bundle.Bundle, task *bundle.Task) check.Options {
	options := b.Grading(task)
	options.RunReaders = c.Bool("run-readers")
	return options
}

// allowReaders refuses to grade a task that has readers, unless the user lets them run.
func allowReaders(c *cli.Context, task *bundle.Task) error {
	if task.Readers == nil || c.Bool("run-readers") {
		return nil
	}
	return fault.Failed("cannot grade task %q without running its readers, which are programs", task.Name).
		WithHint("read them with `rea task show`, then add --run-readers; they run in the sandbox")
}

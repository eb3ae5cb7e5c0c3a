package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/suite"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/redact"
)

func editFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		&cli.BoolFlag{Name: "strict", Usage: "refuse hand-written checks that the audit can fool", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "allow-secret", Usage: "go on despite the finding with this `ID`"},
		allowUnreadFlag(), runReadersFlag())
}

// An edit changes a bundle in memory, given the verb's arguments. It returns
// the task to show, if one is left, and a line that says what it did.
type edit func(e *suite.Editor, args []string, p *progress) (task *bundle.Task, done string, err error)

// editTasks opens the bundle that is a verb's first argument, edits it and saves it.
func editTasks(c *cli.Context, change edit) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	progress := newProgress(c, "task")
	defer progress.done()
	editor, err := openEditor(c, args[0])
	if err != nil {
		return err
	}
	defer editor.Close()
	task, done, err := change(editor, args, progress)
	if err != nil {
		return err
	}
	here, _ := os.Getwd()
	if err := editor.Save(c.Context); err != nil {
		return err
	}
	if memfs.Under(here, editor.Bundle.Dir) {
		progress.warn("the bundle's folder was replaced; `cd \"$PWD\"` enters the new one")
	}
	return printEdit(c, progress, editor.Bundle, task, done)
}

func openEditor(c *cli.Context, dir string) (*suite.Editor, error) {
	secrets, err := redact.LoadSecrets()
	if err != nil {
		return nil, err
	}
	return suite.Open(dir, suite.Options{
		RunReaders: c.Bool("run-readers"), Strict: c.Bool("strict"),
		AllowSecrets: c.StringSlice("allow-secret"), AllowUnread: c.StringSlice("allow-unread"), BuildSecrets: secrets,
	})
}

func printEdit(c *cli.Context, progress *progress, b *bundle.Bundle, task *bundle.Task, done string) error {
	result := struct {
		Done string      `json:"done"`
		Task *taskStatus `json:"task"`
	}{Done: done}
	if task != nil {
		status, err := statusOf(b, task)
		if err != nil {
			return err
		}
		for _, warning := range status.Warnings {
			progress.warn(warning)
		}
		result.Task = &status
	}
	progress.done()
	return emit(c, result, func(w io.Writer) {
		if fmt.Fprintln(w, done); task == nil {
			return
		}
		if printStatuses(w, *result.Task); slices.Contains([]string{"none", "stale"}, result.Task.Witness) {
			fmt.Fprintf(w, "Next: rea witness %s --task %s\n", escape.Shell(c.Args().First()), task.Name)
		}
	})
}

func taskAddVerb() *cli.Command {
	return &cli.Command{
		Name: "add", Usage: "add the task that a capture from the bundle's seed demonstrates", ArgsUsage: "BUNDLE CAPTURE",
		Description: `Example:
  rea capture --from bundle --output cap2
  rea task add bundle cap2 --prompt "Make the title bold and save." --task-name bold-title`,
		Flags: editFlags(
			&cli.StringFlag{Name: "prompt", Usage: "the task's `TEXT`; its checks are drafted"},
			&cli.StringFlag{Name: "task-name", Usage: "the drafted task's `NAME`", DefaultText: export.DefaultTaskName},
			&cli.StringSliceFlag{Name: "task", Usage: "take the task from this `FILE` instead"},
			answerFlag(), infeasibleFlag(), derivedFlag(),
			&cli.StringFlag{Name: "end-checkpoint", Usage: "the `CHECKPOINT` where the task ends", DefaultText: "end, or the last"},
			&cli.StringSliceFlag{Name: "redact", Usage: "respell a value in the task and its witness: `OLD=NEW`"},
			&cli.BoolFlag{Name: "no-screenshots", Usage: "leave out the screenshots", DisableDefaultText: true}),
		Action: func(c *cli.Context) error {
			return editTasks(c, func(e *suite.Editor, args []string, p *progress) (*bundle.Task, string, error) {
				options, err := taskOptions(c)
				if err != nil {
					return nil, "", err
				}
				if len(options.Tasks) != 1 {
					return nil, "", fault.Invalid("give exactly one of --prompt and --task").At("--prompt").WithHint("%s", seeHelp(c))
				}
				capture, err := evidence.Open(args[1])
				if err != nil {
					return nil, "", err
				}
				options.Progress = p.step
				task, err := export.Join(c.Context, e.Bundle, capture, options)
				return task, "Added " + options.Tasks[0].Name + ".", err
			})
		},
	}
}

func taskUpdateVerb() *cli.Command {
	return &cli.Command{
		Name: "update", Usage: "replace a task's prompt and checks with those of a file", ArgsUsage: "BUNDLE FILE",
		Description: `The file names the task. It is proven and audited, and earlier runs are graded again.
Example:
  rea task update bundle task.json`,
		Flags: editFlags(),
		Action: func(c *cli.Context) error {
			return editTasks(c, func(e *suite.Editor, args []string, p *progress) (*bundle.Task, string, error) {
				edited, err := parseFile(args[1], check.Parse)
				if err != nil {
					return nil, "", err
				}
				p.step("Proving and auditing " + edited.Name)
				task, err := e.Update(c.Context, edited)
				return task, "Updated " + edited.Name + ".", err
			})
		},
	}
}

func taskRemoveVerb() *cli.Command {
	return &cli.Command{
		Name: "remove", Usage: "remove a task, with its witness and its runs", ArgsUsage: "BUNDLE",
		Description: "Example:\n  rea task remove bundle --task bold-title",
		Flags:       []cli.Flag{taskFlag(), runReadersFlag()},
		Action: func(c *cli.Context) error {
			return editTasks(c, func(e *suite.Editor, _ []string, _ *progress) (*bundle.Task, string, error) {
				task, err := e.Bundle.Task(c.String("task"))
				if err != nil {
					return nil, "", err
				}
				e.Remove(task)
				return nil, "Removed " + task.Name + ".", nil
			})
		},
	}
}

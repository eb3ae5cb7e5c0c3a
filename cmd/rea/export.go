package main

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/computer/rehearsal"
	"rea/evidence"
	"rea/export"
	"rea/export/check"
	"rea/internal/fault"
	"rea/redact"
)

func exportVerb() *cli.Command {
	return &cli.Command{
		Name:      "export-desktop-application",
		Aliases:   []string{"export"},
		Usage:     "write a bundle from a capture, and prove its tasks",
		ArgsUsage: "CAPTURE DIR",
		Description: `A task is kept only if it fails on the seed and passes at its end. A refusal leaves no bundle.

Example:
  rea export cap bundle --prompt "Move the meeting to 2:30 PM and save." --task-name move-meeting
  rea export cap bundle --prompt "How many orders are late?" --answer 3
  rea export cap bundle --task first.json --task second.json --task-end first=halfway
  rea export cap task --task first.json --target harbor`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "prompt", Usage: "add a task with this `TEXT` and drafted checks"},
			&cli.StringFlag{Name: "task-name", Usage: "the drafted task's `NAME`", DefaultText: export.DefaultTaskName},
			&cli.StringSliceFlag{Name: "task", Usage: "add the task in this `FILE`; `rea task schema` describes it"},
			answerFlag(), infeasibleFlag(), derivedFlag(),
			&cli.StringSliceFlag{Name: "task-end", Usage: "end one task elsewhere: `NAME=CHECKPOINT`"},
			&cli.StringFlag{Name: "name", Usage: "the environment's `NAME`", DefaultText: "the application's"},
			&cli.StringSliceFlag{Name: "extra-package", Usage: "also install this `PACKAGE`"},
			&cli.BoolFlag{Name: "partial-credit", Usage: "reward the share of goals met", DisableDefaultText: true},
			&cli.BoolFlag{Name: "strict", Usage: "refuse hand-written checks that the audit can fool", DisableDefaultText: true},
			&cli.BoolFlag{Name: "synthetic-seed", Usage: "label the seed as made up", DisableDefaultText: true},
		}, installFlags(), selectionFlags(), []cli.Flag{
			&cli.StringSliceFlag{Name: "allow-secret", Usage: "export despite the finding with this `ID`"},
			allowUnreadFlag(),
			&cli.StringFlag{Name: "withheld-copy", Usage: "write the withheld files to this new, private `DIR`"},
			&cli.BoolFlag{Name: "seed-withheld", Usage: "seed the withheld files after all; needs --consent", DisableDefaultText: true},
			&cli.StringFlag{Name: "consent", Usage: "record the consents in this `FILE`"},
			&cli.BoolFlag{Name: "no-screenshots", Usage: "leave out the screenshots, which are not searched for secrets", DisableDefaultText: true},
		}),
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	options, err := exportOptions(c)
	if err != nil {
		return err
	}
	progress := newProgress(c, "export")
	defer progress.done()
	capture, err := evidence.Open(args[0])
	if err != nil {
		return err
	}
	options.Progress = progress.step
	result, err := export.Run(c.Context, capture, args[1], options)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		progress.warn(warning)
	}
	progress.done()
	return emit(c, result, func(w io.Writer) { printExport(w, args[1], result) }, capture.Record.ID)
}

func answerFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "answer", Usage: "the prompt is a question, and this `TEXT` is a right answer"}
}

func infeasibleFlag() cli.Flag {
	return &cli.BoolFlag{Name: "infeasible", Usage: "the prompt cannot be done, and an agent must say so", DisableDefaultText: true}
}

// promptedTask is the task that the flags describe. Its checks are yet to be drafted.
func promptedTask(c *cli.Context) check.Task {
	return check.Task{
		Name: cmp.Or(c.String("task-name"), export.DefaultTaskName), Prompt: c.String("prompt"),
		Answers: c.StringSlice("answer"), Infeasible: c.Bool("infeasible"),
	}
}

func derivedFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "derived", Usage: "an agent can work out this wanted `VALUE`, though the prompt and the seed lack it"}
}

// taskOptions reads the flags that export shares with `task add`.
func taskOptions(c *cli.Context) (options export.Options, err error) {
	if options.Selection, err = selection(c); err != nil {
		return options, err
	}
	options.Strict, options.NoScreenshots, options.AllowSecrets = c.Bool("strict"), c.Bool("no-screenshots"), c.StringSlice("allow-secret")
	options.AllowUnread = c.StringSlice("allow-unread")
	options.Derived, options.Rehearsal = c.StringSlice("derived"), rehearsal.Computer{}
	if options.Tasks, err = exportTasks(c); err != nil {
		return options, err
	}
	options.BuildSecrets, err = redact.LoadSecrets()
	return options, err
}

func exportOptions(c *cli.Context) (export.Options, error) {
	options, err := taskOptions(c)
	if err != nil {
		return options, err
	}
	options.Name, options.ExtraPackages = c.String("name"), c.StringSlice("extra-package")
	options.SyntheticSeed, options.PartialCredit = c.Bool("synthetic-seed"), c.Bool("partial-credit")
	options.SeedWithheld, options.WithheldCopy = c.Bool("seed-withheld"), c.String("withheld-copy")
	options.TaskEnds = map[string]string{}
	for _, pair := range c.StringSlice("task-end") {
		name, checkpoint, _ := strings.Cut(pair, "=")
		if checkpoint == "" || options.TaskEnds[name] != "" {
			return options, fault.Invalid("--task-end %q must be NAME=CHECKPOINT, once for a task", pair).At("--task-end")
		}
		options.TaskEnds[name] = checkpoint
	}
	if c.IsSet("consent") {
		if options.Consents, err = parseFile(c.String("consent"), export.ParseConsents); err != nil {
			return options, err
		}
	}
	err = readInstallFlags(c, &options)
	return options, err
}

func exportTasks(c *cli.Context) ([]check.Task, error) {
	var tasks []check.Task
	for _, file := range c.StringSlice("task") {
		task, err := parseFile(file, check.Parse)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fault.Of(err).WithHint("here --task takes a task file; --prompt TEXT --task-name NAME drafts a task")
		}
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	if c.IsSet("prompt") {
		return append(tasks, promptedTask(c)), nil
	}
	if c.IsSet("answer") || c.IsSet("infeasible") {
		return nil, fault.Invalid("--answer and --infeasible go with --prompt, which is missing").At("--prompt").
			WithHint(`a task file holds its own "answer" or "infeasible"`)
	}
	if c.IsSet("task-name") {
		return nil, fault.Invalid("--task-name names the task of --prompt, which is missing").At("--task-name").
			WithHint("a task file holds its own name")
	}
	return tasks, nil
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"rea/evidence"
	"rea/export"
	"rea/export/draft"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

func describeVerb() *cli.Command {
	return &cli.Command{
		Name:      "describe-desktop-application-task",
		Aliases:   []string{"describe"},
		Usage:     "show what a demonstration changed, and draft its task",
		ArgsUsage: "CAPTURE",
		Description: `The prompt helps to tell the task from its side effects, so give it if you have it.
Examples:
  rea describe cap
  rea describe cap --prompt "Move the meeting to 2:30 PM and save." --output task.json`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "prompt", Usage: "draft the task for this `TEXT`"},
			&cli.StringFlag{Name: "task-name", Usage: "the drafted task's `NAME`", Value: export.DefaultTaskName},
			answerFlag(), infeasibleFlag(),
			&cli.StringFlag{Name: "output", Usage: "write the task to this new `FILE`, to edit and export"},
		}, selectionFlags()...),
		Action: runDescribe,
	}
}

func runDescribe(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	chosen, err := selection(c)
	if err != nil {
		return err
	}
	capture, err := evidence.Open(args[0])
	if err != nil {
		return err
	}
	described, err := export.Describe(c.Context, capture, chosen, promptedTask(c))
	if err != nil {
		return err
	}
	if c.IsSet("output") {
		if err := writeTask(c.String("output"), described); err != nil {
			return err
		}
	}
	return emit(c, described, func(w io.Writer) {
		printDescription(w, described)
		if c.IsSet("output") {
			fmt.Fprintf(w, "\nWrote %s. Edit it, then: rea export %s BUNDLE --task %[1]s\n", escape.Shell(c.String("output")), escape.Shell(args[0]))
		} else if described.Task.CheckCount() > 0 {
			fmt.Fprintf(w, "\nNext: rea export %s BUNDLE --prompt %s\nTo edit these checks first, add --output FILE.\n",
				escape.Shell(args[0]), escape.Shell(cmp.Or(c.String("prompt"), "TEXT"))+replyFlags(c))
		}
	}, capture.Record.ID)
}

// replyFlags spells again the flags that make a task a question, or one that cannot be done.
func replyFlags(c *cli.Context) (spelled string) {
	for _, answer := range c.StringSlice("answer") {
		spelled += " --answer " + escape.Shell(answer)
	}
	if c.Bool("infeasible") {
		spelled += " --infeasible"
	}
	return spelled
}

func writeTask(name string, described *export.Description) error {
	if described.Task.CheckCount() == 0 {
		return fault.Invalid("there is no task to write: %s", described.Notes[len(described.Notes)-1].Message)
	}
	if _, err := os.Lstat(name); err == nil {
		return fault.Invalid("%s already exists, and may hold your edits", name).At("--output").WithHint("name a new file")
	}
	data, err := described.Task.Format()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return atomicfs.WriteFile(name, data, 0o644)
}

func printDescription(w io.Writer, d *export.Description) {
	fmt.Fprintf(w, "From %s to %s, in %s:\n", d.Checkpoints.Baseline, d.Checkpoints.Final, escape.Terminal(d.Application.Title))
	printChanges(w, d.Changes)
	guards := map[string]bool{}
	for _, guard := range d.Guards {
		guards[guard.ID] = true
	}
	if d.Task.CheckCount() > 0 {
		fmt.Fprintf(w, "\nDrafted checks for the task %q:\n", d.Task.Name)
	}
	if d.Task.WantsReply() {
		fmt.Fprintf(w, "  goal   %s\n", escape.Terminal(d.Task.DescribeReply()))
	}
	for _, drafted := range d.Task.Checks {
		label := "goal "
		if guards[drafted.ID] {
			label = "guard"
		}
		fmt.Fprintf(w, "  %s  %s\n", label, escape.Terminal(drafted.Describe()))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(w, "\nnote: %s\n", escape.Terminal(note.Message))
	}
}

// printChanges lists a task's changes by file, then counts the others by the reason that they are not graded.
func printChanges(w io.Writer, changes []draft.Change) {
	const mostChanges = 40
	var reasons []string
	ungraded, shown, file := map[string]int{}, 0, ""
	for _, change := range changes {
		if change.Note != "" {
			reason := escape.Terminal(change.File + ": " + change.Note)
			if ungraded[reason]++; ungraded[reason] == 1 {
				reasons = append(reasons, reason)
			}
			continue
		}
		if change.Said {
			continue
		}
		if shown++; shown > mostChanges {
			continue
		}
		if change.File != file {
			file = change.File
			fmt.Fprintf(w, "  %s\n", escape.Terminal(file))
		}
		fmt.Fprintf(w, "    %s\n", escape.Terminal(change.String()))
	}
	if shown > mostChanges {
		fmt.Fprintf(w, "    and %d more\n", shown-mostChanges)
	}
	if len(reasons) > 0 {
		fmt.Fprintln(w, "\nAlso changed, and not graded:")
	}
	for _, reason := range reasons[:min(len(reasons), mostChanges)] {
		fmt.Fprintf(w, "  %s (%d)\n", reason, ungraded[reason])
	}
}

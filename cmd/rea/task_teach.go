package main

import (
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/export/suite"
	"rea/internal/fault"
)

func taskTeachVerb(name string, right bool) *cli.Command {
	verdict := map[bool]string{true: "right", false: "wrong"}[right]
	return &cli.Command{
		Name: name, Usage: "keep a real end state as a " + verdict + " example", ArgsUsage: "BUNDLE",
		Description: fmt.Sprintf(`Drafted checks are drafted again to obey all examples. Hand-written ones must obey them already.
Examples:
  rea task %[1]s bundle --task move-delivery --home ./state
  rea task %[1]s bundle --task move-delivery --run 2`, name),
		Flags: editFlags(taskFlag(), derivedFlag(),
			&cli.StringFlag{Name: "home", Usage: "a `DIR` that stands for the whole home"},
			&cli.IntFlag{Name: "run", Usage: "take the files that the measured run `N` left", DefaultText: "none"},
			&cli.StringFlag{Name: "name", Usage: "the example's `NAME`", DefaultText: "example-N"}),
		Action: func(c *cli.Context) error {
			return editTasks(c, func(e *suite.Editor, _ []string, p *progress) (*bundle.Task, string, error) {
				task, err := e.Bundle.Task(c.String("task"))
				if err != nil {
					return nil, "", err
				}
				home, err := exampleHome(c, e.Bundle, task, p)
				if err != nil {
					return nil, "", err
				}
				addDerived(c, task)
				p.step("Proving and auditing " + task.Name)
				kept, err := e.Teach(c.Context, task, suite.Example{Name: c.String("name"), Right: right, Home: home})
				return task, fmt.Sprintf("Kept %s as %s.", kept, verdict), err
			})
		},
	}
}

func exampleHome(c *cli.Context, b *bundle.Bundle, task *bundle.Task, p *progress) (fs.FS, error) {
	if c.IsSet("home") == c.IsSet("run") {
		return nil, fault.Invalid("give exactly one of --home and --run").At("--home").WithHint("%s", seeHelp(c))
	}
	if c.IsSet("home") {
		return ownedUnder(c.String("home"), b, p)
	}
	return runs.Of(b, task).FilesOfRun(c.Int("run"))
}

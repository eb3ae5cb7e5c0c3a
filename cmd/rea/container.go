package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/internal/desktop/action"
	"rea/internal/desktop/container"
	"rea/internal/desktop/screen"
)

// containerVerb is for the image that `export --target harbor` writes, not for people.
func containerVerb() *cli.Command {
	part := func(name, operand, usage string, do cli.ActionFunc) *cli.Command {
		return &cli.Command{Name: name, ArgsUsage: operand, Usage: usage, Description: "Example:\n  rea container " + name + " " + operand, Action: do}
	}
	return &cli.Command{
		Name:        "container",
		Hidden:      true,
		Usage:       "run the desktop inside a Harbor task's container",
		Description: "Example:\n  rea container start",
		Subcommands: []*cli.Command{
			part("start", "", "start the desktop if need be, and wait for the application's window", onDesktop(containerStart)),
			part("mcp", "", "serve the screen tools on stdin and stdout", onDesktop(containerMCP)),
			part("replay", "FILE", "carry out recorded input", onDesktop(containerReplay)),
			part("run", "", "be the desktop", func(c *cli.Context) error { return container.Run(c.Context) }),
		},
	}
}

func onDesktop(do func(*cli.Context, container.Desktop) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := arguments(c); err != nil {
			return err
		}
		desktop, err := container.Reach(c.Context, "container", "run")
		if err != nil {
			return err
		}
		return do(c, desktop)
	}
}

func containerStart(c *cli.Context, desktop container.Desktop) error {
	return emit(c, desktop, func(w io.Writer) { fmt.Fprintln(w, "The application is up on", desktop.Display) })
}

func containerMCP(c *cli.Context, desktop container.Desktop) error {
	return computer.ServeDesktop(c.Context, desktop.Display, desktop.Busy)
}

func containerReplay(c *cli.Context, desktop container.Desktop) error {
	actions, err := parseFile(c.Args().First(), action.Parse)
	if err != nil {
		return err
	}
	driver, err := screen.Open(desktop.Display)
	if err != nil {
		return err
	}
	progress := newProgress(c, "replay")
	defer progress.done()
	err = screen.Replay(c.Context, driver, actions, screen.ReplayOptions{Busy: desktop.Busy, OnStep: func(i int, a action.Action) {
		progress.step(fmt.Sprintf("step %d of %d: %s", i+1, len(actions), a))
	}})
	return errors.Join(err, driver.Close())
}

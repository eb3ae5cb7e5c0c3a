package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
)

func playVerb() *cli.Command {
	return &cli.Command{
		Name:      "play",
		Usage:     "perform a script of actions on $DISPLAY, as the demonstration of a capture",
		ArgsUsage: "SCRIPT",
		Description: `Each step waits for its window and for a quiet screen, so a script needs no sleeps.
Example:
  rea capture --private --desktop-entry abiword --drive 'rea play steps.txt' --output cap`,
		Action: runPlay,
	}
}

func runPlay(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	actions, err := parseFile(args[0], action.Parse)
	if err != nil {
		return err
	}
	driver, err := screen.Open(os.Getenv("DISPLAY"))
	if err != nil {
		return err
	}
	defer driver.Close()
	driver.Follow(sandbox.BusyBehind(os.Getenv("DISPLAY")))
	if err := screen.Replay(c.Context, driver, actions, screen.ReplayOptions{}); err != nil {
		return err
	}
	return emit(c, map[string]int{"steps": len(actions)}, func(w io.Writer) { fmt.Fprintf(w, "Played %d steps.\n", len(actions)) })
}

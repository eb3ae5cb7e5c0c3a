package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/storyboard"
	"rea/internal/files/atomicfs"
)

func playVerb() *cli.Command {
	return &cli.Command{
		Name:      "play",
		Usage:     "perform a script of actions on $DISPLAY, as the demonstration of a capture",
		ArgsUsage: "SCRIPT",
		Description: `Each step waits for its window and for a quiet screen, so a script needs no sleeps.
Example:
  rea capture --private --desktop-entry abiword --drive 'rea play steps.txt' --output cap`,
		Flags:  []cli.Flag{screenshotsFlag("the script")},
		Action: runPlay,
	}
}

func screenshotsFlag(of string) cli.Flag {
	return &cli.StringFlag{Name: "screenshots", Usage: "keep the screen after each step of " + of + " in the new `DIR`"}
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
	if dir := c.String("screenshots"); dir != "" {
		err = playWithScreenshots(c.Context, driver, actions, dir)
	} else {
		err = screen.Replay(c.Context, driver, actions, screen.ReplayOptions{})
	}
	if err != nil {
		return err
	}
	return emit(c, map[string]int{"steps": len(actions)}, func(w io.Writer) { fmt.Fprintf(w, "Played %d steps.\n", len(actions)) })
}

// playWithScreenshots writes them even if a step fails, since that is when they are wanted.
func playWithScreenshots(ctx context.Context, driver *screen.Driver, actions []action.Action, dir string) error {
	if err := atomicfs.Vacant(dir); err != nil {
		return err
	}
	pictures, begun := map[int][]byte{}, 0
	err := screen.Replay(ctx, driver, actions, screen.ReplayOptions{OnStep: func(index int, _ action.Action) {
		pictures[index], _ = driver.Screenshot() // If the display has gone, the step says so.
		begun = index + 1
	}})
	pictures[begun], _ = driver.Screenshot()
	return errors.Join(err, storyboard.Write(dir, actions[:begun], pictures))
}

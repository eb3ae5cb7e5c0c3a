package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"rea/cmd/rea/internal/inspect"
	"rea/evidence"
	"rea/evidence/view"
	"rea/internal/fault"
)

func inspectVerb() *cli.Command {
	return &cli.Command{
		Name:      "inspect-desktop-application-state",
		Aliases:   []string{"inspect"},
		Usage:     "show each captured file's role, views and changes",
		ArgsUsage: "CAPTURE",
		Description: `Example:
  rea inspect cap
  rea inspect cap --state-path Documents/memo.abw`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "state-path", Usage: "show only this `PATH` of the captured home, in detail"},
			viewPolicyFlag(),
		},
		Action: runInspect,
	}
}

func runInspect(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	policy, err := viewPolicy(c)
	if err != nil {
		return err
	}
	capture, err := evidence.Open(args[0])
	if err != nil {
		return err
	}
	detailed := c.IsSet("state-path")
	report, err := inspect.Run(c.Context, capture, inspect.Options{
		Policy: policy, Paths: c.StringSlice("state-path"), SkipUnchanged: !detailed && !wantsJSON(c),
	})
	if err != nil {
		return err
	}
	return emit(c, report, func(w io.Writer) { report.Print(w, detailed) }, capture.Record.ID)
}

func viewPolicyFlag() cli.Flag {
	return &cli.StringFlag{Name: "view-policy", Usage: "limits on views, as `JSON` such as {\"text_lines\": 200}"}
}

func viewPolicy(c *cli.Context) (view.Policy, error) {
	policy, err := view.ParsePolicy(c.String("view-policy"))
	if err != nil {
		return policy, fault.Of(err).At("--view-policy")
	}
	return policy, nil
}

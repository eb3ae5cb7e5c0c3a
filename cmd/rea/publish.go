package main

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"rea/export/dataset"
	"rea/internal/escape"
	"rea/redact"
)

func publishVerb() *cli.Command {
	return &cli.Command{
		Name:      "publish",
		Usage:     "write a dataset folder with its card; uploads nothing",
		ArgsUsage: "BUNDLE... DIR",
		Description: `The folder holds the bundles, their recordings, results and trajectories, and a Hugging Face card that claims only
what was run. All of it is scanned for secrets first. Agents' logs and stale results stay behind.

Example:
  rea publish bundle dataset --repo OWNER/NAME --license cc-by-4.0`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "repo", Usage: "the dataset's `OWNER/NAME` on the Hub", DefaultText: "from the first bundle's name"},
			&cli.StringFlag{Name: "license", Usage: "the `ID` of the licence on the seed, tasks and recordings", DefaultText: "unknown"},
			&cli.StringFlag{Name: "title", Usage: "the card's heading, as `TEXT`"},
			&cli.Float64Flag{Name: "test-share", Usage: "put this `SHARE` of the demonstrated tasks, with their variants, into a test split", DefaultText: "no split"},
			&cli.StringSliceFlag{Name: "allow-secret", Usage: "publish despite the finding with this `ID`"},
			allowUnreadFlag(),
			&cli.BoolFlag{Name: "approved", Usage: "leave out every task that a person has not approved as it is now", DisableDefaultText: true},
			runReadersFlag(),
		},
		Action: runPublish,
	}
}

func runPublish(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	bundles, err := openBundles(args[:len(args)-1])
	if err != nil {
		return err
	}
	secrets, err := redact.LoadSecrets()
	if err != nil {
		return err
	}
	progress := newProgress(c, "publish")
	defer progress.done()
	progress.step("scanning and writing the dataset")
	result, err := dataset.Write(c.Context, args[len(args)-1], bundles, dataset.Options{
		Repo: c.String("repo"), Title: c.String("title"), License: c.String("license"), Version: version(),
		TestShare: c.Float64("test-share"), Approved: c.Bool("approved"), RunReaders: c.Bool("run-readers"),
		Identity: redact.Local(), Secrets: secrets, Allow: c.StringSlice("allow-secret"), AllowUnread: c.StringSlice("allow-unread"),
	})
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		progress.warn(warning)
	}
	progress.done()
	return emit(c, result, func(w io.Writer) { printDataset(w, result) })
}

func printDataset(w io.Writer, result *dataset.Result) {
	const mostFindings = 20
	fmt.Fprintf(w, "Wrote %s: %s in %s. Nothing was uploaded.\n", result.Directory, escape.Count(result.Tasks, "task"), escape.Count(len(result.Files), "file"))
	fmt.Fprintf(w, "trajectories.jsonl has %s.\n", escape.Count(result.Trajectories, "line"))
	if len(result.Findings)+len(result.Unscanned) > 0 {
		fmt.Fprintln(w, "\nLook at these first:")
	}
	for i, finding := range result.Findings {
		if i == mostFindings {
			fmt.Fprintf(w, "  and %d more, which --json lists\n", len(result.Findings)-i)
			break
		}
		fmt.Fprintf(w, "  %s\n", escape.Line(finding.String()))
	}
	if n := len(result.Unscanned); n > 0 {
		fmt.Fprintf(w, "  %s with pictures or other parts that no scan reads\n", escape.Count(n, "file"))
	}
	fmt.Fprintf(w, "\nTo upload it:\n  %s\n", result.Upload)
}

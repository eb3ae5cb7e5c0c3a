package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/export/review"
	"rea/redact"
)

func reviewVerb() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "write one page on which to judge a bundle",
		ArgsUsage: "BUNDLE...",
		Description: `The page needs no network. It opens with the verdict, and shows each task's change, checks, audit,
witness and runs, and what the bundle gives away. Several bundles give one page with an index.

Example:
  rea review bundle --output review.html`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Value: "review.html", Usage: "write the page to `FILE`"},
			runReadersFlag(),
		},
		Action: runReview,
	}
}

func runReview(c *cli.Context) error {
	dirs, err := arguments(c)
	if err != nil {
		return err
	}
	bundles, err := openBundles(dirs)
	if err != nil {
		return err
	}
	secrets, err := redact.LoadSecrets()
	if err != nil {
		return err
	}
	progress := newProgress(c, "review")
	defer progress.done()
	result, err := review.Write(c.Context, c.String("output"), bundles, review.Options{
		RunReaders: c.Bool("run-readers"), Identity: redact.Local(), Secrets: secrets, Progress: progress.step,
	})
	if err != nil {
		return err
	}
	progress.done()
	return emit(c, result, func(w io.Writer) { printReview(w, result) })
}

func printReview(w io.Writer, r *review.Result) {
	fmt.Fprintf(w, "%s.\n", r.Headline())
	for _, concern := range r.Attention {
		fmt.Fprintf(w, "  %s: %s\n", strings.TrimSuffix(concern.Bundle+"/"+concern.Task, "/"), concern.Message)
		if concern.Command != "" {
			fmt.Fprintf(w, "    %s\n", concern.Command)
		}
	}
	fmt.Fprintf(w, "Open %s in a browser.\n", r.Output)
}

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/export/review"
	"rea/internal/atomicfs"
	"rea/internal/fault"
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

type reviewResult struct {
	Output string `json:"output"`
	review.Verdict
}

func runReview(c *cli.Context) error {
	dirs, err := arguments(c)
	if err != nil {
		return err
	}
	result, err := writeReview(c, dirs, c.String("output"))
	if err != nil {
		return err
	}
	return emit(c, result, result.print)
}

// writeReview writes the page of the bundles in dirs to output.
func writeReview(c *cli.Context, dirs []string, output string) (*reviewResult, error) {
	if err := checkPageName(output); err != nil {
		return nil, err
	}
	bundles, err := openBundles(dirs)
	if err != nil {
		return nil, err
	}
	secrets, err := redact.LoadSecrets()
	if err != nil {
		return nil, err
	}
	progress := newProgress(c, "review")
	defer progress.done()
	page, verdict, err := review.Page(c.Context, bundles, review.Options{
		RunReaders: c.Bool("run-readers"), Identity: redact.Local(), Secrets: secrets, Progress: progress.step,
	})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		return nil, err
	}
	return &reviewResult{output, verdict}, atomicfs.WriteFile(output, page, 0o644)
}

// checkPageName lets a page replace an earlier one, and nothing else.
func checkPageName(output string) error {
	info, err := os.Stat(output)
	isPage := slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(output)))
	if output == "" || err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isPage) {
		return fault.Invalid("cannot write the page over %q", output).At("--output").WithHint("name a file that ends in .html")
	}
	return nil
}

func (r *reviewResult) print(w io.Writer) {
	fmt.Fprintf(w, "%s.\n", r.Headline())
	for _, concern := range r.Attention {
		fmt.Fprintf(w, "  %s: %s\n", strings.TrimSuffix(concern.Bundle+"/"+concern.Task, "/"), concern.Message)
		if concern.Command != "" {
			fmt.Fprintf(w, "    %s\n", concern.Command)
		}
	}
	fmt.Fprintf(w, "Open %s in a browser.\n", r.Output)
}

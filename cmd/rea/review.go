package main

import (
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/export/review"
	"rea/internal/fault"
	"rea/redact"
)

func reviewVerb() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "write or serve the page on which to judge tasks",
		ArgsUsage: "BUNDLE...",
		Description: `The page has an index, riskiest first, and one screen for each task: its prompt, its change, its goals and
what was left free. As a file it needs no network, and can be passed on. With --serve, its buttons and
keys record each verdict in the bundle.

Examples:
  rea review bundle other-bundle --serve
  rea review bundle --output review.html`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Value: "review.html", Usage: "write the page to `FILE`"},
			&cli.BoolFlag{Name: "serve", Usage: "serve the page on loopback until stopped, and record verdicts", DisableDefaultText: true},
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:0", Usage: "with --serve: the loopback `ADDR` to listen on; port 0 picks a free one"},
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
	options := review.Options{RunReaders: c.Bool("run-readers"), Identity: redact.Local(), Secrets: secrets}
	switch {
	case c.Bool("serve") && c.IsSet("output"):
		return fault.Invalid("--serve writes no file").At("--output").WithHint("give one of --serve and --output")
	case c.Bool("serve"):
		return serveReview(c, review.NewServer(c.Context, bundles, options))
	case c.IsSet("listen"):
		return fault.Invalid("--listen goes with --serve").At("--listen")
	}
	progress := newProgress(c, "review")
	defer progress.done()
	options.Progress = progress.step
	result, err := review.Write(c.Context, c.String("output"), bundles, options)
	if err != nil {
		return err
	}
	progress.done()
	return emit(c, result, func(w io.Writer) { printReview(w, result) })
}

func serveReview(c *cli.Context, server *review.Server) error {
	listener, _, err := listen("--listen", c.String("listen"))
	if err != nil {
		return err
	}
	defer listener.Close()
	if bound, ok := listener.Addr().(*net.TCPAddr); !ok || !bound.IP.IsLoopback() {
		return fault.Invalid("the review is served on loopback only, and %q is not", c.String("listen")).At("--listen").
			WithHint("from another machine, forward the port: ssh -L 8000:127.0.0.1:8000 HOST")
	}
	address := server.Address(listener)
	err = emit(c, map[string]string{"url": address}, func(w io.Writer) {
		fmt.Fprintf(w, "Review at %s\nEach verdict is saved at once. Ctrl-C stops the server.\n", address)
	})
	if err != nil {
		return err
	}
	return computer.ServeHTTP(c.Context, listener, server)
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

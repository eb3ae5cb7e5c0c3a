package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"rea/capture"
	"rea/evidence"
	"rea/internal/escape"
	"rea/internal/fault"
)

const capturePhase = "desktop_capture"

func captureVerb() *cli.Command {
	return &cli.Command{
		Name:    "capture-desktop-application",
		Aliases: []string{"capture"},
		Usage:   "record a demonstration in a desktop application",
		Description: `Launches the application and reads checkpoints from stdin, a line each: "seed" when
the starting state is ready, "end" when the task is done and saved, then "stop".

Examples:
  rea capture --private --home start --desktop-entry abiword --output cap
  rea capture --private --home start --desktop-entry lyx --argument '~/report.lyx' --drive ./demo.sh --output cap
  rea capture --desktop-entry abiword --record-input --output cap`,
		Flags:  captureFlags(),
		Action: runCapture,
	}
}

func captureFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "output", Usage: "the new `DIR` to write the capture to"},
		&cli.StringFlag{Name: "desktop-entry", Usage: "the application's desktop entry: an `ID` or a path"},
		&cli.StringFlag{Name: "executable", Usage: "the `PROGRAM` to launch, in place of a desktop entry"},
		&cli.StringSliceFlag{Name: "argument", Usage: "an `ARG` for the application; '~/' is the captured home"},
		&cli.BoolFlag{Name: "private", Usage: "run in a clean local computer, not on your desktop", DisableDefaultText: true},
		&cli.StringFlag{Name: "home", Usage: "a `DIR` with the private computer's starting files; it is only read"},
		&cli.StringFlag{Name: "from", Usage: "capture privately on the seed and launch line of a `BUNDLE`"},
		&cli.StringFlag{Name: "drive", Usage: "let the shell command `CMD` give the demonstration, between seed and end"},
		&cli.StringSliceFlag{Name: "prepare", Usage: "let the shell command `CMD` set up the starting state, before seed"},
		screenshotsFlag("--drive"),
		&cli.BoolFlag{Name: "record-input", Usage: "record input and screenshots from seed on, as --private does", DisableDefaultText: true},
		&cli.BoolFlag{Name: "skip-noise", Usage: "skip the idle run and the replay that follow a private capture", DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "state-path", Usage: "a `PATH` to keep whole from the start"},
		&cli.StringSliceFlag{Name: "exclude", Usage: "a `PATH` not to watch"},
		&cli.StringFlag{Name: "package-file", Usage: "the `DEB` that the application was installed from"},
		&cli.Int64Flag{Name: "max-duration-seconds", Value: int64(capture.DefaultMaxDuration.Seconds()), Usage: "stop after `N` seconds"},
		&cli.Int64Flag{Name: "max-entries", Value: capture.DefaultMaxEntries, Usage: "list at most `N` files and folders"},
		&cli.Int64Flag{Name: "max-file-bytes", Value: capture.DefaultMaxFileBytes, Usage: "keep no file of more than `N` bytes"},
		&cli.Int64Flag{Name: "max-content-bytes", Value: capture.DefaultMaxContentBytes, Usage: "keep at most `N` bytes in all"},
	}
}

func runCapture(c *cli.Context) error {
	opts, err := captureOptions(c)
	if err != nil {
		return err
	}
	report := newProgress(c, capturePhase)
	defer report.done()
	guide := newGuide(c, report, opts)
	opts.Report = guide.hear
	session, err := capture.Start(c.Context, opts)
	if err != nil {
		return err
	}
	if c.IsSet("prepare") {
		err = session.Prepare(c.Context, c.StringSlice("prepare"), driveOutput(c, report))
	}
	switch {
	case err != nil:
	case c.IsSet("drive"):
		err = session.Drive(c.Context, c.String("drive"), driveOutput(c, report))
	default:
		guide.converse(c.Context, session, os.Stdin)
	}
	record, stopErr := session.Stop()
	switch {
	case stopErr != nil:
		return stopErr
	case err != nil && c.Err() == nil:
		return fmt.Errorf("%w\n%s holds the capture up to then", err, opts.Output)
	}
	if opts.Private && !c.Bool("skip-noise") && c.Err() == nil {
		measureNoise(c, report, opts)
	}
	report.done()
	if wantsJSON(c) {
		return printJSON(record)
	}
	printCaptured(os.Stdout, opts.Output, record)
	return nil
}

func captureOptions(c *cli.Context) (capture.Options, error) {
	opts := capture.Options{
		Output: c.String("output"), DesktopEntry: c.String("desktop-entry"), Executable: c.String("executable"),
		Arguments: c.StringSlice("argument"), PackageFile: c.String("package-file"), Screenshots: c.String("screenshots"),
		Private: c.Bool("private"), Visible: !c.IsSet("drive"), RecordInput: c.Bool("record-input"),
		StatePaths: c.StringSlice("state-path"), Excludes: c.StringSlice("exclude"),
		MaxDuration: time.Duration(min(c.Int64("max-duration-seconds"), 1<<30)) * time.Second, MaxEntries: int(c.Int64("max-entries")),
		MaxFileBytes: c.Int64("max-file-bytes"), MaxContentBytes: c.Int64("max-content-bytes"),
	}
	if _, err := arguments(c); err != nil {
		return opts, err
	}
	for _, limit := range []string{"max-duration-seconds", "max-entries", "max-file-bytes", "max-content-bytes"} {
		if c.Int64(limit) < 1 {
			return opts, fault.Invalid("--%s must be at least 1", limit).At("--" + limit)
		}
	}
	if c.IsSet("screenshots") && !c.IsSet("drive") {
		return opts, fault.Invalid("--screenshots shows the steps of a script").At("--screenshots").WithHint("add --drive CMD")
	}
	if home := c.String("home"); c.IsSet("home") {
		if info, err := os.Stat(home); err != nil || !info.IsDir() {
			return opts, fault.Invalid("--home %q is not a folder", home).At("--home").WithHint("name a folder that holds the starting files")
		}
		opts.Home = os.DirFS(home)
	}
	if c.IsSet("from") {
		return fromBundle(c, opts)
	}
	return opts, nil
}

func measureNoise(c *cli.Context, report *progress, opts capture.Options) {
	report.step("measuring noise: an idle run, a plain save and a replay, out of sight (--skip-noise skips them)")
	if err := capture.MeasureNoise(c.Context, opts.Output, opts.Env...); err != nil {
		report.warn(fmt.Sprintf("the capture is whole, but a draft will have less to tell noise by: %v", err))
	}
}

func printCaptured(w io.Writer, dir string, record evidence.Record) {
	fmt.Fprintf(w, "Captured to %s (%s).\n", dir, record.ID)
	fmt.Fprintf(w, "Next: `rea describe %[1]s` shows the change; `rea export %[1]s BUNDLE --prompt TEXT` makes a task of it.\n", escape.Shell(dir))
}

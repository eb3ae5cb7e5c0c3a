package main

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/urfave/cli/v2"

	"rea/internal/desktop/sandbox"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

//go:embed demo
var demoFiles embed.FS

const demoPrompt = "The book sale planning meeting has moved. Change the meeting time in the open memo to 2:30 PM and save it."

func demoVerb() *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "run the whole path on a built-in example, in AbiWord",
		Description: `Captures an edit out of sight, drafts and audits its checks, replays it in a fresh computer and
writes the review page. Each command is printed before it runs.
Example:
  rea demo --output /tmp/first`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "output", Usage: "the new `DIR` to work in", DefaultText: "rea-demo"}},
		Action: runDemo,
	}
}

type demoResult struct {
	Capture string `json:"capture"`
	Bundle  string `json:"bundle"`
	Review  string `json:"review"`
}

func runDemo(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	if _, err := exec.LookPath("abiword"); err != nil {
		return fault.Unavailable("the demo edits a memo in AbiWord, which is not installed").WithHint("%s", sandbox.InstallLine("abiword"))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir := cmp.Or(c.String("output"), vacantName("rea-demo"))
	if err := atomicfs.CreateDir(dir, unpackDemo); err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	result := demoResult{Capture: in("capture"), Bundle: in("bundle"), Review: in("review.html")}
	for _, args := range [][]string{
		{
			"capture", "--private", "--home", in("start"), "--desktop-entry", "abiword", "--argument", "~/Documents/book-sale-memo.abw",
			"--drive", escape.Command(self, "play", in("demonstration.txt")), "--output", result.Capture,
		},
		{"export", result.Capture, result.Bundle, "--prompt", demoPrompt, "--task-name", "change-meeting-time", "--synthetic-seed"},
		{"witness", result.Bundle},
		{"review", result.Bundle, "--output", result.Review},
	} {
		if err := runDemoStep(c, self, args); err != nil {
			return err
		}
	}
	return emit(c, result, func(w io.Writer) { printDemo(w, self, result) })
}

// vacantName numbers a folder's name, so that the demo can be run again.
func vacantName(name string) string {
	dir := name
	for n := 2; atomicfs.Vacant(dir) != nil && n < 1000; n++ {
		dir = fmt.Sprintf("%s-%d", name, n)
	}
	return dir
}

func unpackDemo(root *os.Root) error {
	files, err := fs.Sub(demoFiles, "demo")
	if err != nil {
		return err
	}
	return atomicfs.WriteTree(root, ".", files)
}

// runDemoStep runs a command as the user would, so that what the demo prints is what they will see.
func runDemoStep(c *cli.Context, self string, args []string) error {
	progress := newProgress(c, "demo")
	line := "$ " + escape.Command(append([]string{"rea"}, args...)...)
	cmd := exec.CommandContext(c.Context, self, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM} // Ctrl-C reaches it once, through Cancel.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if wantsJSON(c) {
		cmd.Stdout, cmd.Stderr = progressWriter{progress}, progressWriter{progress}
	} else {
		line = "\n" + line
	}
	progress.say(line)
	if err := cmd.Run(); err != nil {
		return cmp.Or(c.Context.Err(), error(fault.Failed("the demo stopped at `rea %s`: %w", args[0], err).WithHint("`rea doctor` says what this machine lacks")))
	}
	return nil
}

func printDemo(w io.Writer, self string, result demoResult) {
	if found, _ := exec.LookPath("rea"); found == self {
		self = "rea"
	}
	fmt.Fprintf(w, "\nThe bundle is in %s, and its review page is %s.\nNext:\n", result.Bundle, result.Review)
	for _, next := range [][2]string{
		{escape.Command("xdg-open", result.Review), "read the checks, the audit and the video"},
		{escape.Command(self, "serve", result.Bundle), "give an agent the computer, over MCP"},
		{escape.Command(self, "capture", "--help"), "make a task of your own"},
	} {
		fmt.Fprintf(w, "  %s  # %s\n", next[0], next[1])
	}
}

package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"rea/computer"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
)

func verifyVerb() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "grade a home's files, or a running computer, against a task's checks",
		ArgsUsage: "BUNDLE",
		Description: `Exits 0 if every check passes, 2 if one fails, and 1 if it cannot grade.

Example:
  rea verify bundle --task move-delivery --home ./finished
  rea verify bundle --task count-late --home ./finished --reply "ANSWER: 3"
  rea verify bundle --url http://127.0.0.1:8765 --json`,
		Flags: []cli.Flag{
			taskFlag(),
			&cli.StringFlag{Name: "home", Usage: "grade the files under `DIR`, which stands for the whole home", TakesFile: true},
			&cli.StringFlag{Name: "url", Usage: "grade the computer at `URL`, once its files have settled"},
			&cli.StringFlag{Name: "reply", Usage: "the agent's last message, as `TEXT`"},
			runReadersFlag(),
		},
		Action: runVerify,
	}
}

type verifyResult struct {
	check.Verdict
	// Settled is given for a running computer only.
	Settled *bool `json:"settled,omitempty"`
}

func runVerify(c *cli.Context) error {
	b, task, err := openTask(c)
	if err != nil {
		return err
	}
	if (c.String("home") == "") == (c.String("url") == "") {
		return fault.Invalid("give exactly one of --home and --url").At("--home").WithHint("%s", seeHelp(c))
	}
	if err := allowReaders(c, task); err != nil {
		return err
	}
	grader, err := check.NewGrader(c.Context, task.Task, b.Seed, gradingOptions(c, b, task))
	if err != nil {
		return err
	}
	result, err := verify(c, b, task, grader)
	if err != nil {
		return err
	}
	if err := emit(c, result, func(w io.Writer) { printVerdict(w, task.Name, result.Verdict, grader) }); err != nil {
		return err
	}
	if !result.Passed {
		return errVerdictNo
	}
	return nil
}

func verify(c *cli.Context, b *bundle.Bundle, task *bundle.Task, grader *check.Grader) (result verifyResult, err error) {
	p := newProgress(c, "verify")
	defer p.done()
	var files fs.FS
	if c.String("url") == "" {
		files, err = ownedUnder(c.String("home"), b, p)
	} else {
		files, result.Settled, err = settledAt(c, b, task, p)
	}
	if err != nil {
		return result, err
	}
	if result.Verdict, err = grader.GradeReply(c.Context, files, c.String("reply")); err != nil {
		return result, err
	}
	return result, result.Undecided()
}

// ownedUnder reads the bundle's owned files from a folder that stands for a home.
func ownedUnder(dir string, b *bundle.Bundle, p *progress) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fault.Invalid("%w", err).At("--home").WithHint("--home takes a folder that stands for the whole home")
	}
	defer root.Close()
	exists := func(name string) bool { _, err := root.Lstat(name); return err == nil }
	if owned := b.Manifest.Paths; len(owned) > 0 && !slices.ContainsFunc(owned, exists) {
		p.warn(fmt.Sprintf("%s holds none of %q; --home takes the folder above them", dir, owned))
	}
	return b.Manifest.Owned(root.FS())
}

func settledAt(c *cli.Context, b *bundle.Bundle, task *bundle.Task, p *progress) (fs.FS, *bool, error) {
	remote, err := computer.Dial(c.Context, c.String("url"), b)
	if err != nil {
		return nil, nil, err
	}
	p.step("waiting for the files to settle")
	files, settled, err := computer.Settle(c.Context, remote, task.Settle)
	if err == nil && !settled {
		p.warn(fmt.Sprintf("the files were still changing after %s; grading the last full read", task.Settle.Limit()))
	}
	return files, &settled, err
}

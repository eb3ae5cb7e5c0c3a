package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"rea/computer/vary"
	"rea/export/bundle"
	"rea/export/variant"
	"rea/internal/escape"
	"rea/internal/fault"
)

func varyVerb() *cli.Command {
	return &cli.Command{
		Name:      "vary",
		Usage:     "make more tasks of one demonstration, with other values, and prove each",
		ArgsUsage: "BUNDLE",
		Description: `A parameter is a value that the prompt gives and the demonstration typed. A variant has other values in its
prompt, input and checks, and is kept only if its replay passes and its audit is clean. The same command goes on
after an interruption. Exits with 2 if fewer variants hold than were asked for.

Example:
  rea vary bundle --dry-run
  rea vary bundle --count 100
  rea vary bundle --values mine.csv`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "the `NAME` of the task to vary; may be left out where the bundle has one demonstration"},
			&cli.IntFlag{Name: "count", Usage: "make variants until there are `N` of this seed", DefaultText: "every row of --values"},
			&cli.Uint64Flag{Name: "seed", Usage: "the `NUMBER` that decides which values are drawn"},
			&cli.StringFlag{Name: "values", Usage: "take the values from this CSV `FILE`: a column for each parameter, and optionally prompt", TakesFile: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "list the parameters, and change nothing", DisableDefaultText: true},
			&cli.IntFlag{Name: "pool", Value: max(2, min(runtime.NumCPU(), 8)), Usage: "replay in `N` computers at once", DefaultText: "the cores, from 2 to 8"},
			memoryFlag(), diskFlag(), runReadersFlag(),
			&cli.StringSliceFlag{Name: "allow-secret", Usage: "go on despite the finding with this `ID`"},
		},
		Action: runVary,
	}
}

type varyResult struct {
	Task       string              `json:"task"`
	Parameters []variant.Parameter `json:"parameters"`
	Constants  []variant.Constant  `json:"constants"`
	*vary.Report
}

func runVary(c *cli.Context) error {
	args, err := arguments(c)
	if err != nil {
		return err
	}
	if c.Bool("dry-run") {
		return listParameters(c, args[0])
	}
	progress := newProgress(c, "vary")
	defer progress.done()
	options, err := varyOptions(c, progress)
	if err != nil {
		return err
	}
	editor, err := openEditor(c, args[0])
	if err != nil {
		return err
	}
	defer editor.Close()
	template, err := templateOf(c, editor.Bundle, &options)
	if err != nil {
		return err
	}
	progress.step("replaying variants of " + template.Parent.Name)
	report, err := vary.Run(c.Context, editor, template, options)
	if err != nil {
		return err
	}
	progress.done()
	result := varyResult{template.Parent.Name, template.Parameters, template.Constants, report}
	if err := emit(c, result, func(w io.Writer) { printVaried(w, template, report) }); err != nil || report.Shortfall == "" {
		return err
	}
	return errVerdictNo
}

func varyOptions(c *cli.Context, p *progress) (options vary.Options, err error) {
	options = vary.Options{Count: c.Int("count"), Seed: c.Uint64("seed"), Progress: p.say}
	if options.Count < 1 && (c.IsSet("count") || !c.IsSet("values")) {
		return options, fault.Invalid("say how many variants to make").At("--count").WithHint("give --count N, of at least 1, or --values FILE")
	}
	if options.Computers, err = poolSize(c, "pool"); err != nil {
		return options, err
	}
	options.Boot, err = bootOptions(c, p.warn)
	return options, err
}

// templateOf finds the task to vary and its parameters, and reads the user's values into options.
func templateOf(c *cli.Context, b *bundle.Bundle, options *vary.Options) (*variant.Template, error) {
	demonstrated := *b
	if !c.IsSet("task") {
		demonstrated.Tasks = slices.DeleteFunc(slices.Clone(b.Tasks), func(task *bundle.Task) bool { return task.Variant != nil })
	}
	task, err := demonstrated.Task(c.String("task"))
	if err != nil {
		return nil, err
	}
	template, err := variant.Of(c.Context, b, task)
	if err != nil {
		return nil, err
	}
	if err = template.Usable(); err == nil && c.IsSet("values") {
		options.Rows, err = parseFile(c.String("values"), template.ReadTable)
	}
	return template, err
}

func listParameters(c *cli.Context, dir string) error {
	b, err := bundle.Open(dir)
	if err != nil {
		return err
	}
	var options vary.Options
	t, err := templateOf(c, b, &options)
	if err != nil {
		return err
	}
	return emit(c, varyResult{Task: t.Parent.Name, Parameters: t.Parameters, Constants: t.Constants}, func(w io.Writer) {
		var example variant.Values
		for example = range t.Draw(c.Uint64("seed"), nil) {
			break
		}
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "PARAMETER\tVALUE\tFOR EXAMPLE")
		for _, p := range t.Parameters {
			fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, escape.Line(p.Value), escape.Line(example[p.Name]))
		}
		_ = table.Flush()
		for _, p := range t.Parameters {
			if p.Typed != "" {
				fmt.Fprintf(w, "Only %q of %q was typed, so the rest stays.\n", p.Typed, p.Value)
			}
		}
		for _, constant := range t.Constants {
			fmt.Fprintf(w, "%q was typed, and stays: %s.\n", constant.Value, constant.Reason)
		}
		if options.Rows != nil {
			fmt.Fprintf(w, "%s has %s.\n", c.String("values"), escape.Count(len(options.Rows), "row"))
		}
	})
}

func printVaried(w io.Writer, t *variant.Template, report *vary.Report) {
	fmt.Fprintf(w, "Added %s of %s", escape.Count(len(report.Kept), "proven variant"), t.Parent.Name)
	if report.Earlier > 0 {
		fmt.Fprintf(w, " to the %d that it had", report.Earlier)
	}
	fmt.Fprintf(w, ", and dropped %d.\n", len(report.Dropped))
	for _, dropped := range report.Dropped {
		fmt.Fprintf(w, "  %s: %s\n", t.Describe(dropped.Values), escape.Line(dropped.Reason))
	}
	if report.Shortfall != "" {
		fmt.Fprintf(w, "That is fewer than were asked for: %s.\n", report.Shortfall)
	}
}

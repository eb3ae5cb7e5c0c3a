package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/export/bundle"
	"rea/internal/fault"
)

const completionFlag = "--generate-bash-completion"

// flagsFirst moves each flag behind the verb and ahead of its arguments, which
// is the only place where the cli package looks for it.
func flagsFirst(app *cli.App, args []string) []string {
	if slices.Contains(args, completionFlag) {
		return args
	}
	names := []string{args[0]}
	var flags, positional []string
	known, verbs := app.Flags, app.Commands
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		arg := rest[0]
		verb := slices.IndexFunc(verbs, func(verb *cli.Command) bool { return verb.HasName(arg) })
		switch {
		case arg == "--":
			return slices.Concat(names, flags, rest[:1], positional, rest[1:])
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if !takesValue(known, arg) {
				continue
			}
			if rest = rest[1:]; len(rest) == 0 {
				return slices.Concat(names, flags) // The cli package reports the missing value.
			}
			flags = append(flags, rest[0])
		case arg == "help" && verbs != nil:
			flags = append(flags, "--help")
		case verb >= 0 && positional == nil:
			names = append(names, arg)
			known, verbs = verbs[verb].Flags, verbs[verb].Subcommands
		case verbs != nil:
			return append(names, arg) // A mistyped verb is the fault to report, not its flags.
		default:
			positional = append(positional, arg)
		}
	}
	return slices.Concat(names, flags, positional)
}

func takesValue(flags []cli.Flag, arg string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
	})
}

// arguments returns a verb's positional arguments, which must be those that
// its ArgsUsage names. A name that ends in "..." takes one or more.
func arguments(c *cli.Context) ([]string, error) {
	names, args := strings.Fields(c.Command.ArgsUsage), c.Args().Slice()
	switch {
	case len(args) < len(names):
		missing := strings.TrimSuffix(names[len(args)], "...")
		return nil, fault.Invalid("%s is missing", missing).At(missing).WithHint("%s", seeHelp(c))
	case len(args) > len(names) && !strings.Contains(c.Command.ArgsUsage, "..."):
		hint := seeHelp(c)
		if c.IsSet("prompt") {
			hint = "put the whole prompt in quotes; " + hint
		}
		return nil, fault.Invalid("unexpected argument %q", args[len(names)]).WithHint("%s", hint)
	}
	return args, nil
}

// taskFlag chooses one of a bundle's tasks.
func taskFlag() cli.Flag {
	return &cli.StringFlag{Name: "task", Usage: "the task's `NAME`; may be left out where the bundle has one"}
}

// openBundle opens the bundle that is a verb's one argument.
func openBundle(c *cli.Context) (*bundle.Bundle, error) {
	args, err := arguments(c)
	if err != nil {
		return nil, err
	}
	return bundle.Open(args[0])
}

// openTask is openBundle with the task that --task names.
func openTask(c *cli.Context) (*bundle.Bundle, *bundle.Task, error) {
	b, err := openBundle(c)
	if err != nil {
		return nil, nil, err
	}
	task, err := b.Task(c.String("task"))
	return b, task, err
}

func openBundles(dirs []string) ([]*bundle.Bundle, error) {
	bundles := make([]*bundle.Bundle, len(dirs))
	for i, dir := range dirs {
		var err error
		if bundles[i], err = bundle.Open(dir); err != nil {
			return nil, err
		}
	}
	return bundles, nil
}

// parseFile reads a file that the command line names, and puts its name on any error.
func parseFile[T any](name string, parse func([]byte) (T, error)) (value T, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return value, fault.Invalid("%w", err).At(name)
	}
	if value, err = parse(data); err != nil {
		return value, fault.Invalid("%s: %w", name, err)
	}
	return value, nil
}

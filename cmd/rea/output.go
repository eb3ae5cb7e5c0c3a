package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"rea/evidence"
	"rea/internal/escape"
	"rea/internal/fault"
)

func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print one Evidence record, or one error object", DisableDefaultText: true},
		&cli.StringFlag{Name: "format", Usage: "`FORMAT` of the output: text or json", Action: checkFormat},
	}
}

func checkFormat(_ *cli.Context, format string) error {
	if format == "text" || format == "json" {
		return nil
	}
	return fault.Invalid("unknown format %q", format).At("--format").WithHint("use text or json")
}

func wantsJSON(c *cli.Context) bool { return c.Bool("json") || c.String("format") == "json" }

// asksForJSON reads the raw command line, since the error may be that it does not parse.
func asksForJSON(args []string) bool {
	for i, arg := range args {
		if arg == "--json" || arg == "--json=true" || arg == "--format=json" || arg == "json" && args[i-1] == "--format" {
			return true
		}
	}
	return false
}

// emit prints a verb's result: with --json as an Evidence record, and otherwise through forPeople.
// The links are the ids of the evidence that the result was made from.
func emit(c *cli.Context, result any, forPeople func(w io.Writer), links ...string) error {
	if !wantsJSON(c) {
		var text strings.Builder
		forPeople(&text)
		_, err := fmt.Print(inert(text.String()))
		return err
	}
	record, err := evidence.NewRecord(operation(c), parameters(c), result, links...)
	if err != nil {
		return err
	}
	return printJSON(record)
}

var controlCode = regexp.MustCompile(`[^\P{Cc}\n\t]`)

// inert spells out the control codes in all that we print for people, since it may quote a stranger's files.
func inert(text string) string { return controlCode.ReplaceAllStringFunc(text, escape.Terminal) }

// operation is the verb's full name with underscores, as Evidence spells it.
func operation(c *cli.Context) string {
	words := strings.Fields(c.Command.HelpName)[1:]
	return strings.ReplaceAll(strings.Join(words, "_"), "-", "_")
}

// privateFlags hold values that must not be printed back.
var privateFlags = map[string]bool{"redact": true, "agent-command": true}

// parameters records the command line: each argument and each flag that was given.
func parameters(c *cli.Context) map[string]any {
	given := map[string]any{"arguments": append([]string{}, c.Args().Slice()...)}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if !c.IsSet(name) || name == "json" || name == "format" || privateFlags[name] {
			continue
		}
		key := strings.ReplaceAll(name, "-", "_")
		switch flag.(type) {
		case *cli.StringSliceFlag:
			given[key] = c.StringSlice(name)
		case *cli.DurationFlag:
			given[key] = c.Duration(name).String()
		default:
			given[key] = c.Value(name)
		}
	}
	return given
}

// printJSON writes to stdout: indented for a terminal, compact for a pipe.
func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	if isTerminal(os.Stdout) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(value)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

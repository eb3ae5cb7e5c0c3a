package main

import (
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/internal/fault"
)

// repeated is how the cli package shows a flag that repeats, which doubles the width of the column of names.
var repeated = regexp.MustCompile(` \[ --.* \](\t.*)`)

func init() {
	plain := cli.FlagStringer
	cli.FlagStringer = func(flag cli.Flag) string { return repeated.ReplaceAllString(plain(flag), "$1 (repeats)") }
}

// needVerb answers a command line that names no verb, or one that we do not have.
func needVerb(c *cli.Context) error {
	if !c.Args().Present() {
		if c.Command.Name == c.App.Name {
			return cli.ShowAppHelp(c)
		}
		return cli.ShowSubcommandHelp(c)
	}
	known := flagNames(c) // `rea version` means --version.
	for _, verb := range c.Command.Subcommands {
		known = append(known, verb.Names()...)
	}
	return mistyped(c, "command", c.Args().First(), known)
}

func usageError(c *cli.Context, err error, _ bool) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return fault.Invalid("%w", err).WithHint("%s", seeHelp(c))
	}
	return mistyped(c, "flag", "--"+typed, flagNames(c))
}

func flagNames(c *cli.Context) (names []string) {
	for _, flag := range c.Command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func mistyped(c *cli.Context, what, typed string, known []string) error {
	hint := strings.TrimSpace(fault.Suggest(typed, known) + " " + seeHelp(c))
	return fault.Invalid("unknown %s %q", what, typed).At(typed).WithHint("%s", hint)
}

// seeHelp names the verb by its alias, which is the shorter.
func seeHelp(c *cli.Context) string {
	name := c.Command.HelpName
	if len(c.Command.Aliases) > 0 {
		name = c.App.Name + " " + c.Command.Aliases[0]
	}
	return "`" + name + " --help` has an example"
}

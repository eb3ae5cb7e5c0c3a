package main

import (
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"rea/internal/fault"
)

// verbs lists the commands as a user meets them, which is their order in --help.
func verbs() []*cli.Command {
	return []*cli.Command{
		demoVerb(), doctorVerb(), captureVerb(), playVerb(), inspectVerb(), describeVerb(), exportVerb(), verifyVerb(),
		auditVerb(), witnessVerb(), reviewVerb(), serveVerb(), measureVerb(), taskVerb(), checkVerb(), publishVerb(),
		mcpVerb(), completionVerb(), containerVerb(),
	}
}

func newApp() *cli.App {
	app := &cli.App{
		Name:  "rea",
		Usage: "turn one demonstration in a desktop application into an environment for agents",
		Description: `Example:
  rea capture --private --home start --desktop-entry abiword --output cap
  rea export cap bundle --prompt "Change the meeting time to 2:30 PM and save."
  rea witness bundle`,
		Version:                   version(),
		Flags:                     outputFlags(),
		Action:                    needVerb,
		OnUsageError:              usageError,
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, verb := range verbs() {
		app.Commands = append(app.Commands, complete(verb))
	}
	return app
}

// complete gives a verb, and those under it, what all have in common.
func complete(verb *cli.Command) *cli.Command {
	verb.Flags = append(verb.Flags, outputFlags()...)
	verb.OnUsageError = usageError
	verb.HideHelpCommand = true
	if verb.Action == nil {
		verb.Action = needVerb
	}
	for _, flag := range verb.Flags {
		if list, ok := flag.(*cli.StringSliceFlag); ok {
			list.KeepSpace = true
		}
	}
	for _, sub := range verb.Subcommands {
		complete(sub)
	}
	return verb
}

// needVerb answers a command line that names no verb, or one that we do not have.
func needVerb(c *cli.Context) error {
	if !c.Args().Present() {
		if c.Command.Name == c.App.Name {
			return cli.ShowAppHelp(c)
		}
		return cli.ShowSubcommandHelp(c)
	}
	var known []string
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
	var known []string
	for _, flag := range c.Command.Flags {
		known = append(known, "--"+flag.Names()[0])
	}
	return mistyped(c, "flag", "--"+typed, known)
}

func mistyped(c *cli.Context, what, typed string, known []string) error {
	hint := strings.TrimSpace(fault.Suggest(typed, known) + " " + seeHelp(c))
	return fault.Invalid("unknown %s %q", what, typed).At(typed).WithHint("%s", hint)
}

func seeHelp(c *cli.Context) string { return "`" + c.Command.HelpName + " --help` has an example" }

// version is the module's version, which Go derives from the commit that was built.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

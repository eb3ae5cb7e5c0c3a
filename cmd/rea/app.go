package main

import (
	"cmp"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// verbs lists the commands as a user meets them, which is their order in --help.
func verbs() []*cli.Command {
	return []*cli.Command{
		demoVerb(), doctorVerb(), captureVerb(), playVerb(), inspectVerb(), describeVerb(), exportVerb(), verifyVerb(),
		auditVerb(), witnessVerb(), reviewVerb(), serveVerb(), measureVerb(), taskVerb(), varyVerb(), checkVerb(), publishVerb(),
		mcpVerb(), completionVerb(), containerVerb(), contentVerb(),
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

// stampedVersion is set by scripts/build.
var stampedVersion string

// version names the commit that was built. Go derives the module's version from it, where there is no stamp.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && stampedVersion == "" && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(stampedVersion, "devel")
}

package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/urfave/cli/v2"

	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"rea": main}) }

// TestScripts runs testdata/*.txtar. In them, $TESTDATA is the project's
// testdata folder, and `exits N rea ...` runs a command that must exit with N.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testenv.Path("testdata"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

func TestEveryVerbHasAnExample(t *testing.T) {
	var visit func([]*cli.Command)
	visit = func(verbs []*cli.Command) {
		for _, verb := range verbs {
			if !strings.Contains(verb.Description, "Example") || !strings.Contains(verb.Description, "rea ") {
				t.Errorf("%s has no example in its help", verb.Name)
			}
			visit(verb.Subcommands)
		}
	}
	visit(newApp().Commands)
}

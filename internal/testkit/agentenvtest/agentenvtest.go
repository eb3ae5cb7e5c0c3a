// Package agentenvtest puts a bundle through the installed agentenv packages.
//
// The release that the tests install has no computer_app, so
// computer_app_double.py stands in for what a bundle's module imports. docs/agentenv.md says what is real.
package agentenvtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// A Bundle is one bundle's module, loaded in a Python process with a home of its own.
type Bundle struct {
	// Home is where the module plants its seed.
	Home string

	t       testing.TB
	stdin   io.Writer
	replies *json.Decoder
}

// Load imports a bundle's module, with env added to a bare environment and a bus of its own.
func Load(t testing.TB, dir string, env ...string) *Bundle {
	t.Helper()
	scratch := t.TempDir()
	b := &Bundle{t: t, Home: filepath.Join(scratch, "home")}
	testenv.Must(0, os.Mkdir(b.Home, 0o700))
	cmd := exec.Command(testenv.Program(t, "dbus-run-session"), "--",
		testenv.Venv(t, "python"), "-B", testenv.Path("internal", "testkit", "agentenvtest", "driver.py"), dir)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = scratch, t.Output(), time.Second
	cmd.Env = append([]string{"HOME=" + b.Home, "XDG_RUNTIME_DIR=" + scratch, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}, env...)
	stdin := testenv.Must(cmd.StdinPipe())
	b.stdin, b.replies = stdin, json.NewDecoder(testenv.Must(cmd.StdoutPipe()))
	testenv.Must(0, cmd.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	return b
}

// Try calls a method of driver.py's Driver, and returns the exception that it raised.
func (b *Bundle) Try(result any, method string, arguments ...any) error {
	b.t.Helper()
	reply := struct {
		Result any    `json:"result"`
		Error  string `json:"error"`
	}{Result: result}
	if err := json.NewEncoder(b.stdin).Encode(append([]any{method}, arguments...)); err != nil {
		b.t.Fatalf("%s: %v", method, err)
	}
	if err := b.replies.Decode(&reply); err != nil {
		b.t.Fatalf("%s: %v", method, err)
	}
	if reply.Error != "" {
		return errors.New(reply.Error)
	}
	return nil
}

func call[T any](b *Bundle, method string, arguments ...any) (result T) {
	b.t.Helper()
	if err := b.Try(&result, method, arguments...); err != nil {
		b.t.Fatalf("%s: %v", method, err)
	}
	return result
}

// An Inspection is what the framework makes of a bundle with no computer.
type Inspection struct {
	Framework, Protocol, Description string
	// Entries gives the type of each KIND/NAME that the parser found.
	Entries     map[string]string
	Config      map[string]string
	DryRun      DryRun `json:"dry_run"`
	Declaration struct {
		Packages struct{ Apt []string }
		Sources  []struct {
			Apt, Suite, Key string
			Components      []string
		}
		Downloads []struct{ URL, SHA256, To string }
		Run       []struct{ Script string }
		Paths     []string
		Launch    struct {
			Command []string
			Window  map[string]string
		}
	}
}

// A DryRun is the outcome of `agent-env run --task smoke --dry-run`.
type DryRun struct {
	Code   int
	Output string
}

// Data is the answer to data/get.
type Data struct {
	Files memfs.Files
	State map[string]map[string]any
}

// A Grade is verify.py's rows, and the framework's score of them.
type Grade struct {
	Score   float64
	Results []struct {
		ID, Description string
		Result, Settled bool
	}
}

// Inspect parses the bundle, dry-runs it and reads its declaration.
func (b *Bundle) Inspect() Inspection { return call[Inspection](b, "inspect") }

// Prompts returns a task's prompt as the framework reads it, and as verify.py has it.
func (b *Bundle) Prompts(task string) []string { return call[[]string](b, "prompts", task) }

// Serve constructs the module, which seeds the home, and serves it on loopback.
func (b *Bundle) Serve() { call[string](b, "serve") }

// Attach makes RunStep and Verify grade the computer at url.
func (b *Bundle) Attach(url string) { call[any](b, "attach", url) }

// Stop ends the server, and leaves the home as it is.
func (b *Bundle) Stop() { call[any](b, "stop") }

// Get is data/get, through the real client, as are Add and Reset.
func (b *Bundle) Get() Data { return call[Data](b, "get") }

// Add is data/add.
func (b *Bundle) Add(files memfs.Files) { call[any](b, "add", files) }

// Reset is data/reset.
func (b *Bundle) Reset() { call[any](b, "reset") }

// RunStep has the framework's own verifier step grade the task, under the task's settle rule.
func (b *Bundle) RunStep(task string) Grade { return call[Grade](b, "run_step", task) }

// RunStepReplying is RunStep after an agent whose last message was reply.
func (b *Bundle) RunStepReplying(task, reply string) Grade {
	return call[Grade](b, "run_step", task, reply)
}

// Verify runs the task's verify.py with no hold. After each of its reads, the next of saves lands in the home.
func (b *Bundle) Verify(task string, saves ...memfs.Files) Grade {
	return call[Grade](b, "verify", task, 0, 60, append([]memfs.Files{}, saves...))
}

// Lint fails the test unless ruff and mypy accept each Python file that export generated.
func Lint(t testing.TB, dirs ...string) {
	t.Helper()
	// mypy takes one module of a name, and every verifier is called verify.
	scratch, config := t.TempDir(), testenv.Path("pyproject.toml")
	var files []string
	for _, dir := range dirs {
		in := func(folder string) []string {
			return testenv.Must(filepath.Glob(filepath.Join(dir, folder, "*", "*.py")))
		}
		for _, file := range append(in("artifacts"), in("envs")...) {
			files = append(files, filepath.Join(scratch, fmt.Sprintf("m%d_%s", len(files), filepath.Base(file))))
			testenv.Must(0, os.WriteFile(files[len(files)-1], testenv.Must(os.ReadFile(file)), 0o600))
		}
	}
	if len(files) == 0 {
		t.Fatalf("no Python in %s", dirs)
	}
	for _, argv := range [][]string{
		{"ruff", "check", "--no-cache", "--config", config},
		{"mypy", "--config-file", config, "--cache-dir", testenv.Path(".mypy_cache")},
	} {
		if out, err := exec.Command(testenv.Venv(t, argv[0]), append(argv[1:], files...)...).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", argv[0], err, out)
		}
	}
}

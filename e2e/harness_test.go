// Package e2e tests the built rea binary against real applications.
//
// Each application is captured and exported once, for all tests. While working
// on a test, set REA_E2E_CACHE to a folder to keep the captures between runs.
package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"rea/internal/testkit/testenv"
)

var (
	workDir string // shared by all tests, and readable by other users
	binary  string // the rea under test
)

func TestMain(m *testing.M) {
	workDir = testenv.Must(os.MkdirTemp("", "rea-e2e-"))
	defer os.RemoveAll(workDir)
	binary = filepath.Join(workDir, "rea")
	build := exec.Command("go", "build", "-o", binary, "rea/cmd/rea")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil || os.Chmod(workDir, 0o755) != nil {
		panic(fmt.Sprintf("building rea: %v\n%s", err, out))
	}
	m.Run()
}

// An outcome is what one run of a command printed, and its exit code.
type outcome struct {
	command, stdout, stderr string
	code                    int
}

func (o outcome) String() string {
	return fmt.Sprintf("%s: exit code %d\n%s%s", o.command, o.code, o.stdout, o.stderr)
}

// hung is many times what any command takes.
const hung = 6 * time.Minute

// execute runs a prepared command to its end. One that hangs gets SIGQUIT, at which rea prints where it waits.
func execute(cmd *exec.Cmd) outcome {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Minute // A child of its own may be what hangs, and holds the pipes.
	if err := cmd.Start(); err != nil {
		stderr.WriteString(err.Error())
	} else {
		defer time.AfterFunc(hung, func() { _ = cmd.Process.Signal(syscall.SIGQUIT) }).Stop()
		_ = cmd.Wait() // The exit code tells.
	}
	return outcome{strings.Join(cmd.Args, " "), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// rea runs the binary, which must exit with code.
func rea(t testing.TB, code int, args ...string) outcome {
	t.Helper()
	got := execute(exec.Command(binary, args...))
	if got.code != code {
		t.Fatalf("want exit code %d from %s", code, got)
	}
	return got
}

// result decodes the normalized_result of a run with --json.
func result[T any](t testing.TB, run outcome) T {
	t.Helper()
	var record struct {
		Result T `json:"normalized_result"`
	}
	if err := json.Unmarshal([]byte(run.stdout), &record); err != nil {
		t.Fatalf("%v in the output of %s", err, run)
	}
	return record.Result
}

// eachApp runs a parallel subtest for each of the five applications.
func eachApp(t *testing.T, test func(*testing.T, testenv.App)) {
	for _, app := range testenv.Apps("apps") {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			test(t, app)
		})
	}
}

func application(name string) testenv.App { return testenv.LoadApp("apps", name) }

var made sync.Map // folder -> func() outcome

// once runs rea to make dir, unless this run or a cached one has made it.
func once(t testing.TB, dir string, args ...string) string {
	t.Helper()
	build, _ := made.LoadOrStore(dir, sync.OnceValue(func() outcome {
		if _, err := os.Stat(dir); err == nil {
			return outcome{}
		}
		return execute(exec.Command(binary, args...))
	}))
	if got := build.(func() outcome)(); got.code != 0 {
		t.Fatal(got)
	}
	return dir
}

// captured returns the shared private capture of an application doing its demo.sh.
func captured(t testing.TB, app testenv.App) string {
	t.Helper()
	dir := filepath.Join(cmp.Or(os.Getenv("REA_E2E_CACHE"), workDir), app.Name)
	args := []string{
		"capture", "--private", "--home", app.Path("start"), "--desktop-entry", app.DesktopEntry,
		"--drive", "sh '" + app.Path("demo.sh") + "'", "--output", dir,
	}
	for _, argument := range app.Arguments {
		if strings.HasPrefix(argument, "~/") { // The desktop entry has the others.
			args = append(args, "--argument", argument)
		}
	}
	return once(t, dir, args...)
}

// published returns the shared bundle with an application's hand-written checks. Tests only read it.
func published(t testing.TB, app testenv.App) string {
	t.Helper()
	task := app.Path("checks.json")
	if _, err := os.Stat(task); err != nil {
		task = app.Path("task.json")
	}
	dir := filepath.Join(workDir, app.Name+"-published")
	return once(t, dir, "export", captured(t, app), dir, "--task", task)
}

// drafted returns the shared bundle whose checks come from the prompt alone. Tests only read it.
func drafted(t testing.TB, app testenv.App) string {
	t.Helper()
	dir := filepath.Join(workDir, app.Name+"-drafted")
	return once(t, dir, "export", captured(t, app), dir, "--prompt", app.Task.Prompt, "--task-name", app.Task.Name)
}

// onDisk writes files into a folder of the test's own.
func onDisk(t testing.TB, files fs.FS) string {
	t.Helper()
	// Not t.TempDir: agentenv restricts the characters in a bundle's path, and a test's name is in that one.
	dir := testenv.Must(os.MkdirTemp(workDir, "own-"))
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

// copied returns a copy of a shared bundle that the test may change.
func copied(t testing.TB, dir string) string {
	t.Helper()
	return onDisk(t, os.DirFS(dir))
}

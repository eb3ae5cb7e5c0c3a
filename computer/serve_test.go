package computer

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/testkit/testenv"
)

// A site is where a test's computer is served.
type site struct {
	Addresses
	agent string
}

func serve(t *testing.T, pc *Computer) site {
	listener, agent := testenv.Must(net.Listen("tcp", "127.0.0.1:0")), testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- pc.Serve(ctx, listener, ServeOptions{Agent: agent}) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
	})
	return site{pc.Addresses(listener), pc.Addresses(agent).MCP}
}

func python(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.Command(testenv.Venv(t, "python"), append([]string{"-B"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// written puts the bundle on disk, and returns the path of its task's verify.py.
func written(t *testing.T, b *bundle.Bundle) string {
	b.Dir = filepath.Join(b.Dir, "bundle")
	testenv.Must(b.Write(t.Context(), b.Dir))
	return filepath.Join(b.Dir, "artifacts", b.Tasks[0].Name+"-check", "verify.py")
}

func TestAgentenvsConformanceProbePasses(t *testing.T) {
	t.Parallel()
	pc, _ := boot(t, terminal.Bundle(t))
	output := python(t, "-m", "agentenv_protocol.computer.conformance", "--level", "basic", serve(t, pc).URL)
	if strings.Count(output, "PASS ") < 15 {
		t.Errorf("the probe checked too little:\n%s", output)
	}
}

func TestTheRealPythonClients(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	task := b.Tasks[0]
	task.Readers = []check.Reader{{ID: "count", File: terminal.List, Output: "lines", Argv: []string{"sh", "-c", `echo REA $(wc -l <"$0")`, "{file}"}}}
	task.Checks = append(task.Checks, check.Check{ID: "two", Kind: "lines_present", File: terminal.List, Reader: "count", Lines: []string{"2"}})
	task.Settle.HoldMS = 0
	verifier := written(t, b)
	pc, _ := boot(t, b)
	python(t, filepath.Join("testdata", "clients.py"), serve(t, pc).URL, verifier)
}

func TestAnAgentsAddressServesTheScreenAlone(t *testing.T) {
	t.Parallel()
	pc, _ := boot(t, terminal.Bundle(t))
	at := serve(t, pc)
	for _, path := range []string{strings.TrimPrefix(at.Data, at.URL), "/agentenv", "/.well-known/agent-env.json"} {
		reply := testenv.Must(http.Post(strings.TrimSuffix(at.agent, "/mcp")+path, "application/json", nil))
		if must(t, reply.Body.Close()); reply.StatusCode != http.StatusNotFound {
			t.Errorf("%s answered %s", path, reply.Status)
		}
	}
	python(t, filepath.Join("testdata", "agent.py"), at.agent)
	client := exec.Command(testenv.Program(t, "node"), filepath.Join("testdata", "agent.cjs"), at.agent)
	client.Env = append(os.Environ(), "NODE_PATH="+testenv.Path(".tools", "mcp-typescript", "node_modules"))
	if output, err := client.CombinedOutput(); err != nil {
		t.Errorf("the TypeScript SDK: %v\n%s", err, output)
	}
}

// elsewhere is a listener that says that other machines can reach it.
type elsewhere struct{ net.Listener }

func (elsewhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestATokenIsMadeOffLoopback(t *testing.T) {
	local := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer local.Close()
	t.Setenv("AGENTENV_CONTROL_TOKEN", "")
	none, _ := ControlToken(local)
	if token, made := ControlToken(elsewhere{}); none != "" || !made || len(token) < 20 {
		t.Errorf("the tokens are %q and %q", none, token)
	}
	t.Setenv("AGENTENV_CONTROL_TOKEN", "sesame")
	if token, made := ControlToken(elsewhere{}); made || token != "sesame" {
		t.Errorf("the user's token became %q", token)
	}
}

func TestTheTrainersLoopInTheDocs(t *testing.T) {
	t.Parallel()
	page := testenv.Must(os.ReadFile(testenv.Path("docs", "computer.md")))
	loop, calls := filepath.Join(t.TempDir(), "train.py"), filepath.Join(t.TempDir(), "calls.json")
	must(t, os.WriteFile(loop, regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(page)[1], 0o644))
	typing := func(line string) []any { return []any{[]any{"computer_type", map[string]string{"text": line + "\n"}}} }
	must(t, os.WriteFile(calls, testenv.Must(json.Marshal([]any{typing(terminal.Solution), typing("true")})), 0o644))

	b := terminal.Bundle(t)
	verifier := written(t, b)
	pc, _ := boot(t, b)
	at := serve(t, pc)
	for _, packages := range []string{"", testenv.Path(".tools", "mcp-python-2")} { // agentenv's own mcp, and the newest.
		train := exec.Command(testenv.Venv(t, "python"), "-B", loop, at.URL, at.agent, verifier, calls)
		train.Env = append(os.Environ(), "PYTHONPATH="+packages)
		if got, err := train.CombinedOutput(); err != nil || string(got) != "reward 1.0\nreward 0.0\n" {
			t.Errorf("with %q the loop printed:\n%s", packages, got)
		}
	}
	testenv.Must(os.Stat(testenv.Path(".tools", "mcp-python-2", "mcp")))
}

func TestServingEndsWithTheDesktop(t *testing.T) {
	terminal.LeavesNothing(t)
	for program, want := range terminal.Breakdowns {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			pc, _ := boot(t, terminal.Bundle(t))
			_ = pc.Replay(t.Context(), terminal.Kill(program), nil) // It may lose its screen.
			err := pc.Serve(t.Context(), testenv.Must(net.Listen("tcp", "127.0.0.1:0")), ServeOptions{})
			for _, err := range []error{err, pc.Reset(t.Context())} {
				if err == nil || err.Error() != want {
					t.Errorf("got %v, want %s", err, want)
				}
			}
		})
	}
}

func TestServingOutlastsTheApplication(t *testing.T) {
	terminal.LeavesNothing(t)
	warnings := make(chan string, 2)
	pc := testenv.Must(Boot(t.Context(), terminal.Bundle(t), Options{Warn: func(message string) { warnings <- message }}))
	t.Cleanup(func() { must(t, pc.Close()) })
	address := serve(t, pc).URL
	ready := func() string {
		reply := testenv.Must(http.Get(address + "/agentenv/ext/computer-ready/status"))
		defer reply.Body.Close()
		return string(testenv.Must(io.ReadAll(reply.Body)))
	}
	must(t, pc.Replay(t.Context(), terminal.Kill("xterm"), nil))
	const want = "xterm exited with status 137 (SIGKILL)"
	if warning := <-warnings; !strings.Contains(warning, want) || !strings.Contains(ready(), want) || files(t, pc)[terminal.List] == nil {
		t.Errorf("the user was told %q, and a client %s", warning, ready())
	}
	must(t, pc.Reset(t.Context()))
	must(t, pc.Reset(t.Context()))
	if !strings.Contains(ready(), `"ready":true`) || len(warnings) > 0 {
		t.Errorf("after a reset a client is told %s, with %d further warnings", ready(), len(warnings))
	}
}

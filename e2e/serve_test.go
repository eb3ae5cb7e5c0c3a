package e2e

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/testkit/testenv"
)

// serving starts `rea serve`, with further variables, and returns it with the address that it printed.
func serving(t *testing.T, dir string, env ...string) (*exec.Cmd, string) {
	t.Helper()
	cmd := exec.Command(binary, "serve", dir, "--listen", "127.0.0.1:0")
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	stdout := testenv.Must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*`).FindString(line)
	if address == "" {
		_ = cmd.Wait()
		t.Fatalf("rea serve printed %q\n%s", line, &stderr)
	}
	return cmd, address
}

func TestAWitnessOverTheWire(t *testing.T) {
	t.Parallel()
	const token = "AGENTENV_CONTROL_TOKEN=sesame"
	dir := copied(t, published(t, application("abiword")))
	server, address := serving(t, dir, token)
	if refused := rea(t, 1, "verify", dir, "--url", address); !strings.Contains(refused.stderr, "AGENTENV_CONTROL_TOKEN") {
		t.Errorf("without the token: %s", refused)
	}

	witness := exec.Command(binary, "witness", dir, "--url", address, "--json")
	witness.Env = append(os.Environ(), token)
	got := execute(witness)
	if w := result[runs.Witness](t, got); got.code != 0 || w.Verdict != runs.Held || w.Computer.Kind != runs.Remote || w.Computer.Version == "" {
		t.Error(got)
	}

	if err := server.Process.Signal(syscall.SIGTERM); err != nil || server.Wait() == nil || server.ProcessState.ExitCode() != 143 {
		t.Errorf("after SIGTERM the server ended with %v (%v)", server.ProcessState, err)
	}
}

func TestAServedComputerTakesFilesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	dir, temp := published(t, application("writer")), t.TempDir()
	b := testenv.Must(bundle.Open(dir))
	server, address := serving(t, dir, "TMPDIR="+temp)

	// With work unsaved, the application has to be killed, and must then not start on an offer to recover it.
	session := testenv.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: address + "/mcp"}, nil))
	testenv.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "computer_type", Arguments: map[string]any{"text": "unsaved", "screenshot": true}}))
	document := b.Manifest.Launch.Documents[0]
	part := map[string]any{
		"kind":     "file",
		"file":     map[string]string{"bytes": base64.StdEncoding.EncodeToString(testenv.Must(fs.ReadFile(b.Tasks[0].End, document)))},
		"metadata": map[string]any{"urn:agentenv:data-objects/v1": map[string]string{"path": document}},
	}
	add := testenv.Must(json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "data/add", "params": map[string]any{"parts": []any{part}}}))
	testenv.Must(http.Post(address+"/svc/"+b.Manifest.Name+"/agentenv", "application/json", bytes.NewReader(add))).Body.Close()
	rea(t, 0, "verify", dir, "--url", address)

	// Every process of the computer has the temporary folder in its mounts or its command line.
	left := func() (traces []string) {
		for _, name := range append(testenv.Must(filepath.Glob("/proc/*/mountinfo")), testenv.Must(filepath.Glob("/proc/*/cmdline"))...) {
			if text, _ := os.ReadFile(name); bytes.Contains(text, []byte(filepath.Base(filepath.Dir(temp)))) {
				traces = append(traces, name)
			}
		}
		return append(traces, testenv.Must(filepath.Glob(temp+"/*"))...)
	}
	if before := left(); len(before) < 5 || server.Process.Kill() != nil {
		t.Fatalf("the running computer shows as only %q", before)
	}
	for deadline := time.Now().Add(time.Minute); left() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("after kill -9 there is still %q", left())
		}
	}
}

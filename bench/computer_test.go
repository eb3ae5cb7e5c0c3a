package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer"
	"rea/export/bundle"
	"rea/internal/testkit/testenv"
)

// BenchmarkReady times `rea serve` to its first line, and data/reset, against the application's bare
// launch on a running X server. A boot's ratio is to that launch plus the X server's own start.
func BenchmarkReady(b *testing.B) {
	for _, app := range testenv.Apps("apps") {
		b.Run(app.Name, func(b *testing.B) {
			env := bundleOf(b, app)
			var server, bare, boot, reset []time.Duration
			for range max(b.N, 5) {
				desktop := startBareDesktop(b)
				server, bare = append(server, desktop.serverStart), append(bare, desktop.launch(b, env))
				desktop.close()

				var pc *served
				boot = append(boot, timed(func() { pc = serve(b, env) }))
				reset = append(reset, timed(func() { pc.reset(b) }))
				pc.stop()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(middle(server), "xvfb-ms")
			b.ReportMetric(middle(bare), "bare-ms")
			b.ReportMetric(middle(boot)/(middle(bare)+middle(server)), "boot/bare")
			b.ReportMetric(middle(reset)/middle(bare), "reset/bare")
		})
	}
}

// BenchmarkStep times a click and a PNG screenshot through `rea serve`, against xdotool and import.
func BenchmarkStep(b *testing.B) {
	env := bundleOf(b, testenv.LoadApp("apps", "abiword"))
	desktop := startBareDesktop(b)
	desktop.launch(b, env)
	step := serve(b, env).stepper(b)
	var ours, theirs []time.Duration
	for i := range max(b.N, 30) {
		x := 400 + 20*(i%10)
		ours = append(ours, timed(func() { step(x) }))
		theirs = append(theirs, timed(func() {
			// Without --delay 0, xdotool would sleep for 100 ms after the click.
			desktop.run(b, "xdotool", "mousemove", strconv.Itoa(x), "400", "click", "--delay", "0", "1")
			desktop.run(b, "import", "-window", "root", "png:-")
		}))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(middle(ours), "step-ms")
	b.ReportMetric(middle(theirs)/middle(ours), "times-as-fast")
}

// BenchmarkMemory gives the PSS of all of one computer's processes but its application, with eight
// running, each of which has taken a hundred steps.
func BenchmarkMemory(b *testing.B) {
	app := testenv.LoadApp("apps", "abiword")
	env := bundleOf(b, app)
	computers := make([]*served, 8)
	for i := range computers {
		computers[i] = serve(b, env)
		step := computers[i].stepper(b)
		for i := range 100 {
			step(400 + 20*(i%10))
		}
	}
	total := 0
	for _, pc := range computers {
		total += pssOfTree(strconv.Itoa(pc.cmd.Process.Pid), app.Executable)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(total)/1e6/float64(len(computers)), "MB/computer")
}

var pssLine = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// pssOfTree sums the PSS, in bytes, of a process and its descendants, but for the program called except.
func pssOfTree(pid, except string) (total int) {
	name, _ := os.ReadFile("/proc/" + pid + "/comm")
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
	if match := pssLine.FindSubmatch(rollup); match != nil && string(bytes.TrimSpace(name)) != except {
		total = 1024 * testenv.Must(strconv.Atoi(string(match[1])))
	}
	for _, name := range testenv.Must(filepath.Glob("/proc/[0-9]*/status")) {
		if status, _ := os.ReadFile(name); bytes.Contains(status, []byte("\nPPid:\t"+pid+"\n")) {
			total += pssOfTree(filepath.Base(filepath.Dir(name)), except)
		}
	}
	return total
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

// middle is the median, in milliseconds.
func middle(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2]) / float64(time.Millisecond)
}

// bundleOf writes a bundle, with no task, that opens the application on its starting files.
func bundleOf(b *testing.B, app testenv.App) *bundle.Bundle {
	argv := []string{app.Executable}
	for _, argument := range app.Arguments {
		argv = append(argv, strings.Replace(argument, "~", bundle.Home, 1))
	}
	env := &bundle.Bundle{Dir: filepath.Join(b.TempDir(), "bundle"), Seed: app.Files("start"), Manifest: bundle.Manifest{
		Name:    app.Name,
		Install: bundle.Install{Packages: []string{app.Package}},
		Launch:  bundle.Launch{Argv: argv, Window: bundle.Window{Class: app.WindowClass}},
		Paths:   app.Files("start").Names(),
	}}
	testenv.Must(env.Write(b.Context(), env.Dir))
	reaBinary() // The build must not be timed.
	return env
}

// A served is a running `rea serve`.
type served struct {
	computer.Addresses
	cmd *exec.Cmd
}

func serve(b *testing.B, env *bundle.Bundle, flags ...string) *served {
	s := &served{cmd: exec.Command(reaBinary(), append([]string{"serve", env.Dir, "--json"}, flags...)...)}
	stdout := testenv.Must(s.cmd.StdoutPipe())
	if err := s.cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(s.stop)
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	record := struct {
		Result *computer.Addresses `json:"normalized_result"`
	}{&s.Addresses}
	if json.Unmarshal(line, &record) != nil || s.URL == "" {
		b.Fatalf("rea serve printed %s", line)
	}
	return s
}

func (s *served) stop() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	_ = s.cmd.Wait()
}

func (s *served) reset(b *testing.B) {
	reply := testenv.Must(http.Post(s.Data, "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"data/reset"}`)))
	defer reply.Body.Close()
	var answer struct{ Error any }
	if err := json.NewDecoder(reply.Body).Decode(&answer); err != nil || answer.Error != nil {
		b.Fatal(err, answer.Error)
	}
}

// stepper returns a function that clicks at x and takes a screenshot, in two calls.
func (s *served) stepper(b *testing.B) func(x int) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
	session := testenv.Must(client.Connect(b.Context(), &mcp.StreamableClientTransport{Endpoint: s.MCP}, nil))
	call := func(name string, arguments map[string]int) {
		if result := testenv.Must(session.CallTool(b.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})); result.IsError {
			b.Fatal(result.StructuredContent)
		}
	}
	return func(x int) {
		call("computer_click", map[string]int{"x": x, "y": 400})
		call("computer_screenshot", map[string]int{})
	}
}

package e2e

import (
	"bytes"
	"encoding/json"
	"image/png"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/testkit/testenv"
)

type fields = map[string]any

// A builderClient is a real MCP client of one `rea mcp`, which has a temporary folder and a configuration of its own.
type builderClient struct {
	t            *testing.T
	server       *exec.Cmd
	session      *mcp.ClientSession
	temp, config string
	stderr       bytes.Buffer
	// heard is all that the server has answered.
	heard strings.Builder
	mu    sync.Mutex
	wait  func() error
}

func startBuilder(t *testing.T) *builderClient {
	b := &builderClient{t: t, server: exec.Command(binary, "mcp"), temp: onDisk(t, noFiles), config: t.TempDir()}
	b.server.Env = append(os.Environ(), "TMPDIR="+b.temp, "XDG_CONFIG_HOME="+b.config)
	b.server.Stderr = &b.stderr
	transport := &mcp.IOTransport{Reader: io.NopCloser(testenv.Must(b.server.StdoutPipe())), Writer: testenv.Must(b.server.StdinPipe())}
	if err := b.server.Start(); err != nil {
		t.Fatal(err)
	}
	b.wait = sync.OnceValue(b.server.Wait)
	b.session = testenv.Must(mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil))
	t.Cleanup(func() { _ = transport.Writer.Close(); _ = b.wait() })
	return b
}

// A toolReply is a result's structured content and its text.
type toolReply struct {
	fields
	text    string
	picture []byte
	refused bool
}

// at follows keys into the structured content.
func (r toolReply) at(keys ...string) (value any) {
	value = r.fields
	for _, key := range keys {
		object, _ := value.(fields)
		value = object[key]
	}
	return value
}

func (b *builderClient) try(tool string, arguments fields) toolReply {
	b.t.Helper()
	got, err := b.session.CallTool(b.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		b.t.Fatalf("%s: %v", tool, err)
	}
	reply := toolReply{refused: got.IsError}
	reply.fields, _ = got.StructuredContent.(fields)
	for _, content := range got.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			reply.text += content.Text
		case *mcp.ImageContent:
			reply.picture = content.Data
		}
	}
	if reply.picture != nil && (reply.fields != nil || json.Unmarshal([]byte(reply.text), &reply.fields) != nil && !reply.refused) {
		b.t.Errorf("beside its picture, %s gave the text %q and the structured content %v", tool, reply.text, got.StructuredContent)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.heard.WriteString(reply.text + string(testenv.Must(json.Marshal(reply.fields))))
	return reply
}

func (b *builderClient) call(tool string, arguments fields) toolReply {
	b.t.Helper()
	reply := b.try(tool, arguments)
	if reply.refused {
		b.t.Fatalf("%s %v: %s", tool, arguments, reply.text)
	}
	return reply
}

// A buildComputer adds its id to each call.
type buildComputer struct {
	*builderClient
	id any
}

func (b *builderClient) computer(source fields) buildComputer {
	b.t.Helper()
	reply := b.call("start_build_computer", fields{"source": source})
	if size, err := png.DecodeConfig(bytes.NewReader(reply.picture)); err != nil || size.Width != 1280 || size.Height != 800 {
		b.t.Fatalf("the first screenshot is %+v: %v", size, err)
	}
	return buildComputer{b, reply.at("computer_id")}
}

func (c buildComputer) with(arguments fields) fields {
	all := fields{"computer_id": c.id}
	maps.Copy(all, arguments)
	return all
}

func (c buildComputer) do(tool string, arguments fields) toolReply {
	c.t.Helper()
	return c.call(tool, c.with(arguments))
}

func (c buildComputer) refuses(tool string, arguments fields, want string) {
	c.t.Helper()
	if reply := c.try(tool, c.with(arguments)); !reply.refused || !strings.Contains(reply.text, want) {
		c.t.Fatalf("%s %v: want a refusal with %q, got %s", tool, arguments, want, reply.text)
	}
}

func (c buildComputer) press(chord string) {
	c.t.Helper()
	c.do("act_on_build_computer", fields{"action": "key", "keys": chord})
}

func (c buildComputer) write(text string) {
	c.t.Helper()
	c.do("act_on_build_computer", fields{"action": "type", "text": text})
}

// leftBehind lists the server's temporary files, and the processes that name their folder.
func (b *builderClient) leftBehind() []string {
	left := testenv.Must(filepath.Glob(filepath.Join(b.temp, "*")))
	for _, file := range testenv.Must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(b.temp)) {
			left = append(left, string(line))
		}
	}
	return left
}

func (b *builderClient) wantNothingLeft() {
	b.t.Helper()
	if left := b.leftBehind(); len(left) > 0 {
		b.t.Errorf("left behind: %q", left)
	}
}

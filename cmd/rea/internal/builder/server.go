package builder

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/fault"
)

// Options are what the server shares with the command line.
type Options struct {
	Version string
	// ErrorObject gives the structured form of a failure.
	ErrorObject func(*fault.Error) any
}

const instructions = `rea turns one demonstration in a Linux desktop application into a task with a proven grader. You give the demonstration.
1. start_build_computer (source kind "request"), add_build_files if there are starting files, then start_build_capture.
2. Set the scene with act_on_build_computer, save, and mark_build_checkpoint "seed". The application restarts.
3. Do the task, save, and mark "end". Your actions from seed to end become the task's witness, so keep them few and direct.
4. stop_build_capture, then export_build_environment with the task's name and prompt; its checks are drafted for you.
5. Prove it: replay_build_witness, audit_build_task, and check_build_task's four stages on a computer of kind "bundle".
6. review_build_environment, then close_build_computer.
Each result's "next" says what to do. "rea mcp --skill" prints the whole guide.`

type server struct {
	Options
	// life ends when the server must. It bounds what outlasts a call.
	life    context.Context
	secrets secrets

	mu       sync.Mutex
	machines map[string]*machine
}

// Serve answers one client until it leaves or ctx ends, then closes every computer.
func Serve(ctx context.Context, transport mcp.Transport, options Options) error {
	s := &server{Options: options, life: ctx, machines: map[string]*machine{}}
	endpoint := mcp.NewServer(&mcp.Implementation{Name: "rea", Version: options.Version}, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, t := range s.tools() {
		endpoint.AddTool(t.describe(), s.handler(t))
	}
	// Run returns only when every call has.
	err := endpoint.Run(ctx, transport)
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, s.closeAll())
}

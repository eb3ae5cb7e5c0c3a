package computer

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer/internal/tools"
	"rea/internal/screen"
)

// ServeScreen serves a display's computer_* tools over MCP on stdin and stdout, until the client
// leaves or ctx ends. busy reports whether the application is at work.
func ServeScreen(ctx context.Context, display string, busy func() bool) error {
	driver, err := screen.Open(display)
	if err != nil {
		return err
	}
	defer driver.Close()
	var painted sync.Once
	server := tools.NewServer(driver, tools.Hooks{Before: func(ctx context.Context) {
		painted.Do(func() {
			_ = driver.WaitQuiet(ctx, screen.Quiet{For: 100 * time.Millisecond, Limit: 5 * time.Second, Busy: busy})
		})
	}})
	return server.MCP.Run(ctx, &mcp.StdioTransport{})
}

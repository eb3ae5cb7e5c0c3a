package computer

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer/internal/tools"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
)

// ServeScreen serves a display's computer_* tools over MCP on stdin and stdout, until the client
// leaves or ctx ends.
func ServeScreen(ctx context.Context, display string) error {
	return ServeDesktop(ctx, display, sandbox.BusyBehind(display))
}

// ServeDesktop is ServeScreen for a caller that can tell whether the application is at work. busy may be nil.
func ServeDesktop(ctx context.Context, display string, busy func() bool) error {
	driver, err := screen.Open(display)
	if err != nil {
		return err
	}
	defer driver.Close()
	driver.Follow(busy)
	return tools.NewServer(driver, tools.ForModels, tools.Hooks{}).MCP.Run(ctx, &mcp.StdioTransport{})
}

package computer

import (
	"context"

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
	server := tools.NewServer(driver, tools.Hooks{Before: paintWaiter(driver, busy)})
	return server.MCP.Run(ctx, &mcp.StdioTransport{})
}

package computer

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer/internal/tools"
	"rea/internal/desktop/screen"
)

// ServeScreen serves a display's computer_* tools over MCP on stdin and stdout, until the client
// leaves or ctx ends.
func ServeScreen(ctx context.Context, display string) error {
	driver, err := screen.Open(display)
	if err != nil {
		return err
	}
	defer driver.Close()
	return tools.NewServer(driver, tools.Hooks{}).MCP.Run(ctx, &mcp.StdioTransport{})
}

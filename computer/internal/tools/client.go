package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
)

// callTimeout is above the longest wait and the longest text that a tool takes.
const callTimeout = 5 * time.Minute

// A Client is the screen of a distant computer.
type Client struct {
	session *mcp.ClientSession
}

// Connect opens an MCP session at endpoint.
func Connect(ctx context.Context, endpoint string) (*Client, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, DisableStandaloneSSE: true}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "rea", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the screen tools at %s: %w", endpoint, err)
	}
	c := &Client{session}
	// agentenv refuses a point from a caller who has not yet seen the screen.
	if _, err := c.Image(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close ends the session.
func (c *Client) Close() error { return c.session.Close() }

// Do carries out one action.
func (c *Client) Do(ctx context.Context, a action.Action) error {
	name, arguments := screen.ToolCall(a)
	_, err := c.call(ctx, name, arguments)
	return err
}

// Image returns the screen.
func (c *Client) Image(ctx context.Context) (image.Image, error) {
	result, err := c.call(ctx, "computer_screenshot", map[string]any{})
	if err != nil {
		return nil, err
	}
	for _, content := range result.Content {
		if picture, ok := content.(*mcp.ImageContent); ok {
			return png.Decode(bytes.NewReader(picture.Data))
		}
	}
	return nil, errors.New("computer_screenshot gave no image")
}

func (c *Client) call(ctx context.Context, name string, arguments map[string]any) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !result.IsError {
		return result, nil
	}
	var words []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			words = append(words, text.Text)
		}
	}
	return nil, fmt.Errorf("%s was refused: %s", name, strings.Join(words, " "))
}

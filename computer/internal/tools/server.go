// Package tools is the computer_* tools over MCP, both ends: a server for any screen driver, and a
// client that makes a distant computer a target for a replay.
package tools

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
)

// A Server gives out one screen. As in agentenv, all its clients count as one caller, so it keeps
// no sessions, and a trainer may connect anew for every episode at no cost.
type Server struct {
	// MCP can be run on any transport.
	MCP *mcp.Server

	driver *screen.Driver
	caller atomic.Pointer[screen.Caller]
	hooks  Hooks
}

// Hooks let a server's owner follow its calls. Each may be nil.
type Hooks struct {
	// Before may hold a call back until the screen is fit to use.
	Before func(context.Context)
	// Acted is told of each action that was carried out.
	Acted func(action.Action)
}

// NewServer serves a driver's tools.
func NewServer(driver *screen.Driver, hooks Hooks) *Server {
	s := &Server{driver: driver, hooks: hooks}
	s.Forget()
	s.MCP = mcp.NewServer(&mcp.Implementation{Name: "computer", Version: "1"}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range screen.Tools() {
		s.MCP.AddTool(&mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema, OutputSchema: tool.OutputSchema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}, s.call)
	}
	return s
}

// Forget drops the screenshots taken so far, so that no point refers to an earlier episode's.
func (s *Server) Forget() { s.caller.Store(s.driver.NewCaller()) }

// Handler serves the tools over streamable HTTP. It guards nothing: that is the wire's job.
func (s *Server) Handler() http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.MCP },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true})
}

func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if s.hooks.Before != nil {
		s.hooks.Before(ctx)
	}
	result, err := s.caller.Load().Call(ctx, req.Params.Name, req.Params.Arguments)
	if err != nil {
		return refusal(err), nil
	}
	if result.Action != nil && s.hooks.Acted != nil {
		s.hooks.Acted(*result.Action)
	}
	content := []mcp.Content{&mcp.TextContent{Text: result.Summary}}
	if result.Image != nil {
		content = append(content, &mcp.ImageContent{Data: result.Image, MIMEType: result.MIME})
	}
	return &mcp.CallToolResult{Content: content, StructuredContent: result.Structured}, nil
}

func refusal(err error) *mcp.CallToolResult {
	text, structured := screen.Failure(err)
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: structured}
}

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

// An Audience is who reads a server's answers.
type Audience int

const (
	// ForPrograms answers with structured content too, as agentenv's conformance probe wants.
	ForPrograms Audience = iota
	// ForModels answers with text and pictures alone. Some clients show their model no picture that has
	// structured content beside it, and others hold even a refusal to the tool's output schema.
	ForModels
)

// A Server gives out one screen. As in agentenv, all its clients count as one caller, so it keeps
// no sessions, and a trainer may connect anew for every episode at no cost.
type Server struct {
	// MCP can be run on any transport.
	MCP *mcp.Server

	driver   *screen.Driver
	caller   atomic.Pointer[screen.Caller]
	audience Audience
	hooks    Hooks
}

// Hooks let a server's owner follow its calls. Each may be nil.
type Hooks struct {
	// Await may hold a call back until the screen is fit to use.
	Await func(context.Context)
	// Called is told of every call of a tool, even one that only looks or is refused.
	Called func()
	// Before is called as an action is about to be carried out. An error refuses the action.
	Before func(context.Context, action.Action) error
}

// NewServer serves a driver's tools.
func NewServer(driver *screen.Driver, audience Audience, hooks Hooks) *Server {
	s := &Server{driver: driver, audience: audience, hooks: hooks}
	s.Forget()
	s.MCP = mcp.NewServer(&mcp.Implementation{Name: "computer", Version: "1"}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range screen.Tools() {
		offered := &mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
		}
		if audience == ForPrograms {
			offered.OutputSchema = tool.OutputSchema
		}
		s.MCP.AddTool(offered, s.call)
	}
	return s
}

// Forget drops the screenshots taken so far, so that no point refers to an earlier episode's.
func (s *Server) Forget() {
	caller := s.driver.NewCaller()
	caller.Before, caller.ModelKeys = s.hooks.Before, s.audience == ForModels
	s.caller.Store(caller)
}

// Handler serves the tools over streamable HTTP. It guards nothing: that is the wire's job.
func (s *Server) Handler() http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.MCP },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true})
}

func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if s.hooks.Called != nil {
		s.hooks.Called()
	}
	if s.hooks.Await != nil {
		s.hooks.Await(ctx)
	}
	result, err := s.caller.Load().Call(ctx, req.Params.Name, req.Params.Arguments)
	if err != nil {
		text, structured := screen.Failure(err)
		return s.answer(&mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, structured), nil
	}
	content := []mcp.Content{&mcp.TextContent{Text: result.Summary}}
	if result.Image != nil {
		content = append(content, &mcp.ImageContent{Data: result.Image, MIMEType: result.MIME})
	}
	return s.answer(&mcp.CallToolResult{Content: content}, result.Structured), nil
}

func (s *Server) answer(result *mcp.CallToolResult, structured map[string]any) *mcp.CallToolResult {
	if s.audience == ForPrograms {
		result.StructuredContent = structured
	}
	return result
}

package builder

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/fault"
	"rea/internal/parse/jsonfile"
)

// A call is one use of a tool. It gathers what goes to the agent beside the result.
type call struct {
	context.Context
	// progress tells a client that asked for it what is under way.
	progress func(step string)

	// next is the advice for the following call.
	next  string
	image *mcp.ImageContent
	notes notes
}

// notes are warnings, which may come from any goroutine.
type notes struct {
	mu   sync.Mutex
	list []string
}

func (n *notes) add(warning string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.list = append(n.list, warning)
}

func (n *notes) take() (list []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	list, n.list = n.list, nil
	return list
}

func (s *server) handler(t tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()

		c := &call{Context: ctx, progress: s.reporter(ctx, request)}
		result, err := t.run(c, request.Params.Arguments)
		if err != nil {
			return s.refusal(c, fault.Of(err))
		}
		return s.answer(c, result)
	}
}

func (s *server) reporter(ctx context.Context, request *mcp.CallToolRequest) func(string) {
	var mu sync.Mutex
	token, steps := request.Params.GetProgressToken(), 0.0
	return func(step string) {
		if token == nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		steps++
		// A client that has gone will not get the result either.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: steps, Message: s.secrets.scanner().Mask(step),
		})
	}
}

// answer gives a result twice, as structured content and as its text, since clients differ in which they show.
func (s *server) answer(c *call, result any) (*mcp.CallToolResult, error) {
	fields, err := asObject(result)
	if err != nil {
		return nil, err
	}
	for _, warning := range c.notes.take() {
		earlier, _ := fields["warnings"].([]any)
		fields["warnings"] = append(earlier, warning)
	}
	if c.next != "" {
		fields["next"] = c.next
	}
	// A secret is masked first, since a part of one would not be recognised.
	masked, _ := maskTree(s.secrets.scanner(), fields).(map[string]any)
	masked, shortened := fit(masked)
	if shortened {
		masked["shortened"] = "Each [… more] marks what is left out. The command line's --json gives it whole."
	}
	text, err := jsonfile.Compact(masked)
	if err != nil {
		return nil, err
	}
	return c.result(string(text), masked), nil
}

func (s *server) refusal(c *call, failure *fault.Error) (*mcp.CallToolResult, error) {
	fields, err := asObject(s.ErrorObject(failure))
	if err != nil {
		return nil, err
	}
	lines := []string{failure.Error()}
	if remediation, ok := fields["remediation"].(map[string]any); ok {
		action, _ := remediation["action"].(string)
		lines = append(lines, "hint: "+action)
	}
	for _, warning := range c.notes.take() {
		lines = append(lines, "warning: "+warning)
	}
	scanner := s.secrets.scanner()
	text := scanner.Mask(strings.Join(lines, "\n"))
	masked, _ := maskTree(scanner, fields).(map[string]any)
	result := c.result(shorten(text, mostResultBytes/2), cuts[0].object(masked, cuts[0], false))
	result.IsError = true
	return result, nil
}

// result puts no structured content beside a picture, since some clients then show their model no picture.
func (c *call) result(text string, structured any) *mcp.CallToolResult {
	if c.image != nil {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}, c.image}}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: structured}
}

// asObject returns a value's JSON fields. Numbers keep their spelling, since a check may hold one that a float would round.
func asObject(value any) (fields map[string]any, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return fields, decoder.Decode(&fields)
}

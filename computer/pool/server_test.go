package pool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer"
	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

// A client calls a served pool.
type client struct {
	url, token string
	server     *Server
}

// A reply holds the fields of every answer.
type reply struct {
	status int
	header http.Header

	ID, Prompt, Text   string
	MCP                string `json:"mcp_url"`
	Screenshot         []byte
	ApplicationRunning bool `json:"application_running"`
	Truncated, Passed  bool
	Reward             *float64
	Results            []struct{ ID, Description string }
	Tasks              []struct{ ID, Prompt string }
	Error              struct{ Code, Message string }
}

type object = map[string]any

func serve(t *testing.T, s *Server, size int, bundles ...*bundle.Bundle) client {
	s.Tasks, s.Pool = testenv.Must(NewCatalogue(bundles)), testenv.Must(Start(t.Context(), bundles, size, computer.Options{}))
	control, screens := testenv.Must(net.Listen("tcp", "127.0.0.1:0")), testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	served := make(chan error)
	go func() { served <- s.Serve(t.Context(), control, screens) }()
	t.Cleanup(func() {
		if err := errors.Join(<-served, s.Pool.Close()); err != nil {
			t.Error(err)
		}
	})
	return client{"http://" + control.Addr().String(), s.Token, s}
}

func (c client) call(method, path string, body any) reply {
	request := testenv.Must(http.NewRequest(method, c.url+path, bytes.NewReader(testenv.Must(json.Marshal(body)))))
	request.Header.Set("Authorization", "Bearer "+c.token)
	response := testenv.Must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	testenv.Must(0, json.NewDecoder(response.Body).Decode(&r))
	return r
}

func (c client) begin(body object) reply { return c.call("POST", "/episodes", body) }
func (c client) finish(e reply) reply    { return c.call("POST", "/episodes/"+e.ID+"/finish", nil) }

func (c client) step(e reply, emitted any) reply {
	return c.call("POST", "/episodes/"+e.ID+"/step", object{"action": emitted})
}

func (c client) enter(e reply, line string) reply {
	return c.step(e, object{"type": "type", "text": line + "\n"})
}

func (r reply) earns(reward float64) bool { return r.Reward != nil && *r.Reward == reward }

func patient() *Server { return &Server{Wait: time.Minute, Expiry: time.Hour} }

// quick is the terminal's bundle with a timed save.
func quick(t *testing.T, name string, lag time.Duration) *bundle.Bundle {
	b := terminal.Bundle(t)
	b.Manifest.Name, b.Tasks[0].Settle = name, bundle.Settle{HoldMS: 3000, LimitMS: 15000, LagMS: lag.Milliseconds()}
	return b
}

func TestEpisodesAreGradedEachOnItsOwn(t *testing.T) {
	t.Parallel()
	s := patient()
	s.Token = "sesame"
	c := serve(t, s, 1, quick(t, "notes", 100*time.Millisecond))
	if got := (client{url: c.url}).begin(nil); got.status != http.StatusUnauthorized {
		t.Errorf("without the token: %d", got.status)
	}

	e := c.begin(object{"max_steps": 3})
	if size := testenv.Must(png.DecodeConfig(bytes.NewReader(e.Screenshot))); size.Width != 1280 || !strings.Contains(e.Prompt, "call Ana") {
		t.Fatalf("the episode begins with %q and a screen of %+v", e.Prompt, size)
	}
	for want, emitted := range map[string]any{
		`did you mean "left_click"?`: object{"action": "left_clik"},
		"x is from 0 to 1279":        []object{{"type": "type", "text": "exit\n"}, {"type": "click", "x": 5000, "y": 1}},
		"not an action":              nil,
	} {
		if got := c.step(e, emitted); got.status != http.StatusBadRequest || !strings.Contains(got.Error.Message, want) {
			t.Errorf("%v gives %d %+v", emitted, got.status, got.Error)
		}
	}
	zoomed := c.step(e, object{"action": "zoom", "region": []int{0, 0, 200, 100}})
	if got := testenv.Must(png.Decode(bytes.NewReader(zoomed.Screenshot))).Bounds(); got != image.Rect(0, 0, 1280, 640) {
		t.Errorf("a zoom is %v", got)
	}
	if got := c.step(e, []object{{"action": "mouse_move", "coordinate": []int{300, 200}}, {"action": "cursor_position"}}); got.Text != "X=300,Y=200" || got.Truncated {
		t.Errorf("after a zoom the pointer goes to %q", got.Text)
	}
	if got := c.enter(e, terminal.Solution); !got.Truncated || !got.ApplicationRunning {
		t.Errorf("the last step gives %d %+v", got.status, got.Error)
	}
	if got := c.enter(e, "rm -r notes"); got.Error.Code != "out_of_steps" {
		t.Errorf("a step too many gives %d", got.status)
	}
	if got := c.finish(e); !got.earns(1) || !got.Passed || len(got.Results) != 2 {
		t.Errorf("right work gives %+v", got)
	}
	if got := c.finish(e); got.status != http.StatusNotFound {
		t.Errorf("a second finish gives %d", got.status)
	}

	e = c.begin(object{"task": "notes/call-ana"})
	c.enter(e, "exit")
	for deadline := time.Now().Add(time.Minute); c.step(e, object{"type": "screenshot"}).ApplicationRunning; {
		if time.Now().After(deadline) {
			t.Fatal("the application is said to run after its exit")
		}
	}
	if got := c.finish(e); !got.earns(0) {
		t.Errorf("the next episode, with no work, gives %+v", got)
	}
}

func TestAnAgentHasTheScreenOfItsOwnEpisodeOnly(t *testing.T) {
	t.Parallel()
	c := serve(t, patient(), 1, quick(t, "notes", 100*time.Millisecond))
	e := c.begin(object{"max_steps": 2})
	if strings.Contains(e.MCP, e.ID) || strings.HasPrefix(e.MCP, c.url+"/") {
		t.Errorf("the address %s leads to the grade", e.MCP)
	}
	session := testenv.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: e.MCP}, nil))
	defer session.Close()
	enter := func(line string) (*mcp.CallToolResult, error) {
		return session.CallTool(t.Context(), &mcp.CallToolParams{Name: "computer_type", Arguments: object{"text": line + "\n"}})
	}
	if testenv.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "computer_key", Arguments: object{"keys": []string{"ctrl+U"}}})).IsError {
		t.Error("a key is refused as models spell it")
	}
	if testenv.Must(enter(terminal.Solution)).IsError || !testenv.Must(enter("rm -r notes")).IsError {
		t.Error("the tools do not take just two steps")
	}
	if got := c.finish(e); !got.earns(1) {
		t.Errorf("work through the tools gives %+v", got)
	}
	next := c.begin(nil)
	if _, err := enter(terminal.Solution); err == nil || !c.finish(next).earns(0) {
		t.Error("an old address reaches the next episode")
	}
}

func TestAFullPoolRefusesUntilAnEpisodeEnds(t *testing.T) {
	t.Parallel()
	c := serve(t, &Server{Expiry: time.Hour}, 1, quick(t, "one", time.Second), quick(t, "two", time.Second))
	if got := c.call("GET", "/tasks", nil); len(got.Tasks) != 2 || got.Tasks[1].ID != "two/call-ana" {
		t.Errorf("the tasks are %+v", got.Tasks)
	}
	for want, body := range map[string]object{"2 tasks": nil, `did you mean "two/call-ana"?`: {"task": "two/call-anna"}, "unknown field": {"taks": ""}} {
		if got := c.begin(body); !strings.Contains(got.Error.Message, want) {
			t.Errorf("%v gives %+v", body, got.Error)
		}
	}
	e := c.begin(object{"task": "two/call-ana"})
	if got := c.begin(object{"task": "one/call-ana"}); e.status != http.StatusOK || got.status != http.StatusServiceUnavailable || got.header.Get("Retry-After") == "" {
		t.Errorf("two requests of a pool of one give %d and %d", e.status, got.status)
	}
	c.call("DELETE", "/episodes/"+e.ID, nil)
	if got := c.begin(object{"task": "one/call-ana"}); got.status != http.StatusOK {
		t.Errorf("after a deletion: %+v", got.Error)
	}
}

func TestAnAbandonedEpisodeExpires(t *testing.T) {
	t.Parallel()
	c := serve(t, &Server{Wait: time.Minute, Expiry: 50 * time.Millisecond}, 1, quick(t, "notes", time.Second))
	abandoned := c.begin(nil)
	if next := c.begin(nil); next.status != http.StatusOK || c.finish(abandoned).status != http.StatusNotFound {
		t.Errorf("the next request gives %+v", next.Error)
	}
}

func TestABrokenComputerGivesNoRewardAndIsReplaced(t *testing.T) {
	t.Parallel()
	c := serve(t, patient(), 1, quick(t, "notes", 100*time.Millisecond))
	e := c.begin(nil)
	c.server.mu.Lock()
	pc := c.server.byID[e.ID].computer
	c.server.mu.Unlock()
	_ = pc.Do(t.Context(), action.Action{Kind: action.Type, Text: terminal.Signal("KILL", "Xvfb") + "\n"}) // It may meet the closed display.
	for pc.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
	if got := c.finish(e); got.Reward != nil || got.Error.Code != "broken_down" {
		t.Errorf("the broken episode gives %+v", got)
	}
	e = c.begin(nil)
	if c.enter(e, terminal.Solution); !c.finish(e).earns(1) {
		t.Error("the next episode is not graded")
	}
}

func TestABundleThatCannotStartFailsOnlyItsOwnRequests(t *testing.T) {
	t.Parallel()
	good, bad := quick(t, "good", time.Second), quick(t, "bad", time.Second)
	bad.Manifest.Launch.Argv = []string{"/nonexistent"}
	if _, err := Start(t.Context(), []*bundle.Bundle{bad}, 2, computer.Options{}); err == nil {
		t.Error("a pool of it starts")
	}
	p := testenv.Must(Start(t.Context(), []*bundle.Bundle{good, bad}, 1, computer.Options{}))
	defer p.Close()
	if _, err := p.Take(t.Context(), bad, 0); err == nil || errors.Is(err, ErrNoneFree) {
		t.Errorf("its request gives %v", err)
	}
	testenv.Must(p.Take(t.Context(), good, 0))
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Take(gone, good, time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("a caller who has left gets %v", err)
	}
}

package builder

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/fault"
	"rea/internal/testkit/testenv"
)

type client struct {
	*testing.T
	session *mcp.ClientSession
}

func connect(t *testing.T) client {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	ours, theirs := mcp.NewInMemoryTransports()
	served := make(chan error)
	go func() {
		served <- Serve(context.Background(), theirs, Options{ErrorObject: func(failure *fault.Error) any {
			return map[string]any{"remediation": map[string]string{"action": failure.Hint}}
		}})
	}()
	session := testenv.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), ours, nil))
	t.Cleanup(func() {
		if err := errors.Join(session.Close(), <-served); err != nil {
			t.Error(err)
		}
	})
	return client{t, session}
}

func (c client) call(tool, arguments string) (text string, refused bool) {
	got := testenv.Must(c.session.CallTool(c.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
	return got.Content[0].(*mcp.TextContent).Text, got.IsError
}

func request(entry, install string) string {
	return `{"source": {"kind": "request", "desktop_entry": "` + entry + `", "install": ` + install + `}}`
}

// start returns the opening of a call on a new computer.
func (c client) start() string {
	text, _ := c.call("start_build_computer", request("org.xfce.mousepad", `{"kind": "archive", "package": "mousepad"}`))
	var started computerID
	if err := json.Unmarshal([]byte(text), &started); err != nil {
		c.Fatal(text)
	}
	return `{"computer_id": "` + started.ComputerID + `"`
}

func TestAMissingApplicationGetsItsInstallLine(t *testing.T) {
	c, digest := connect(t), strings.Repeat("ab", 32)
	download := `, "url": "https://example.org/a?x=1&y=$(z)", "sha256": "` + digest + `"}`
	for install, want := range map[string]string{
		`{"kind": "archive", "package": "absent", "extra_packages": ["more"]}`: "sudo apt-get install absent more",
		`{"kind": "apt_repository", "package": "absent", "uri": "https://example.org", "suite": "stable", "key_file": "/k.asc"}`: "" +
			"'deb [signed-by=/etc/apt/keyrings/absent.asc] https://example.org stable'",
		`{"kind": "package_file"` + download:                digest + "  application.deb' | sha256sum -c && sudo apt-get install ./application.deb",
		`{"kind": "appimage"` + download:                    "curl -fLo application.AppImage 'https://example.org/a?x=1&y=$(z)'",
		`{"kind": "tarball", "program": "bin/a"` + download: "tar -xf application.tar",
		`{"kind": "archive", "package": "mousepad"}`:        "dpkg -L mousepad",
		`{"kind": "archive", "package": "a; b"}`:            "source.install.package",
		`{"kind": "tarball"` + download:                     "needs program",
		`{"kind": "archive", "package": "a"` + download:     `has no field "sha256"`,
	} {
		if text, refused := c.call("start_build_computer", request("absent", install)); !refused || !strings.Contains(text, want) {
			t.Errorf("%s: want a refusal with %q, got %s", install, want, text)
		}
	}
}

func TestARefusalSaysWhatToDo(t *testing.T) {
	c := connect(t)
	on := c.start()
	for _, test := range []struct{ tool, arguments, want string }{
		{"start_build_computer", `{}`, "source is missing"},
		{"start_build_computer", `{"source": {"kind": "bundle", "Path": "b"}}`, `did you mean "path"?`},
		{"start_build_computer", `{"source": {"kind": "bundle", "path": "b", "electron": true}}`, `has no field "electron"`},
		{"close_build_computer", `{"computer_id": "1"}`, "the open ones are"},
		{"close_build_computer", on + `, "force": true}`, `has no field "force"`},
		{"act_on_build_computer", on + `, "action": "click", "text": "a"}`, `the action click has no field "text"`},
		{"act_on_build_computer", on + `, "action": "type_secret", "secret": "a", "screenshot": true}`, `no field "screenshot"`},
		{"act_on_build_computer", on + `, "action": "click", "x": "1"}`, "x: type"},
		{"act_on_build_computer", on + `, "action": "key"}`, "needs keys"},
		{"act_on_build_computer", on + `, "action": "key", "keys": "ctrl+entr"}`, `did you mean "Enter"?`},
		{"act_on_build_computer", on + `, "action": "key", "keys": ["cmd", "esc"]}`, "start_build_capture opens it"},
		{"act_on_build_computer", on + `, "action": "screenshot", "region": [0, 0, 2000, 9]}`, "not a box inside"},
		{"add_build_files", on + `, "directory": "/no/such"}`, "name a folder"},
		{"mark_build_checkpoint", on + `, "name": "Seed"}`, "name: pattern"},
		{"mark_build_checkpoint", on + `, "name": "seed"}`, "call start_build_capture"},
		{"export_build_environment", on + `, "directory": "b"}`, "exactly one of tasks and task"},
		{"export_build_environment", on + `, "directory": "b", "tasks": [{"task": {}, "end": "x"}]}`, `tasks[0] has no field "end"`},
		{"export_build_environment", on + `, "directory": "b", "task": {"promt": "x"}}`, `did you mean "prompt"?`},
		{"export_build_environment", on + `, "directory": "b", "task": {"name": "a"}, "name": null}`, "has no capture"},
		{"check_build_task", on + `, "task": "a"}`, `{"kind": "bundle"`},
		{"record_build_consent", on + `, "kind": "licence", "subject": "a", "words": " "}`, "word for word"},
		{"review_build_environment", `{"bundle": "b", "output": "notes.txt"}`, "ends in .html"},
		{"edit_build_task", `{"bundle": "b", "action": "update"}`, "needs whole"},
		{"edit_build_task", `{"bundle": "b", "action": "remove", "task": "a", "run": 1}`, `has no field "run"`},
		{"add_build_task", on + `, "bundle": "b", "task": {"name": "a"}}`, "has no capture"},
		{"export_build_environment", on + `, "directory": "b", "task": {"name": "a"}, "redact": ["Ada"]}`, "OLD=NEW"},
		{"measure_build_task", `{"bundle": "b", "model": "m", "budget_usd": 0}`, "budget_usd"},
	} {
		if text, refused := c.call(test.tool, test.arguments); !refused || !strings.Contains(text, test.want) {
			t.Errorf("%s %s: want a refusal with %q, got %s", test.tool, test.arguments, test.want, text)
		}
	}
}

func TestCallsOnOneComputerAreSerial(t *testing.T) {
	c := connect(t)
	on, began := c.start(), time.Now()
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() {
			if text, refused := c.call("act_on_build_computer", on+`, "action": "wait", "ms": 500}`); refused {
				t.Error(text)
			}
		})
	}
	calls.Wait()
	// A slow machine only makes this more true.
	if took := time.Since(began); took < 1500*time.Millisecond {
		t.Errorf("three waits of 500 ms took %v", took)
	}
}

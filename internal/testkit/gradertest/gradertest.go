// Package gradertest lets Go tests call the Python grader in templates/grader,
// so that the two can be held to the same answers. One Python process serves a
// whole test binary, and ends with it.
package gradertest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync"

	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/testkit/testenv"
)

// T is a *testing.T or a *rapid.T.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A Callback is a Go function that Python calls, with JSON in and out.
type Callback func(argument []byte) any

// Call calls a function, named as "module.function", and decodes what it
// returns into result as JSON. An exception fails the test.
//
// Arguments travel as JSON, except that a []byte arrives as bytes, an fs.FS as
// a dict of bytes by name, a limit.Policy as a Policy, and a [Callback] as a function.
func Call(t T, function string, result any, arguments ...any) {
	t.Helper()
	if err := Try(function, result, arguments...); err != nil {
		t.Fatalf("%s: %v", function, err)
	}
}

// Try is Call for a function that may raise. The error then holds the traceback.
func Try(function string, result any, arguments ...any) error {
	wire := make([]any, len(arguments))
	var callback Callback
	for i, argument := range arguments {
		wire[i] = tagged(argument)
		if given, ok := argument.(Callback); ok {
			callback = given
		}
	}
	reply, err := exchange(map[string]any{"function": function, "arguments": wire}, callback)
	if err != nil {
		return fmt.Errorf("no answer from Python (`make test` creates its environment): %w", err)
	}
	if reply.Raised != "" {
		return errors.New(reply.Raised)
	}
	return json.Unmarshal(reply.Result, result)
}

func tagged(argument any) any {
	switch argument := argument.(type) {
	case json.RawMessage:
		return argument
	case Callback:
		return map[string]any{"$callback": true}
	case []byte:
		return map[string]any{"$bytes": argument}
	case limit.Policy:
		return map[string]any{"$policy": argument.Filled()}
	case fs.FS:
		files := map[string]any{}
		for name, data := range testenv.Must(memfs.Load(argument)) {
			files[name] = tagged(data)
		}
		return files
	}
	return argument
}

// Python returns a command that runs the tests' Python with the package grader on its path.
func Python(arguments ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Path(".venv", "bin", "python"), append([]string{"-B"}, arguments...)...)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+testenv.Path("templates"))
	return cmd
}

var server struct {
	sync.Mutex
	requests *json.Encoder
	replies  *json.Decoder
}

// A message from Python has one field set.
type message struct {
	Result, Callback json.RawMessage
	Raised           string
}

func exchange(request any, callback Callback) (message, error) {
	server.Lock()
	defer server.Unlock()
	if server.requests == nil {
		if err := start(); err != nil {
			return message{}, err
		}
	}
	for {
		var reply message
		if err := server.requests.Encode(request); err != nil {
			return reply, err
		}
		if err := server.replies.Decode(&reply); err != nil || reply.Callback == nil {
			return reply, err
		}
		request = callback(reply.Callback)
	}
}

func start() error {
	// Go's test cache only knows of the files that the test itself reads.
	if _, err := memfs.Load(os.DirFS(testenv.Path("templates", "grader"))); err != nil {
		return err
	}
	cmd := Python(testenv.Path("internal", "testkit", "gradertest", "serve.py"))
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	server.requests, server.replies = json.NewEncoder(in), json.NewDecoder(out)
	return nil
}

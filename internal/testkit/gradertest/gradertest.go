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

// Call calls a function, named as "module.function", and decodes what it
// returns into result as JSON. An exception fails the test.
//
// Arguments travel as JSON, except that a []byte arrives as bytes, an fs.FS as
// a dict of bytes by name, and a limit.Policy as a Policy.
func Call(t T, function string, result any, arguments ...any) {
	t.Helper()
	if err := Try(function, result, arguments...); err != nil {
		t.Fatalf("%s: %v", function, err)
	}
}

// Try is Call for a function that may raise. The error then holds the traceback.
func Try(function string, result any, arguments ...any) error {
	wire := make([]any, len(arguments))
	for i, argument := range arguments {
		wire[i] = tagged(argument)
	}
	var reply struct {
		Result json.RawMessage
		Raised string
	}
	if err := exchange(map[string]any{"function": function, "arguments": wire}, &reply); err != nil {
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

func exchange(request, reply any) error {
	server.Lock()
	defer server.Unlock()
	if server.requests == nil {
		if err := start(); err != nil {
			return err
		}
	}
	if err := server.requests.Encode(request); err != nil {
		return err
	}
	return server.replies.Decode(reply)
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

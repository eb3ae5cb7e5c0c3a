package check

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"rea/evidence/view"
	"rea/internal/desktop/sandbox"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/parse/textfile"
)

const (
	readersNotRun        = "the check needs a reader, and readers were not allowed to run"
	readerMark           = "REA "
	maxReaderOutput      = 1 << 20
	defaultReaderSeconds = 60
)

var (
	errReaderTime   = limit.CannotGrade("the reader ran out of time")
	errReaderOutput = limit.CannotGrade("the reader printed more than 1 MiB")
	// The name of a reader's copy may land in a script, where a quote or a space would be code.
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]`)
)

func (r Reader) timeout() time.Duration {
	if r.TimeoutSeconds == nil {
		return defaultReaderSeconds * time.Second
	}
	return time.Duration(*r.TimeoutSeconds * float64(time.Second))
}

// View runs the reader on its file, in the sandbox. A reader that fails gives a
// view with an error, on which a check is undecided.
func (r Reader) View(ctx context.Context, files fs.FS, policy view.Policy) view.File {
	data, err := limit.ReadFile(files, r.File, policy)
	if err != nil {
		return noView(err)
	}
	printed, err := r.run(ctx, data)
	if err != nil {
		return noView(err)
	}
	file, err := r.viewOf(printed)
	if err != nil {
		return noView(err)
	}
	return file
}

// run runs the reader on a private copy of its file, in a fresh sandbox.
func (r Reader) run(ctx context.Context, data []byte) ([]byte, error) {
	home, err := sandbox.TempDir()
	if err != nil {
		return nil, err
	}
	defer func() { _ = home.Remove() }()
	name := unsafeInName.ReplaceAllString(path.Base(r.File), "_")
	if err := os.WriteFile(filepath.Join(home.Path, name), data, 0o600); err != nil {
		return nil, err
	}
	// A bus address that leads nowhere keeps a bus from being started.
	options := sandbox.Options{Home: home.Path, Env: []string{"DBUS_SESSION_BUS_ADDRESS=disabled:"}}
	run := func(ctx context.Context, argv []string, streams sandbox.Streams) error {
		return sandbox.Command(ctx, options, argv, streams)
	}
	if r.Display {
		box, err := sandbox.Start(ctx, options)
		if err != nil {
			return nil, err
		}
		defer box.Close()
		run = box.Run
	}
	return r.collect(ctx, path.Join(sandbox.Home, name), run)
}

func (r Reader) collect(ctx context.Context, file string, run func(context.Context, []string, sandbox.Streams) error) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(r.timeout(), func() { stop(errReaderTime) }).Stop()

	argv := make([]string, len(r.Argv))
	for i, argument := range r.Argv {
		argv[i] = strings.ReplaceAll(argument, filePlaceholder, file)
	}
	stdin := strings.NewReader(strings.ReplaceAll(r.Stdin, filePlaceholder, file))
	stdout := &cappedOutput{full: func() { stop(errReaderOutput) }}
	err := run(ctx, argv, sandbox.Streams{Stdin: stdin, Stdout: stdout})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*sandbox.ExitError](err); ok {
		return nil, limit.CannotGrade("the reader exited with status %d", exit.Code)
	}
	if err != nil && fault.Of(err).Code == fault.CapabilityUnavailable && !errors.Is(err, sandbox.ErrNoNamespaces) {
		return nil, limit.CannotGrade("the reader's program %s could not be started", r.Argv[0])
	}
	return stdout.data, err
}

// cappedOutput keeps up to maxReaderOutput bytes, and calls full on any more.
type cappedOutput struct {
	data []byte
	full func()
}

func (o *cappedOutput) Write(data []byte) (int, error) {
	if len(o.data)+len(data) > maxReaderOutput {
		o.full()
	} else {
		o.data = append(o.data, data...)
	}
	return len(data), nil
}

func (r Reader) viewOf(printed []byte) (view.File, error) {
	var text []byte
	for line := range bytes.SplitSeq(printed, []byte("\n")) {
		if rest, marked := bytes.CutPrefix(line, []byte(readerMark)); marked {
			text = append(append(text, rest...), '\n')
		}
	}
	switch {
	case text == nil:
		return view.File{}, limit.CannotGrade("the reader printed no line that starts with %q", readerMark)
	case !utf8.Valid(text):
		return view.File{}, limit.CannotGrade("the reader's output is not UTF-8")
	case r.Output == "lines":
		var lines []any
		for _, line := range textfile.Lines(text) {
			lines = append(lines, line)
		}
		return view.File{Format: "text", View: map[string]any{"lines": lines}}, nil
	}
	file, err := view.Read(memfs.Files{"output.json": text}, "output.json", view.Policy{})
	if err == nil && file.Format != "json" {
		return view.File{}, limit.CannotGrade("the reader's output is not JSON")
	}
	return file, err
}

package sandbox

import (
	"io"
	"os"
	"strings"
	"sync"
)

// Streams are a program's standard streams. A nil one is empty, or discarded.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// pipes returns the far ends of three pipes that serve the streams. No file of the user's ever goes inside.
func (s Streams) pipes() (files []*os.File, copying *sync.WaitGroup, err error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	go func() {
		defer closeAll(w)
		if s.Stdin != nil {
			_, _ = io.Copy(w, s.Stdin) // A program need not read all its input.
		}
	}()
	files, copying = []*os.File{r}, &sync.WaitGroup{}
	var turn sync.Mutex
	for _, to := range []io.Writer{s.Stdout, s.Stderr} {
		r, w, err := os.Pipe()
		if err != nil {
			closeAll(files...)
			return nil, nil, err
		}
		if to == nil {
			to = io.Discard
		}
		files = append(files, w)
		copying.Go(func() {
			defer closeAll(r)
			_, _ = io.Copy(lockedWriter{&turn, to}, r) // A writer that has had enough breaks the pipe.
		})
	}
	return files, copying, nil
}

// lockedWriter lets Stdout and Stderr be the same writer.
type lockedWriter struct {
	turn *sync.Mutex
	to   io.Writer
}

func (w lockedWriter) Write(p []byte) (int, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	return w.to.Write(p)
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const size = 8 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-size):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.data), "?"))
}

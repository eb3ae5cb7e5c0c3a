package computer

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"rea/evidence/view"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
)

// A stateViews builds the data part of data/get, as the bundle's own module does: each file's typed
// view, and each reader's. A grader asks twice a second, so a view is made again only if its file changed.
type stateViews struct {
	policy, readerPolicy view.Policy
	readers              map[string]check.Reader
	computer             func() (check.Computer, error)

	mu    sync.Mutex
	known map[viewKey]json.RawMessage
}

type viewKey struct {
	name, reader       string
	file, wal, journal [sha256.Size]byte
}

func newStateViews(b *bundle.Bundle) *stateViews {
	s := &stateViews{policy: b.Manifest.ServedPolicy(), readerPolicy: b.Manifest.ViewPolicy, readers: map[string]check.Reader{}}
	s.computer = sync.OnceValues(b.Computer)
	for _, task := range b.Tasks {
		for _, reader := range task.Readers {
			s.readers[reader.Key()] = reader
		}
	}
	return s
}

func (s *stateViews) of(ctx context.Context, files memfs.Files) (map[string]any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := map[viewKey]json.RawMessage{}
	viewOf := func(name, reader string) (_ json.RawMessage, err error) {
		key := viewKey{name, reader, sha256.Sum256(files[name]), sha256.Sum256(files[name+"-wal"]), sha256.Sum256(files[name+"-journal"])}
		if now[key] = s.known[key]; now[key] == nil {
			now[key], err = s.make(ctx, files, key)
		}
		return now[key], err
	}

	var err error
	views, readings := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	for name := range files {
		if views[name], err = viewOf(name, ""); err != nil {
			return nil, err
		}
	}
	for key, reader := range s.readers {
		if _, exists := files[reader.File]; !exists {
			continue
		}
		if readings[key], err = viewOf(reader.File, key); err != nil {
			return nil, err
		}
	}
	s.known = now
	if len(s.readers) == 0 {
		return map[string]any{"state": views}, nil
	}
	return map[string]any{"state": views, "readers": readings}, nil
}

func (s *stateViews) make(ctx context.Context, files memfs.Files, key viewKey) (json.RawMessage, error) {
	if key.reader != "" {
		return json.Marshal(s.readers[key.reader].View(ctx, files, s.readerPolicy))
	}
	file, err := view.Read(files, key.name, s.policy)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}

// content answers verify.py with this rea, where the bundle's module would run its own copy.
func (s *stateViews) content(ctx context.Context, request []byte) (any, error) {
	computer, err := s.computer()
	if err != nil {
		return nil, err
	}
	return computer.Answer(ctx, request)
}

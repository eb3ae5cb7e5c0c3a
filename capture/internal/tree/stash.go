package tree

import (
	"errors"
	"io"
	"os"

	"rea/evidence"
	"rea/internal/files/store"
)

// stashBytes bounds the stash. When it is full it starts over.
const stashBytes = 256 << 20

// A stash holds copies of files that some program opened. inotify does not say
// which program, so a copy enters the capture only once the file changes or
// proves to be the application's. The rest vanish with an unlinked file.
type stash struct {
	file   *os.File
	size   int64
	copies map[string]*io.SectionReader
}

func (s *stash) add(scratch, name string, from source) error {
	if s.file == nil || s.size+from.size > stashBytes {
		s.close()
		file, err := Unlinked(scratch)
		if err != nil {
			return err
		}
		*s = stash{file: file, copies: map[string]*io.SectionReader{}}
	}
	if err := from.copyTo(io.NewOffsetWriter(s.file, s.size)); err != nil {
		return err
	}
	s.copies[name] = io.NewSectionReader(s.file, s.size, from.size)
	s.size += from.size
	return nil
}

func (s *stash) close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = stash{}
}

// Unlinked returns a file in dir that has no name, so that not even kill -9 leaves it behind.
func Unlinked(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, ".unlinked-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// setAside copies a file into the stash if it is still as it was at the baseline.
func (t *Tree) setAside(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stashFile(name)
}

func (t *Tree) stashFile(name string) {
	e := t.find(name)
	if e == nil || !e.isFile() || e.changed || e.tried || !e.sum.IsZero() {
		return
	}
	// Our own open is an event too, and must not lead to another.
	e.tried = true
	if file, err := t.openFile(name); err == nil {
		defer file.close()
		if file.stat == e.stat {
			_ = t.stash.add(t.cfg.Scratch, name, file) // A checkpoint reports each document that was missed.
		}
	}
}

// Keep adds a file's baseline bytes to the capture, if they can still be had.
func (t *Tree) Keep(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.find(name)
	if e != nil && t.stash.copies[name] == nil {
		e.tried = false
		t.stashFile(name)
	}
	_ = t.rescue(name, e) // If the disk is full, the next Snapshot says so.
}

// KeepOpened is Keep for each file that some program has opened and that wanted accepts.
func (t *Tree) KeepOpened(wanted func(name string) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name := range t.stash.copies {
		if wanted(name) {
			_ = t.rescue(name, t.find(name))
		}
	}
}

// rescue moves the copy of a baseline entry from the stash to the store.
func (t *Tree) rescue(name string, e *entry) error {
	copied := t.stash.copies[name]
	if copied == nil || e == nil || e.changed || !e.sum.IsZero() || !t.budget.spend(e.size) {
		return nil
	}
	sum, err := t.storeCopy(copied)
	if err != nil {
		t.budget.spend(-e.size)
		return err
	}
	delete(t.stash.copies, name)
	e.sum = sum
	t.late = append(t.late, evidence.Retained{Path: name, SHA256: sum, Size: e.size})
	return nil
}

func (t *Tree) storeCopy(copied *io.SectionReader) (store.Sum, error) {
	data := make([]byte, copied.Size())
	if _, err := io.ReadFull(io.NewSectionReader(copied, 0, copied.Size()), data); err != nil {
		return store.Sum{}, err
	}
	return t.store.Put(data)
}

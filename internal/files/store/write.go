package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sys/unix"
)

const (
	// diskBlock is the size up to which compression saves no space.
	diskBlock = 4096
	// fewObjects is how many objects are synced one by one. Past it, one syncfs
	// is faster, although it also waits for other programs' writes.
	fewObjects = 32
)

// ErrWrite marks a failure of the store's own disk, as against one of the data's source.
var ErrWrite = errors.New("cannot write the capture")

// Writer adds objects to a new store. It is safe for concurrent use.
type Writer struct {
	dir *os.File
	fd  int

	mu       sync.Mutex
	held     map[Sum]struct{}
	unsynced []string
}

// Create makes the store of the capture at dir. It fails if there is one.
func Create(dir string) (*Writer, error) {
	path := filepath.Join(dir, Folder)
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Writer{dir: f, fd: int(f.Fd()), held: map[Sum]struct{}{}}, nil
}

// Close releases the folder.
func (w *Writer) Close() error { return w.dir.Close() }

var encoders = sync.Pool{New: func() any {
	enc, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(1<<20))
	return enc
}}

// Put stores data. The object is durable after the next Sync.
func (w *Writer) Put(data []byte) (Sum, error) {
	sum := sha256.Sum256(data)
	if w.holds(sum) {
		return sum, nil
	}
	suffix := ""
	if len(data) > diskBlock {
		enc := encoders.Get().(*zstd.Encoder)
		packed := enc.EncodeAll(data, make([]byte, 0, len(data)/2))
		encoders.Put(enc)
		if len(packed) < len(data) {
			data, suffix = packed, compressed
		}
	}
	t, err := newTemp(w.fd)
	if err != nil {
		return sum, err
	}
	_, err = t.Write(data)
	return sum, w.publish(t, sum, suffix, err)
}

// PutFunc stores what fill writes, without holding it in memory. If fill fails, nothing is stored.
func (w *Writer) PutFunc(fill func(io.Writer) error) (Sum, error) {
	t, err := newTemp(w.fd)
	if err != nil {
		return Sum{}, err
	}
	enc := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(enc)
	enc.Reset(t)
	hash := sha256.New()
	err = fill(io.MultiWriter(hash, enc))
	if closeErr := enc.Close(); err == nil {
		err = closeErr
	}
	sum := Sum(hash.Sum(nil))
	return sum, w.publish(t, sum, compressed, err)
}

// Remove deletes an object that nothing names any more. One that stays does no harm.
func (w *Writer) Remove(sum Sum) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.held, sum)
	for _, suffix := range []string{"", compressed} {
		_ = unix.Unlinkat(w.fd, hex.EncodeToString(sum[:])+suffix, 0)
	}
}

func (w *Writer) holds(sum Sum) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, ok := w.held[sum]
	return ok
}

// publish gives a complete object its name, so that a name never stands for half of one.
func (w *Writer) publish(t temp, sum Sum, suffix string, err error) error {
	defer t.discard()
	if err != nil || w.holds(sum) {
		return err
	}
	name := hex.EncodeToString(sum[:]) + suffix
	if err := t.link(name); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held[sum] = struct{}{}
	if len(w.unsynced) <= fewObjects {
		w.unsynced = append(w.unsynced, name)
	}
	return nil
}

// Sync makes every stored object durable.
func (w *Writer) Sync() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.flush(); err != nil {
		return writeError(err)
	}
	w.unsynced = nil
	return nil
}

func (w *Writer) flush() error {
	switch {
	case len(w.unsynced) == 0:
		return nil
	case len(w.unsynced) > fewObjects:
		return unix.Syncfs(w.fd)
	}
	for _, name := range w.unsynced {
		fd, err := unix.Openat(w.fd, name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(unix.Fsync(fd), unix.Close(fd)); err != nil {
			return err
		}
	}
	return w.dir.Sync()
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrWrite, err)
}

package tree

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"rea/internal/store"
)

const (
	// smallFile is the size up to which a file is read into memory.
	smallFile = 1 << 20
	// A file that changes while it is read is read again, this many times in all.
	readTries  = 5
	retryPause = 20 * time.Millisecond
)

// The reasons for not keeping a file. Their texts are those of evidence.Omission.
var (
	errTooLarge = errors.New("file_too_large")
	errBudget   = errors.New("content_budget")
	errUnstable = errors.New("unstable")
	errGone     = errors.New("gone")
)

// budget is how many more bytes may be kept.
type budget struct{ left atomic.Int64 }

func (b *budget) spend(n int64) bool {
	if b.left.Add(-n) < 0 {
		b.left.Add(n)
		return false
	}
	return true
}

// A keeping is one file to put in the store.
type keeping struct {
	path  string
	entry *entry
	// err says why the file was not kept.
	err error
}

// keepAll stores files on every core. It fails only if the store does, or if ctx ends.
func (t *Tree) keepAll(ctx context.Context, files []keeping) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	inParallel(len(files), func(i int) {
		if file := &files[i]; ctx.Err() == nil {
			if file.err = t.keep(file.path, file.entry); errors.Is(file.err, store.ErrWrite) {
				cancel(file.err)
			}
		}
	})
	return context.Cause(ctx)
}

// keep stores a file's bytes, and makes its entry describe the version that was read.
func (t *Tree) keep(name string, e *entry) error {
	// Reading a kept file again is free: it has most likely not changed.
	cost := e.size
	if !e.sum.IsZero() {
		cost = 0
	}
	if e.size > t.cfg.MaxFileBytes {
		return errTooLarge
	}
	if !t.budget.spend(cost) {
		return errBudget
	}
	sum, version, err := t.put(name)
	for try := 1; try < readTries && errors.Is(err, errUnstable); try++ {
		time.Sleep(retryPause)
		sum, version, err = t.put(name)
	}
	if err != nil {
		t.budget.spend(-cost)
		if !errors.Is(err, store.ErrWrite) {
			e.sum = store.Sum{}
		}
		return err
	}
	e.sum, e.stat = sum, version
	return nil
}

var buffers = sync.Pool{New: func() any { return new([smallFile + 1]byte) }}

func (t *Tree) put(name string) (sum store.Sum, version stat, err error) {
	file, err := t.openFile(name)
	if err != nil {
		return sum, version, err
	}
	defer file.close()
	if file.size > smallFile {
		sum, err = t.store.PutFunc(file.copyTo)
		return sum, file.stat, err
	}
	buf := buffers.Get().(*[smallFile + 1]byte)
	defer buffers.Put(buf)
	n, err := file.Read(buf[:file.size+1])
	if err == nil && int64(n) < file.size {
		var more int
		more, err = io.ReadFull(file, buf[n:file.size])
		n += more
	}
	if err = file.verify(int64(n), err); err != nil {
		return sum, version, err
	}
	sum, err = t.store.Put(buf[:n])
	return sum, file.stat, err
}

// source is an open regular file, with its stat from before it was read.
type source struct {
	fd int
	stat
}

func (t *Tree) openFile(name string) (source, error) {
	fd, err := t.open(name, 0)
	if errors.Is(err, unix.ENOENT) {
		return source{}, errGone
	}
	if err != nil {
		return source{}, err
	}
	file := source{fd: fd}
	switch file.stat, err = file.fstat(); {
	case err != nil:
	case !file.isFile():
		err = errUnstable
	case file.size > t.cfg.MaxFileBytes:
		err = errTooLarge
	default:
		return file, nil
	}
	file.close()
	return source{}, err
}

func (s source) close() { _ = unix.Close(s.fd) }

func (s source) fstat() (stat, error) {
	var st unix.Stat_t
	err := unix.Fstat(s.fd, &st)
	return statOf(&st), err
}

func (s source) Read(p []byte) (int, error) {
	for {
		switch n, err := unix.Read(s.fd, p); {
		case errors.Is(err, unix.EINTR):
		case err == nil && n == 0:
			return 0, io.EOF
		default:
			return max(n, 0), err
		}
	}
}

func (s source) copyTo(w io.Writer) error { return s.verify(io.Copy(w, io.LimitReader(s, s.size+1))) }

// verify takes the outcome of reading the file, and fails unless it was one whole version.
func (s source) verify(n int64, err error) error {
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	after, err := s.fstat()
	if err == nil && (after != s.stat || n != s.size) {
		return errUnstable
	}
	return err
}

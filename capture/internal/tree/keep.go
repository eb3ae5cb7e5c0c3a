package tree

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rea/internal/files/store"
)

const (
	// smallFile is the size up to which a file is read into memory.
	smallFile = 1 << 20
	// filesAhead is how many files a worker asks the disk for before it reads the first.
	// Little of a home is in the page cache, and a disk is slow only to answer one request at a time.
	filesAhead = 32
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
	batches := slices.Collect(slices.Chunk(files, min(filesAhead, len(files)/runtime.GOMAXPROCS(0)+1)))
	inParallel(len(batches), func(i int) {
		if ctx.Err() == nil {
			if err := t.keepBatch(batches[i]); err != nil {
				cancel(err)
			}
		}
	})
	return context.Cause(ctx)
}

func (t *Tree) keepBatch(files []keeping) (failure error) {
	var sources [filesAhead]source
	for i := range files {
		if sources[i], files[i].err = t.openFile(files[i].path); files[i].err == nil && t.budget.left.Load() >= sources[i].size {
			sources[i].readAhead()
		}
	}
	for i := range files {
		file := &files[i]
		switch file.err = t.keep(file, sources[i]); {
		case errors.Is(file.err, store.ErrWrite):
			failure = file.err
		case file.err != nil:
			file.entry.sum = store.Sum{}
		}
	}
	return failure
}

// keep stores a file's bytes, and makes its entry describe the version that was read.
// The first try is on from, unless opening that gave the file its err.
func (t *Tree) keep(file *keeping, from source) error {
	err := file.err
	for try := 1; ; try++ {
		if err == nil {
			err = t.put(from, file.entry)
			from.close()
		}
		if try == readTries || !errors.Is(err, errUnstable) {
			return err
		}
		time.Sleep(retryPause)
		from, err = t.openFile(file.path)
	}
}

var buffers = sync.Pool{New: func() any { return new([smallFile + 1]byte) }}

func (t *Tree) put(from source, e *entry) error {
	// Reading a kept file again is free: it has most likely not changed.
	cost := from.size
	if !e.sum.IsZero() {
		cost = 0
	}
	if !t.budget.spend(cost) {
		return errBudget
	}
	sum, err := t.storeFile(from)
	if err != nil {
		t.budget.spend(-cost)
		return err
	}
	e.sum, e.stat = sum, from.stat
	return nil
}

func (t *Tree) storeFile(from source) (store.Sum, error) {
	if from.size > smallFile {
		return t.store.PutFunc(from.copyTo)
	}
	buf := buffers.Get().(*[smallFile + 1]byte)
	defer buffers.Put(buf)
	data, err := from.readAll(buf[:])
	if err != nil {
		return store.Sum{}, err
	}
	return t.store.Put(data)
}

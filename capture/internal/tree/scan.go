package tree

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

// batchSize is how many folders are read side by side before their entries are merged.
const batchSize = 256

// A visit reads one folder.
type visit struct {
	path string
	// names are the entries to look at, in order; nil means all.
	names []string
	// isNew is set for a folder that is not in the tree yet.
	isNew bool

	found   []entry
	bad     []string
	watched bool
	err     error
}

// A scanner brings the tree up to date. It goes breadth first, so that a limit
// on entries or on watches falls on the deepest folders.
type scanner struct {
	*Tree
	queue []visit
	// rewatch is set while the watches are laid afresh.
	rewatch bool
	// room is how many more entries new folders may bring. Kept folders have their own.
	room    map[bool]int
	touched []string
}

// scan updates the entries, and returns the paths that differ from the last scan.
func (t *Tree) scan(ctx context.Context, whole bool) ([]string, error) {
	s := scanner{Tree: t, room: map[bool]int{false: t.cfg.MaxEntries, true: t.cfg.MaxEntries}}
	t.scanned = time.Now()
	events, complete := t.writes.take()
	if s.rewatch = !complete; s.rewatch {
		t.writes.close()
		t.writes = watchWrites(t.cfg.Scratch, t.writeWatches)
	}
	s.plan(events, whole || s.rewatch)
	for len(s.queue) > 0 {
		if err := ctx.Err(); err != nil {
			t.writes.distrust()
			return nil, err
		}
		batch := s.queue[:min(batchSize, len(s.queue))]
		s.queue = s.queue[len(batch):]
		inParallel(len(batch), func(i int) { s.read(&batch[i]) })
		for i := range batch {
			if v := &batch[i]; v.err != nil && v.path == t.cfg.Home {
				return nil, fmt.Errorf("cannot list the home %s: %w", v.path, v.err)
			}
			s.merge(&batch[i])
			batch[i].found = nil
		}
	}
	return s.touched, nil
}

func (s *scanner) plan(events map[string]bool, whole bool) {
	named := map[string][]string{}
	for onDisk, replaced := range events {
		name := onDisk
		if s.confined != nil {
			name = s.cfg.Home + strings.TrimPrefix(onDisk, s.cfg.Sandboxed)
		}
		named[path.Dir(name)] = append(named[path.Dir(name)], path.Base(name))
		if replaced {
			s.unwatch(name)
		}
	}
	for _, kept := range s.cfg.Kept {
		named[path.Dir(kept)] = append(named[path.Dir(kept)], path.Base(kept))
	}
	for dir, f := range s.folders {
		switch {
		case f.only != nil:
			s.queue = append(s.queue, visit{path: dir, names: slices.Sorted(slices.Values(f.only))})
		case whole || f.kept || !f.watched:
			s.queue = append(s.queue, visit{path: dir})
		case named[dir] != nil:
			slices.Sort(named[dir])
			s.queue = append(s.queue, visit{path: dir, names: slices.Compact(named[dir])})
		}
	}
	slices.SortFunc(s.queue, func(a, b visit) int { return len(a.path) - len(b.path) })
}

// unwatch stops trusting events from a folder that was moved or replaced: a watch stays with the old inode.
func (t *Tree) unwatch(dir string) {
	if f := t.folders[dir]; f != nil {
		f.watched = false
		for _, e := range f.entries {
			if e.isFolder() {
				t.unwatch(join(dir, e.name))
			}
		}
	}
}

func (s *scanner) read(v *visit) {
	// Watch first, so that no write falls between the listing and the watch.
	v.watched = s.rewatch && v.names == nil && s.writes.add(s.onDisk(v.path))
	fd, err := s.open(v.path, unix.O_DIRECTORY)
	if v.err = err; err != nil {
		return
	}
	defer unix.Close(fd)
	names := v.names
	if names == nil {
		if names, v.err = readNames(fd); v.err != nil {
			return
		}
	}
	// Few folders hold a name that is followed or excluded, so the rest are spared building whole paths.
	special := s.toKept[v.path] || v.names != nil ||
		slices.ContainsFunc(s.cfg.Excluded, func(excluded string) bool { return path.Dir(excluded) == v.path })
	v.found = make([]entry, 0, len(names))
	for _, name := range names {
		var st unix.Stat_t
		switch {
		case !utf8.ValidString(name):
			v.bad = append(v.bad, join(v.path, name))
		case special && slices.Contains(s.cfg.Excluded, join(v.path, name)):
		case special && s.follows(join(v.path, name)) && unix.Fstatat(fd, name, &st, 0) == nil,
			unix.Fstatat(fd, name, &st, unix.AT_SYMLINK_NOFOLLOW) == nil:
			v.found = append(v.found, entry{name: name, stat: statOf(&st)})
		}
	}
}

func readNames(fd int) ([]string, error) {
	var names []string
	var buf [16 << 10]byte
	for {
		n, err := unix.Getdents(fd, buf[:])
		if n <= 0 {
			slices.Sort(names)
			return slices.Compact(names), err
		}
		_, _, names = unix.ParseDirent(buf[:n], -1, names)
	}
}

// inParallel calls work for 0 to n-1 on every core.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// Package tree follows the files of a home from one checkpoint to the next.
//
// It holds the metadata of every entry in memory. Kept paths are listed again
// at each checkpoint; elsewhere, file events say what to look at. What changed
// goes into the content store.
package tree

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/files/store"
)

// Config says what to watch. Its paths are absolute and clean, and as the application sees them.
type Config struct {
	Home string
	// Sandboxed is the folder that a sandbox shows at Home, or "". No link leads out of it.
	Sandboxed string
	// Kept are the paths whose bytes the baseline holds. A link on the way to one is followed.
	Kept []string
	// Watched are folders to watch even if they lie outside the home.
	Watched  []string
	Excluded []string
	// Scratch is an unwatched folder for our own short-lived files.
	Scratch string

	MaxEntries      int
	MaxFileBytes    int64
	MaxContentBytes int64
}

// Tree is the watched files. It is safe for concurrent use.
type Tree struct {
	cfg   Config
	store *store.Writer
	// confined is the sandboxed home, or nil.
	confined *os.Root
	// toKept holds each kept path and every folder above one.
	toKept map[string]bool

	mu      sync.Mutex
	folders map[string]*folder
	// unlisted are the folders that could not be listed when first seen, with the reason.
	unlisted map[string]error
	// badNames are the paths that are not UTF-8, and whether each has been reported.
	badNames map[string]bool
	// pending holds, for each path touched since the last Commit, its entry before that; nil if it had none.
	pending map[string]*entry
	// late are baseline files that were kept since the last Commit.
	late []evidence.Retained
	// scanned is when the last scan began.
	scanned time.Time
	budget  budget
	// watches is how many inotify watches we may have, and writeWatches how many of them for writes.
	watches, writeWatches int
	writes                *writeWatch
	opens                 *openWatch
	stash                 stash
}

type folder struct {
	// entries are in order of name.
	entries []entry
	// only limits the folder to some names. It is set on the parent of a root outside the home.
	only          []string
	kept, watched bool
}

type entry struct {
	name string
	stat
	// sum is zero unless the bytes are in the store.
	sum evidence.ID
	// changed is set once the entry is no longer the baseline's.
	changed bool
	// tried is set once we have tried to copy it into the stash.
	tried bool
}

// stat is what tells two versions of a file apart. A program can forge the mtime, but not the ctime.
type stat struct {
	mode               uint32
	size, mtime, ctime int64
	inode              uint64
}

func statOf(st *unix.Stat_t) stat {
	if st.Mode&unix.S_IFMT == unix.S_IFDIR {
		return stat{mode: st.Mode, mtime: st.Mtim.Nano()}
	}
	return stat{st.Mode, st.Size, st.Mtim.Nano(), st.Ctim.Nano(), st.Ino}
}

func (s stat) isFile() bool   { return s.mode&unix.S_IFMT == unix.S_IFREG }
func (s stat) isFolder() bool { return s.mode&unix.S_IFMT == unix.S_IFDIR }

func (s stat) kind() string {
	switch s.mode & unix.S_IFMT {
	case unix.S_IFREG:
		return evidence.TypeFile
	case unix.S_IFDIR:
		return evidence.TypeDirectory
	case unix.S_IFLNK:
		return evidence.TypeSymlink
	}
	return evidence.TypeOther
}

func (s stat) permissions() uint32 { return s.mode &^ unix.S_IFMT }

func (e *entry) public() *evidence.Entry {
	if e == nil {
		return nil
	}
	return &evidence.Entry{Type: e.kind(), Size: e.size, Mode: e.permissions(), MtimeNS: e.mtime, SHA256: e.sum}
}

// Watch lists the files, keeps the bytes of the kept ones, and returns that as the baseline.
func Watch(ctx context.Context, cfg Config, objects *store.Writer) (*Tree, Snapshot, error) {
	t := &Tree{
		cfg: cfg, store: objects,
		toKept: map[string]bool{}, folders: map[string]*folder{}, unlisted: map[string]error{}, badNames: map[string]bool{},
	}
	t.budget.left.Store(cfg.MaxContentBytes)
	baseline, err := t.start(ctx)
	if err != nil {
		return nil, Snapshot{}, errors.Join(err, t.Close())
	}
	return t, baseline, nil
}

func (t *Tree) start(ctx context.Context) (baseline Snapshot, err error) {
	if t.cfg.Sandboxed != "" {
		if t.confined, err = os.OpenRoot(t.cfg.Sandboxed); err != nil {
			return baseline, err
		}
	} else { // All of a sandbox's home is kept, and so is listed each time.
		t.watches = spareWatches() / 2
		t.writeWatches = t.watches
	}
	for _, kept := range t.cfg.Kept {
		for ; kept != "/"; kept = path.Dir(kept) {
			t.toKept[kept] = true
		}
	}
	for _, root := range t.cfg.Roots() {
		t.plant(root)
	}
	if _, err := t.scan(ctx, true); err != nil {
		return baseline, err
	}
	if baseline, err = t.keepBaseline(ctx); err != nil {
		return baseline, err
	}
	t.pending = map[string]*entry{}
	t.watchOpens()
	return baseline, nil
}

// Roots are the watched trees: the home, and the other paths that lie outside it.
func (c Config) Roots() []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat([]string{c.Home}, c.Watched, c.Kept))))
	var roots []string
	for _, name := range all {
		if !underAny(name, roots) {
			roots = append(roots, name)
		}
	}
	return roots
}

// plant adds a root. One that is not the home may be a file, or may not exist yet, so it is watched from its parent.
func (t *Tree) plant(root string) {
	if root == t.cfg.Home {
		t.folders[root] = &folder{kept: t.isKept(root)}
		return
	}
	parent := path.Dir(root)
	if t.folders[parent] == nil {
		t.folders[parent] = &folder{kept: true}
	}
	t.folders[parent].only = append(t.folders[parent].only, path.Base(root))
}

// Close stops watching.
func (t *Tree) Close() error {
	t.opens.close()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writes.close()
	t.stash.close()
	if t.confined != nil {
		return t.confined.Close()
	}
	return nil
}

func (t *Tree) isKept(name string) bool { return underAny(name, t.cfg.Kept) }

func underAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return memfs.Under(name, folder) })
}

func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func (f *folder) index(name string) (int, bool) {
	return slices.BinarySearchFunc(f.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

// find returns a path's entry, which stays valid until the next scan, or nil.
func (t *Tree) find(name string) *entry {
	if f := t.folders[path.Dir(name)]; f != nil {
		if i, ok := f.index(path.Base(name)); ok {
			return &f.entries[i]
		}
	}
	return nil
}

func (t *Tree) sortedFolders() []string { return slices.Sorted(maps.Keys(t.folders)) }

// onDisk is where this process finds a path.
func (t *Tree) onDisk(name string) string {
	if t.confined == nil {
		return name
	}
	return t.cfg.Sandboxed + strings.TrimPrefix(name, t.cfg.Home)
}

func (t *Tree) follows(name string) bool {
	return t.confined == nil && (t.toKept[name] || name == t.cfg.Home)
}

// open never waits, as it would if a FIFO had taken a file's place.
func (t *Tree) open(name string, flags int) (int, error) {
	flags |= unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC | unix.O_NOCTTY
	if !t.follows(name) {
		flags |= unix.O_NOFOLLOW
	}
	if t.confined == nil {
		// Only a file's owner may leave its access time as it is.
		if fd, err := unix.Open(name, flags|unix.O_NOATIME, 0); !errors.Is(err, unix.EPERM) {
			return fd, err
		}
		return unix.Open(name, flags, 0)
	}
	f, err := t.confined.OpenFile("."+strings.TrimPrefix(name, t.cfg.Home), flags, 0)
	if err != nil {
		return -1, err
	}
	defer f.Close()
	return unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
}

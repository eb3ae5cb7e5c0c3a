package tree

import (
	"bytes"
	"encoding/binary"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// An openWatch reports each file that is opened. It uses inotify directly,
// since fsnotify does not export that event.
type openWatch struct {
	events  *os.File
	folders map[int32]string
	done    chan struct{}
}

// watchOpens watches the folders that are not kept, so that a document can be
// copied before it is saved over. Sampling /proc is too slow for that: most
// applications hold a document open for a few milliseconds.
func (t *Tree) watchOpens() {
	folders := t.likeliestFolders()
	// Writes can also be found by a walk, so they get the watches that are left.
	t.writeWatches = t.watches - len(folders)
	if t.writes != nil && t.writes.asked.Load() > int64(t.writeWatches) {
		t.writes.close()
		t.writes = nil
	}
	if len(folders) == 0 {
		return
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return // A checkpoint reports each document that was missed.
	}
	w := &openWatch{os.NewFile(uintptr(fd), "inotify"), map[int32]string{}, make(chan struct{})}
	for _, dir := range folders {
		if id, err := unix.InotifyAddWatch(fd, t.onDisk(dir), unix.IN_OPEN|unix.IN_ONLYDIR); err == nil {
			w.folders[int32(id)] = dir
		}
	}
	t.opens = w
	go w.read(t.setAside)
}

// likeliestFolders returns as many as we may watch of those that could hold a document: first the visible and shallow ones.
func (t *Tree) likeliestFolders() []string {
	folders := slices.DeleteFunc(t.sortedFolders(), func(dir string) bool {
		return t.folders[dir].kept || !slices.ContainsFunc(t.folders[dir].entries, entry.isFile)
	})
	if len(folders) <= t.watches {
		return folders
	}
	const hidden = 1000
	rank := func(dir string) int {
		name := strings.TrimPrefix(dir, t.cfg.Home)
		return strings.Count(name, "/") + hidden*strings.Count(name, "/.")
	}
	slices.SortStableFunc(folders, func(a, b string) int { return rank(a) - rank(b) })
	return folders[:t.watches]
}

func (w *openWatch) read(opened func(name string)) {
	defer close(w.done)
	buf := make([]byte, 64<<10)
	for {
		n, err := w.events.Read(buf)
		if err != nil {
			return
		}
		for rest := buf[:n]; len(rest) >= unix.SizeofInotifyEvent; {
			id, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(rest[12:]))
			if mask&(unix.IN_OPEN|unix.IN_ISDIR) == unix.IN_OPEN {
				opened(path.Join(w.folders[id], string(bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00"))))
			}
			rest = rest[end:]
		}
	}
}

func (w *openWatch) close() {
	if w != nil {
		_ = w.events.Close()
		<-w.done
	}
}

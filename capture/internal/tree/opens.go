package tree

import (
	"bytes"
	"encoding/binary"
	"os"
	"path"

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
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return // A checkpoint reports each document that was missed.
	}
	w := &openWatch{os.NewFile(uintptr(fd), "inotify"), map[int32]string{}, make(chan struct{})}
	for _, dir := range t.sortedFolders() {
		if f := t.folders[dir]; !f.kept && len(f.entries) > 0 {
			if id, err := unix.InotifyAddWatch(fd, t.onDisk(dir), unix.IN_OPEN|unix.IN_ONLYDIR); err == nil {
				w.folders[int32(id)] = dir
			}
		}
	}
	t.opens = w
	go w.read(t.setAside)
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

package tree

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// maxEvents bounds the paths remembered between scans. Past it, a walk is cheaper.
	maxEvents = 50_000
	// barrierPatience is how long we wait for our own event before we walk instead.
	barrierPatience = 2 * time.Second
)

// A writeWatch collects the paths that file events name. A nil one has seen nothing and vouches for nothing.
type writeWatch struct {
	watcher *fsnotify.Watcher
	scratch string
	done    chan struct{}
	// asked counts the folders that were to be watched. Only the first room of them are.
	asked atomic.Int64
	room  int64

	mu sync.Mutex
	// paths says of each path whether it was made, removed or renamed, not only written.
	paths    map[string]bool
	lost     bool
	barriers int
	// reached is closed when the event for barrier arrives.
	barrier string
	reached chan struct{}
}

// watchWrites returns nil where the user's inotify limits are used up. It lays at most room watches.
func watchWrites(scratch string, room int) *writeWatch {
	if room <= 0 {
		return nil
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	w := &writeWatch{watcher: watcher, scratch: scratch, room: int64(room), done: make(chan struct{}), paths: map[string]bool{}}
	go w.collect()
	if !w.add(scratch) {
		w.close()
		return nil
	}
	return w
}

// add watches a folder, not its files: an editor saves by renaming a new file over the old.
func (w *writeWatch) add(folder string) bool {
	return w != nil && w.asked.Add(1) <= w.room && w.watcher.Add(folder) == nil
}

func (w *writeWatch) collect() {
	defer close(w.done)
	for {
		select {
		case event, ok := <-w.watcher.Events:
			if !ok {
				return
			}
			w.note(event)
		case err := <-w.watcher.Errors:
			if err != nil {
				w.distrust()
			}
		}
	}
}

func (w *writeWatch) note(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case event.Name == w.barrier:
		w.release()
	case filepath.Dir(event.Name) == w.scratch:
	case len(w.paths) >= maxEvents:
		w.lost = true
	default:
		w.paths[event.Name] = w.paths[event.Name] || event.Op&(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) != 0
	}
}

func (w *writeWatch) release() {
	if w.barrier != "" {
		w.barrier = ""
		close(w.reached)
	}
}

// distrust notes that events were lost.
func (w *writeWatch) distrust() {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = true
	w.release()
}

// take returns the paths named since the last call, and whether they are all
// that changed in the watched folders before this call.
func (w *writeWatch) take() (paths map[string]bool, complete bool) {
	if w == nil {
		return nil, false
	}
	caughtUp := w.catchUp()
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, w.paths = w.paths, map[string]bool{}
	return paths, caughtUp && !w.lost
}

// catchUp causes an event and waits for it. The kernel's queue is in order, so all earlier ones have then arrived.
func (w *writeWatch) catchUp() bool {
	w.mu.Lock()
	w.barriers++
	barrier, reached := filepath.Join(w.scratch, ".barrier-"+strconv.Itoa(w.barriers)), make(chan struct{})
	w.barrier, w.reached = barrier, reached
	w.mu.Unlock()
	if os.WriteFile(barrier, nil, 0o600) != nil || os.Remove(barrier) != nil {
		return false
	}
	select {
	case <-reached:
		return true
	case <-time.After(barrierPatience):
		return false
	}
}

func (w *writeWatch) close() {
	if w != nil {
		_ = w.watcher.Close()
		<-w.done
	}
}

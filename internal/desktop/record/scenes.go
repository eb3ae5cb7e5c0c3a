package record

import (
	"image"
	"slices"
	"sync"
	"time"

	"rea/internal/desktop/x11"
)

// scenes remembers the windows of the last few moments. We read of a key a little after it was pressed,
// and by then it may have closed its window or changed the title.
type scenes struct {
	mu     sync.Mutex
	recent []scene
}

// scene is the managed windows and then the popups, from the bottom to the top.
type scene struct {
	at      time.Duration
	windows []x11.Window
}

func (s *scenes) add(now scene) {
	const kept = 256
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.recent); n > 0 && slices.Equal(s.recent[n-1].windows, now.windows) {
		return
	}
	s.recent = append(s.recent[max(0, len(s.recent)-kept):], now)
}

// since returns the scene at a moment, then those after it. There is always one.
func (s *scenes) since(at time.Duration) []scene {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := len(s.recent) - 1
	for first > 0 && s.recent[first].at >= at {
		first--
	}
	return s.recent[first:]
}

// window describes a window as it was at a moment, or else as it was first seen.
func (s *scenes) window(id uint32, at time.Duration) (x11.Window, bool) {
	for _, scene := range s.since(at) {
		if w, ok := x11.Find(scene.windows, id); ok {
			return w, true
		}
	}
	return x11.Window{}, false
}

// under returns the topmost window at a point.
func (s scene) under(p image.Point) (x11.Window, bool) {
	for _, w := range slices.Backward(s.windows) {
		if !w.Hidden && p.In(w.Frame) && (!w.Popup || isMenu(w)) {
			return w, true
		}
	}
	return x11.Window{}, false
}

func (s scene) menus() (ids []uint32) {
	for _, w := range s.windows {
		if isMenu(w) {
			ids = append(ids, w.ID)
		}
	}
	return ids
}

// isMenu reports whether a window is a popup that takes clicks.
func isMenu(w x11.Window) bool {
	return w.Popup && w.Type != "tooltip" && w.Type != "dnd"
}

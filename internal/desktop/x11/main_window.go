package x11

import (
	"context"
	"time"
)

// How long a window that could be a splash must outlast the application's work before it counts as the main one.
const (
	splashPatience = 3 * time.Second
	smallPatience  = time.Second
)

// WaitMain waits for the main window among those that match accepts, or among all if match is nil.
// busy, unless nil, tells whether the application is at work, which is both faster and, on a slow machine, surer.
func (c *Conn) WaitMain(ctx context.Context, match func(Window) bool, busy func() bool) (Window, error) {
	const calmLooks, blindLooks = 5, 150
	if busy == nil {
		return c.waitMain(ctx, match, nil, blindLooks)
	}
	return c.waitMain(ctx, match, busy, calmLooks)
}

// WaitReady is WaitMain for a caller that knows the window's final class, so that match cannot accept
// a stand-in. It returns as soon as the window takes input. busy may be nil.
func (c *Conn) WaitReady(ctx context.Context, match func(Window) bool, busy func() bool) (Window, error) {
	return c.waitMain(ctx, match, busy, 0)
}

// waitMain allows for splashes that do not say what they are. Only a window that plainly is none
// is taken at once, and any other once it has stayed for a while with the application idle.
func (c *Conn) waitMain(ctx context.Context, match func(Window) bool, busy func() bool, calm int) (Window, error) {
	const interval = 100 * time.Millisecond
	if busy == nil {
		busy = func() bool { return false }
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var found Window
	idle := map[uint32]time.Duration{}
	last := time.Now()
	err := c.follow(ctx, ticker.C, func(windows []Window) bool {
		elapsed := min(time.Since(last), interval)
		last = time.Now()
		best, patience, ok := likeliestMain(windows, match)
		if !ok {
			return false
		}
		if patience > 0 && busy() {
			elapsed /= 10 // An animated window never idles.
		}
		if idle[best.ID] += elapsed; idle[best.ID] < patience {
			return false
		}
		found, ok = c.settle(ctx, best, calm, busy)
		return ok
	})
	return found, err
}

// settle waits until a window has been idle and unchanged for a number of looks in a row, and reports false if it goes.
// A window may be up, under a stand-in class and title, long before its document has loaded.
//
// It counts looks, not time, so that its patience grows with the machine's load.
func (c *Conn) settle(ctx context.Context, w Window, calm int, busy func() bool) (Window, bool) {
	const interval, mostLooks = 3 * time.Millisecond, 700 // An application need never be idle.
	answer, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	_, _ = c.Ping(answer, w.ID) // One that never answers is judged by its looks alone.
	for looks, idle := 0, 0; ctx.Err() == nil; time.Sleep(interval) {
		looks, idle = looks+1, idle+1
		if busy() {
			idle = 0
		}
		now, ok := c.Window(w.ID)
		if !ok || !c.viewable(w.ID) && !now.Hidden {
			break
		}
		if !sameIdentity(now, w) {
			w, idle = now, 0
		}
		if idle >= calm || looks >= mostLooks {
			return now, true
		}
	}
	return Window{}, false
}

func likeliestMain(windows []Window, match func(Window) bool) (best Window, patience time.Duration, ok bool) {
	for _, w := range windows {
		if w.Type != "normal" && w.Type != "dialog" && w.Type != "utility" || match != nil && !match(w) {
			continue
		}
		if p := patienceFor(w); !ok || p < patience || p == patience && area(w) > area(best) {
			best, patience, ok = w, p, true
		}
	}
	return best, patience, ok
}

func patienceFor(w Window) time.Duration {
	const smallArea = 400 * 300
	switch {
	case w.Type != "normal", w.Transient, w.SkipTaskbar, w.Fixed:
		return splashPatience
	// An application that draws its own title bar is undecorated too, but it takes up more of the screen.
	case w.Undecorated && area(w) < 3*smallArea:
		return splashPatience
	case area(w) < smallArea:
		return smallPatience
	}
	return 0
}

func area(w Window) int { return w.Bounds.Dx() * w.Bounds.Dy() }

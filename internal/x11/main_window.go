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

// answerPatience is how long an idle window may ignore a ping before we take it that it never answers.
const answerPatience = 10 * time.Second

// WaitMain waits for the main window among those that match accepts, or among all if match is nil.
func (c *Conn) WaitMain(ctx context.Context, match func(Window) bool) (Window, error) {
	return c.WaitMainWhile(ctx, match, func() bool { return false })
}

// WaitMainWhile is WaitMain for a caller that can tell whether the application is at work,
// which keeps a splash from being taken for the main window on a slow machine.
//
// Not every splash says that it is one. So only a window that plainly is not is taken at once,
// and any other once it has stayed for a while with the application idle.
func (c *Conn) WaitMainWhile(ctx context.Context, match func(Window) bool, busy func() bool) (Window, error) {
	const interval = 100 * time.Millisecond
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var found Window
	idle := map[uint32]time.Duration{}
	last := time.Now()
	err := c.follow(ctx, ticker.C, func(windows []Window) bool {
		elapsed := min(time.Since(last), interval)
		last = time.Now()
		best, patience, ok := c.likeliestMain(windows, match)
		if !ok {
			return false
		}
		if patience > 0 && busy() {
			elapsed /= 10 // An animated window never idles.
		}
		idle[best.ID] += elapsed
		if idle[best.ID] < patience {
			return false
		}
		// An application that answers has reached its event loop, and has named its window.
		answer, cancel := context.WithTimeout(ctx, answerPatience)
		defer cancel()
		if _, err := c.Ping(answer, best.ID); err != nil && (busy() || ctx.Err() != nil) {
			return false
		}
		found, ok = c.Window(best.ID)
		return ok && sameIdentity(found, best)
	})
	return found, err
}

func (c *Conn) likeliestMain(windows []Window, match func(Window) bool) (best Window, patience time.Duration, ok bool) {
	for _, w := range windows {
		if w.Type != "normal" && w.Type != "dialog" && w.Type != "utility" || match != nil && !match(w) {
			continue
		}
		if p := c.patience(w); !ok || p < patience || p == patience && area(w) > area(best) {
			best, patience, ok = w, p, true
		}
	}
	return best, patience, ok
}

func (c *Conn) patience(w Window) time.Duration {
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

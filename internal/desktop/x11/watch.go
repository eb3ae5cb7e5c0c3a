package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// EventKind says what happened to a window.
type EventKind string

// The kinds of event.
const (
	Opened  EventKind = "opened"
	Changed EventKind = "changed" // its title, class, type or pid
	Closed  EventKind = "closed"
)

// Event is a change among the managed windows.
type Event struct {
	Kind   EventKind
	Window Window
	Time   time.Time
}

// Watch reports each window that is open now, then every change, until ctx ends or the display closes.
func Watch(ctx context.Context, display string) (<-chan Event, error) {
	c, err := Open(display)
	if err != nil {
		return nil, err
	}
	events := make(chan Event, 64)
	go func() {
		defer close(events)
		defer c.Close()
		var before []Window
		_ = c.Follow(ctx, func(now []Window) bool { // The closed channel tells the reader of the end.
			for _, event := range changes(before, now) {
				select {
				case events <- event:
				case <-ctx.Done():
				}
			}
			before = now
			return false
		})
	}()
	return events, nil
}

func changes(before, after []Window) []Event {
	var events []Event
	now := time.Now()
	for _, old := range before {
		if _, ok := Find(after, old.ID); !ok {
			events = append(events, Event{Closed, old, now})
		}
	}
	for _, w := range after {
		switch old, ok := Find(before, w.ID); {
		case !ok:
			events = append(events, Event{Opened, w, now})
		case !sameIdentity(old, w):
			events = append(events, Event{Changed, w, now})
		}
	}
	return events
}

func sameIdentity(a, b Window) bool {
	return a.Title == b.Title && a.Class == b.Class && a.Instance == b.Instance && a.Type == b.Type && a.Pid == b.Pid
}

// Find returns the window with an id.
func Find(windows []Window, id uint32) (Window, bool) {
	i := slices.IndexFunc(windows, func(w Window) bool { return w.ID == id })
	if i < 0 {
		return Window{}, false
	}
	return windows[i], true
}

// Follow calls visit with the managed windows, now and after each change on the screen, until it returns true.
func (c *Conn) Follow(ctx context.Context, visit func([]Window) (done bool)) error {
	return c.follow(ctx, nil, visit)
}

// follow is Follow, with a further visit at each tick.
func (c *Conn) follow(ctx context.Context, tick <-chan time.Time, visit func([]Window) bool) error {
	changed := make(chan struct{}, 1)
	defer c.listen(func(event xgb.Event) {
		if _, isMessage := event.(xproto.ClientMessageEvent); !isMessage {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	})()
	c.subscribeRoot()
	var subscribed []Window
	for ctx.Err() == nil {
		windows, err := c.Windows()
		if err != nil {
			return err
		}
		fresh := c.subscribe(windows, subscribed)
		subscribed = windows
		if fresh {
			continue // A window may have changed between our reading it and subscribing to it.
		}
		if visit(windows) {
			return nil
		}
		select {
		case <-changed:
		case <-tick:
		case <-c.closed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

func (c *Conn) subscribeRoot() {
	// Qt answers pings to StructureNotify, and other toolkits to SubstructureNotify.
	const mask = xproto.EventMaskPropertyChange | xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify
	xproto.ChangeWindowAttributes(c.X, c.Root, xproto.CwEventMask, []uint32{mask})
}

// subscribe asks for the events of the windows that are not yet subscribed, and reports whether there were any.
func (c *Conn) subscribe(windows, subscribed []Window) (fresh bool) {
	const mask = xproto.EventMaskPropertyChange | xproto.EventMaskStructureNotify
	for _, w := range windows {
		if _, ok := Find(subscribed, w.ID); !ok {
			xproto.ChangeWindowAttributes(c.X, xproto.Window(w.ID), xproto.CwEventMask, []uint32{mask})
			fresh = true
		}
	}
	return fresh
}

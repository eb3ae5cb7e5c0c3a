package x11

import (
	"context"
	"image"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify

// send sends a client message about one window to another.
func (c *Conn) send(to xproto.Window, mask uint32, about uint32, kind string, data ...uint32) {
	var words [5]uint32
	copy(words[:], data)
	event := xproto.ClientMessageEvent{
		Format: 32, Window: xproto.Window(about), Type: c.atom(kind),
		Data: xproto.ClientMessageDataUnionData32New(words[:]),
	}
	xproto.SendEvent(c.X, false, to, mask, string(event.Bytes()))
}

func (c *Conn) speaks(id uint32, protocol string) bool {
	return slices.Contains(c.property(xproto.Window(id), "WM_PROTOCOLS").numbers(), uint32(c.atom(protocol)))
}

// AskToClose does what a click on the window's close button does.
func (c *Conn) AskToClose(w Window) {
	const fromUser = 2
	c.send(c.Root, toManager, w.ID, "_NET_CLOSE_WINDOW", xproto.TimeCurrentTime, fromUser)
	_ = c.Sync() // On a closed display the window has gone anyway.
}

// CloseAll closes the windows that match accepts (all, if it is nil) from the top down, as a person would,
// and returns when none is left. An application that asks a question instead keeps it waiting until ctx ends.
func (c *Conn) CloseAll(ctx context.Context, match func(Window) bool) error {
	asked := map[uint32]string{}
	return c.Follow(ctx, func(windows []Window) bool {
		for _, w := range slices.Backward(windows) {
			if match != nil && !match(w) {
				continue
			}

			// A window that is still loading ignores the request, so ask again when its title changes.
			if title, ok := asked[w.ID]; !ok || title != w.Title {
				asked[w.ID] = w.Title
				c.AskToClose(w)
				return false
			}
			// A palette may go only with its owner, so it must not hold up the rest.
			if w.Type == "normal" || w.Type == "dialog" {
				return false
			}
		}
		return !slices.ContainsFunc(windows, func(w Window) bool { return match == nil || match(w) })
	})
}

// Activate asks the window manager to raise a window and give it the keyboard.
func (c *Conn) Activate(w Window) {
	const fromUser = 2
	c.send(c.Root, toManager, w.ID, "_NET_ACTIVE_WINDOW", fromUser, xproto.TimeCurrentTime)
}

// Place asks the window manager to put the inside of a window at bounds.
func (c *Conn) Place(w Window, bounds image.Rectangle) {
	const remove, everyField, fromUser = 0, 0xf << 8, 2 << 12
	c.send(c.Root, toManager, w.ID, "_NET_WM_STATE", remove,
		uint32(c.atom("_NET_WM_STATE_MAXIMIZED_VERT")), uint32(c.atom("_NET_WM_STATE_MAXIMIZED_HORZ")))
	c.send(c.Root, toManager, w.ID, "_NET_MOVERESIZE_WINDOW", xproto.GravityStatic|everyField|fromUser,
		uint32(bounds.Min.X), uint32(bounds.Min.Y), uint32(bounds.Dx()), uint32(bounds.Dy()))
}

// SetWidth asks the window manager to change a window's width alone.
func (c *Conn) SetWidth(w Window, width int) {
	const widthField, fromUser = 1 << 10, 2 << 12
	c.send(c.Root, toManager, w.ID, "_NET_MOVERESIZE_WINDOW", xproto.GravityNorthWest|widthField|fromUser, 0, 0, uint32(width))
}

// Ping waits until a window's application has read every event sent to it so far, or the window has gone.
// It reports false at once if the window does not answer pings.
func (c *Conn) Ping(ctx context.Context, id uint32) (answers bool, err error) {
	if !c.speaks(id, "_NET_WM_PING") {
		return false, nil
	}
	ping := uint32(c.atom("_NET_WM_PING"))
	serial := rand.Uint32() // Other connections see the answer too, and must not take it for theirs.

	pong := make(chan struct{}, 1)
	defer c.listen(func(event xgb.Event) {
		m, ok := event.(xproto.ClientMessageEvent)
		if ok && m.Data.Data32[0] == ping && m.Data.Data32[1] == serial && m.Data.Data32[2] == id && len(pong) == 0 {
			pong <- struct{}{}
		}
	})()
	c.subscribeRoot()
	c.send(xproto.Window(id), 0, id, "WM_PROTOCOLS", ping, serial, id)
	for {
		select {
		case <-pong:
			return true, nil
		case <-ctx.Done():
			return true, context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
			if !c.viewable(id) {
				return false, c.Sync()
			}
		}
	}
}

func (c *Conn) viewable(id uint32) bool {
	a, err := xproto.GetWindowAttributes(c.X, xproto.Window(id)).Reply()
	return err == nil && a.MapState == xproto.MapStateViewable
}

// WaitManager returns once a window manager has answered a request, and so has dealt with all before it.
//
// At its start, a manager announces itself before it listens, and can lose a window that is mapped in between.
func (c *Conn) WaitManager(ctx context.Context) error {
	probe, err := c.probeWindow()
	if err != nil {
		return err
	}
	defer xproto.DestroyWindow(c.X, probe)
	for len(c.property(probe, "_NET_FRAME_EXTENTS").bytes()) == 0 {
		c.send(c.Root, toManager, uint32(probe), "_NET_REQUEST_FRAME_EXTENTS")
		select {
		case <-time.After(2 * time.Millisecond):
		case <-c.closed:
			return ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Clock returns the server's time in milliseconds, which is what its events carry.
func (c *Conn) Clock() (uint32, error) {
	probe, err := c.probeWindow()
	if err != nil {
		return 0, err
	}
	defer xproto.DestroyWindow(c.X, probe)
	stamp := make(chan uint32, 1)
	defer c.listen(func(event xgb.Event) {
		if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Window == probe && len(stamp) == 0 {
			stamp <- uint32(e.Time)
		}
	})()
	xproto.ChangeProperty(c.X, xproto.PropModeAppend, probe, xproto.AtomWmName, xproto.AtomString, 8, 0, nil)
	select {
	case now := <-stamp:
		return now, nil
	case <-c.closed:
		return 0, ErrClosed
	}
}

// probeWindow makes a window that is never shown.
func (c *Conn) probeWindow() (xproto.Window, error) {
	id, err := xproto.NewWindowId(c.X)
	if err != nil {
		return 0, ErrClosed
	}
	xproto.CreateWindow(c.X, 0, id, c.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	return id, nil
}

package x11

import (
	"context"
	"time"

	"github.com/jezek/xgb/xproto"
)

// Wipe removes what programs that have gone left on the root window: its background, and properties
// such as copied text or the last window manager's. It first waits for the server to notice that manager's end.
func (c *Conn) Wipe(ctx context.Context) error {
	for {
		root, err := xproto.GetWindowAttributes(c.X, c.Root).Reply()
		if err != nil {
			return ErrClosed
		}
		if root.AllEventMasks&xproto.EventMaskSubstructureRedirect == 0 {
			break
		}
		select {
		case <-time.After(time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	properties, err := xproto.ListProperties(c.X, c.Root).Reply()
	if err != nil {
		return ErrClosed
	}
	for _, name := range properties.Atoms {
		if name != c.atom("_XKB_RULES_NAMES") { // The server's own.
			xproto.DeleteProperty(c.X, c.Root, name)
		}
	}
	xproto.ChangeWindowAttributes(c.X, c.Root, xproto.CwBackPixel, []uint32{c.screen.BlackPixel})
	xproto.ClearArea(c.X, false, c.Root, 0, 0, 0, 0)
	return c.Sync()
}

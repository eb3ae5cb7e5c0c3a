package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
)

// StartsInTray waits until a starting application shows a window, or has fallen idle with only an icon
// for the system tray, and reports the latter. Launched again, such an application shows itself.
func (c *Conn) StartsInTray(ctx context.Context, busy func() bool) bool {
	const interval, calmLooks = 250 * time.Millisecond, 6
	for calm := 0; calm < calmLooks; {
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return false
		}
		windows, err := c.Windows()
		if err != nil || slices.ContainsFunc(windows, func(w Window) bool { return w.Type != "splash" }) {
			return false
		}
		if len(windows) == 0 && c.hasTrayIcon() && !busy() {
			calm++
		}
	}
	return true
}

// hasTrayIcon reports whether a window is waiting to be embedded. There is no tray here to take it.
func (c *Conn) hasTrayIcon() bool {
	tree, err := xproto.QueryTree(c.X, c.Root).Reply()
	return err == nil && slices.ContainsFunc(tree.Children, func(w xproto.Window) bool {
		return len(c.property(w, "_XEMBED_INFO").bytes()) > 0
	})
}

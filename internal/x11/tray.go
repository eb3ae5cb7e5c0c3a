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
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	calm, last := 0, time.Now()
	_ = c.follow(ctx, ticker.C, func(windows []Window) bool { // An error leaves calm short.
		if slices.ContainsFunc(windows, func(w Window) bool { return w.Type != "splash" }) {
			return true
		}
		if time.Since(last) >= interval/2 {
			if last = time.Now(); len(windows) == 0 && c.hasTrayIcon() && !busy() {
				calm++
			}
		}
		return calm == calmLooks
	})
	return calm == calmLooks
}

// hasTrayIcon reports whether a window is waiting to be embedded. There is no tray here to take it.
func (c *Conn) hasTrayIcon() bool {
	tree, err := xproto.QueryTree(c.X, c.Root).Reply()
	return err == nil && slices.ContainsFunc(tree.Children, func(w xproto.Window) bool {
		return len(c.property(w, "_XEMBED_INFO").bytes()) > 0
	})
}

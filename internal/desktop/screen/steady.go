package screen

import (
	"cmp"
	"context"
	"time"
)

// Steady gives a newly started application the same first screen at every start, and returns once that
// is drawn. busy may be nil.
//
// An application that is told its window's size while it loads a document may drop the news, and keep a
// zoom or a layout that does not fit. So once it is idle, its window is made a pixel wider and then as before.
func (d *Driver) Steady(ctx context.Context, busy func() bool) error {
	rest := func(quiet, limit time.Duration) error {
		return d.WaitQuiet(ctx, Quiet{For: quiet, Limit: limit, Busy: busy})
	}
	if err := rest(100*time.Millisecond, 5*time.Second); err != nil {
		return err
	}
	w, ok := d.conn.Active()
	if !ok || w.IsDialog() {
		return nil
	}
	d.conn.SetWidth(w, w.Bounds.Dx()+1)
	d.awaitManager(ctx)
	if now, _ := d.conn.Window(w.ID); now.Bounds == w.Bounds {
		return nil // It is fixed or maximised, or is sized in characters.
	}
	err := rest(40*time.Millisecond, time.Second)
	d.conn.SetWidth(w, w.Bounds.Dx())
	d.awaitManager(ctx)
	return cmp.Or(err, rest(40*time.Millisecond, time.Second))
}

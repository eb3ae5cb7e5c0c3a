package screen

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

const defaultDrag = 500 * time.Millisecond

// Pointer returns where the pointer is.
func (d *Driver) Pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(d.conn.X, d.conn.Root).Reply()
	if err != nil {
		return image.Point{}, x11.ErrClosed
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), nil
}

func (d *Driver) point(ctx context.Context, a action.Action, pace pace) error {
	if len(a.Points) > 0 {
		d.move(image.Point(a.Points[0]))
	}
	if a.Kind != action.Move {
		defer d.awaitManager(ctx)
	}
	button := action.ButtonNumber(cmp.Or(a.Direction, a.Button), a.Kind == action.Scroll)
	switch a.Kind {
	case action.PointerDown, action.PointerUp:
		d.setButton(button, a.Kind == action.PointerDown)
	case action.Drag:
		return d.drag(ctx, button, a.Points, cmp.Or(milliseconds(a.DurationMS), defaultDrag))
	case action.Click:
		for i := range a.Times() {
			if i > 0 {
				d.awaitManager(ctx) // A click that is queued behind a frozen one can be lost.
			}
			d.click(button)
		}
	case action.Scroll:
		for range a.Times() {
			d.click(button)
			if err := pace.wait(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitManager waits until the window manager has dealt with all so far. After a press it freezes the pointer while
// it decides whether to raise the window, and input sent meanwhile changes the place and modifiers of what is queued.
func (d *Driver) awaitManager(ctx context.Context) {
	if !d.conn.ManagerSupports("_NET_REQUEST_FRAME_EXTENTS") {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = d.conn.WaitManager(ctx) // A manager that has died freezes nothing.
}

func (d *Driver) move(to image.Point) { d.fake(xproto.MotionNotify, 0, to) }

func (d *Driver) click(button byte) {
	d.setButton(button, true)
	d.setButton(button, false)
}

func (d *Driver) setButton(button byte, down bool) {
	if down {
		d.buttons[button] = true
		d.fake(xproto.ButtonPress, button, image.Point{})
	} else {
		delete(d.buttons, button)
		d.fake(xproto.ButtonRelease, button, image.Point{})
	}
}

// drag moves in small steps, since toolkits start a drag only on motion that follows the press.
func (d *Driver) drag(ctx context.Context, button byte, path []action.Point, duration time.Duration) error {
	const stepTime, leastSteps = 16 * time.Millisecond, 2
	legs := len(path) - 1
	steps := max(leastSteps, int(duration/stepTime)/legs)
	d.setButton(button, true)
	defer d.setButton(button, false)
	d.awaitManager(ctx)
	for leg := range legs {
		from, to := image.Point(path[leg]), image.Point(path[leg+1])
		for step := 1; step <= steps; step++ {
			d.move(from.Add(to.Sub(from).Mul(step).Div(steps)))
			if err := sleep(ctx, duration/time.Duration(legs*steps)); err != nil {
				return err
			}
		}
	}
	// Some toolkits drop where they last saw the pointer, not where the button came up.
	d.catchUp(ctx, time.Second)
	return nil
}

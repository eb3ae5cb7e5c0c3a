// Package screen drives an X display as a person would: it presses keys, moves the pointer and looks.
//
// A Driver performs actions. A Caller offers them as the computer_* tools, and Replay performs a whole
// script, waiting between steps for the application to be ready.
package screen

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/jezek/xgb/xtest"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

// Driver drives one display. It is safe for concurrent use, and performs one action at a time.
type Driver struct {
	conn   *x11.Conn
	camera *x11.Camera
	frames frameStore
	busy   func() bool // may be nil

	turn     sync.Mutex // held for the whole of an action
	keyboard keyboard
	buttons  map[byte]bool // those that pointer_down has left pressed

	lastInput time.Time
	pending   bool // the application has not been seen to rest since then
	restless  bool // it was still at work when the last wait gave up
	watcher   watcher
}

// Open connects a driver to a display.
func Open(display string) (*Driver, error) {
	conn, err := x11.Open(display)
	if err != nil {
		return nil, err
	}
	d := &Driver{conn: conn, buttons: map[byte]bool{}}
	d.keyboard.driver, d.watcher.target = d, d
	if _, err = conn.Extension("XTEST"); err == nil {
		d.camera, err = conn.NewCamera()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return d, nil
}

// Close disconnects from the display.
func (d *Driver) Close() error {
	d.conn.Close()
	d.camera.Close()
	return nil
}

// Reset releases every key and button, turns Caps Lock and Num Lock off, centres the pointer and forgets
// every frame, as on a new display.
func (d *Driver) Reset() error {
	d.turn.Lock()
	defer d.turn.Unlock()
	for button := range d.buttons {
		d.setButton(button, false)
	}
	d.move(d.conn.Bounds().Max.Div(2))
	d.frames.clear()
	d.lastInput, d.pending, d.restless = time.Time{}, false, false
	return d.keyboard.reset()
}

// Do performs an action, whatever window it names, once the application has dealt with the one before.
// It returns when the X server has taken it.
func (d *Driver) Do(ctx context.Context, a action.Action) error {
	// A long text goes to an editor, not to a field that reacts to each key, and pauses would add up to minutes.
	const longText = 200
	if a.Kind != action.Move && a.Kind != action.Wait {
		if err := d.WaitIdle(ctx); err != nil {
			return err
		}
	}
	if a.Kind == action.Key || a.Kind == action.Type && len(a.Text) <= longText {
		return d.do(ctx, a, pace{keyPause, d.busyUnlessRestless()})
	}
	return d.do(ctx, a, pace{})
}

func (d *Driver) do(ctx context.Context, a action.Action, pace pace) error {
	if err := a.Validate(); err != nil {
		return &ToolError{Code: invalidArgument, Err: err}
	}
	for _, p := range a.Points {
		if size := d.conn.Bounds().Size(); p.X >= size.X || p.Y >= size.Y {
			return refuse(outOfBounds, "%s is outside the %d×%d screen", p, size.X, size.Y)
		}
	}
	if a.Kind == action.Wait {
		return sleep(ctx, milliseconds(a.DurationMS))
	}
	d.turn.Lock()
	defer d.turn.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	defer func() { d.lastInput, d.pending = time.Now(), true }()
	return errors.Join(d.perform(ctx, a, pace), d.conn.Sync())
}

func (d *Driver) perform(ctx context.Context, a action.Action, pace pace) error {
	k := &d.keyboard
	switch {
	case a.Kind == action.Gap:
		return nil
	case len(a.Keys) == 0 && a.Kind != action.Type && a.Kind != action.KeyUp:
		return d.point(ctx, a, pace)
	}
	if err := k.begin(pace); err != nil {
		return err
	}
	defer k.end(ctx)
	switch a.Kind {
	case action.Type:
		return k.typeText(ctx, a.Text)
	case action.Key:
		return k.repeat(ctx, a.Keys, a.Times())
	case action.KeyUp:
		return k.letGo(a.Keys)
	case action.KeyDown:
		if a.DurationMS == 0 {
			return k.hold(ctx, a.Keys)
		}
		return k.with(ctx, a.Keys, func() error { return sleep(ctx, milliseconds(a.DurationMS)) })
	}
	return k.with(ctx, a.Keys, func() error { return d.point(ctx, a, pace) })
}

func (d *Driver) fake(event, detail byte, at image.Point) {
	xtest.FakeInput(d.conn.X, event, detail, 0, d.conn.Root, int16(at.X), int16(at.Y), 0)
}

// catchUp waits, for no longer than limit, until the focused application has read all input so far.
// It reports whether the application said that it had.
func (d *Driver) catchUp(ctx context.Context, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	active, ok := d.conn.Active()
	if !ok {
		return false
	}
	answers, err := d.conn.Ping(ctx, active.ID)
	return answers && err == nil
}

// Image returns the screen, without the pointer.
func (d *Driver) Image(context.Context) (image.Image, error) {
	return d.picture()
}

func (d *Driver) picture() (*image.RGBA, error) {
	picture := image.NewRGBA(d.conn.Bounds())
	if err := d.camera.Capture(func(pixels []byte) { toRGBA(picture.Pix, pixels) }); err != nil {
		return nil, fmt.Errorf("take a screenshot: %w", err)
	}
	return picture, nil
}

// Screenshot returns the screen as a PNG file.
func (d *Driver) Screenshot() ([]byte, error) {
	picture, err := d.picture()
	if err != nil {
		return nil, err
	}
	return encodePNG(picture), nil
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

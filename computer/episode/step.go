package episode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"rea/computer"
	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/fault"
)

// An Observation is what a model is shown after a step.
type Observation struct {
	// Screenshot is a PNG file.
	Screenshot []byte `json:"screenshot"`
	// Text answers a step that asks a question, or says how the application ended.
	Text               string `json:"text,omitempty"`
	ApplicationRunning bool   `json:"application_running"`
	// Truncated is set once the episode has no step left.
	Truncated bool `json:"truncated"`
}

// Step carries out one call of a model's computer tool, and returns once the application has dealt with it.
// A call that is wrong is refused as [fault.InvalidRequest]: nothing of it is done, and it uses no step.
func (e *Episode) Step(ctx context.Context, call action.Call) (Observation, error) {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return Observation{}, err
	}
	defer leave()
	e.turn.Lock()
	defer e.turn.Unlock()
	if err := onScreen(call, image.Rect(0, 0, sandbox.Width, sandbox.Height)); err != nil {
		return Observation{}, err
	}
	if err := e.takeStep(); err != nil {
		return Observation{}, err
	}
	seen, err := e.step(ctx, call)
	if _, refused := errors.AsType[*screen.ToolError](err); refused {
		err = fault.Invalid("%w", err)
	}
	return seen, cmp.Or(e.Broken(), context.Cause(ctx), err)
}

func onScreen(call action.Call, bounds image.Rectangle) error {
	outside := func(what string) error {
		return fault.Invalid("%s is outside the screen", what).WithHint("x is from 0 to %d, and y from 0 to %d", bounds.Dx()-1, bounds.Dy()-1)
	}
	for _, a := range call.Actions {
		for _, p := range a.Points {
			if !image.Point(p).In(bounds) {
				return outside(fmt.Sprintf("the point [%d, %d]", p.X, p.Y))
			}
		}
	}
	if !call.Zoom.In(bounds) {
		return outside("a part of the region")
	}
	return nil
}

func (e *Episode) step(ctx context.Context, call action.Call) (seen Observation, err error) {
	for _, a := range call.Actions {
		e.record(ctx, a)
		if err := e.do(ctx, a); err != nil {
			return seen, err
		}
	}
	if err := e.catchUp(ctx); err != nil {
		return seen, err
	}
	if seen, err = e.Observe(ctx); err != nil {
		return seen, err
	}
	if !call.Zoom.Empty() {
		seen.Screenshot, err = zoom(seen.Screenshot, call.Zoom)
	}
	if call.WantsPointer {
		var at image.Point
		at, err = e.local.Pointer()
		seen.Text = fmt.Sprintf("X=%d,Y=%d", at.X, at.Y)
	}
	return seen, err
}

// Observe looks at the screen, and uses no step.
func (e *Episode) Observe(ctx context.Context) (Observation, error) {
	frame, err := e.local.Screenshot(ctx)
	seen := Observation{Screenshot: frame, ApplicationRunning: true}
	if exit := e.Exited(); exit != nil {
		seen.ApplicationRunning = false
		seen.Text, _, _ = strings.Cut(exit.Error(), ":\n") // The application's last output follows.
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	seen.Truncated = e.outOfSteps()
	return seen, cmp.Or(e.Broken(), err)
}

// A click is where and when a button was last pressed.
type click struct {
	at   image.Point
	when time.Time
}

// do carries out an action as a hand would, however fast the steps come.
func (e *Episode) do(ctx context.Context, a action.Action) error {
	// These are more than any toolkit allows between the two halves of a double click.
	const doubleClick, reach = 600 * time.Millisecond, 10
	if a.Kind != action.Click && a.Kind != action.Drag {
		return e.local.Do(ctx, a)
	}
	// A menu item reacts to a click only once it has seen the pointer arrive.
	if len(a.Points) > 0 {
		if err := e.local.Do(ctx, action.Action{Kind: action.Move, Points: a.Points[:1]}); err != nil {
			return err
		}
	}
	at, err := e.local.Pointer()
	if err != nil {
		return err
	}
	if at.Sub(e.lastClick.at).In(image.Rect(-reach, -reach, reach, reach)) {
		if err := sleep(ctx, doubleClick-time.Since(e.lastClick.when)); err != nil {
			return err
		}
	}
	err = e.local.Do(ctx, a)
	e.lastClick = click{at, time.Now()}
	return err
}

// zoom scales a part of a screenshot up until it fills the screen's width or height.
func zoom(screenshot []byte, region image.Rectangle) ([]byte, error) {
	whole, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return nil, err
	}
	full := whole.Bounds().Size()
	size := image.Pt(full.X, max(region.Dy()*full.X/region.Dx(), 1))
	if size.Y > full.Y {
		size = image.Pt(max(region.Dx()*full.Y/region.Dy(), 1), full.Y)
	}
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	draw.CatmullRom.Scale(scaled, scaled.Rect, whole, region, draw.Src, nil)
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, scaled)
	return file.Bytes(), err
}

// ScreenHandler serves the screen tools over MCP until the episode ends. Each action is a step.
// Clients may know the server by any of hosts, as well as by its address.
func (e *Episode) ScreenHandler(hosts []string) http.Handler {
	tools := e.local.ScreenHandler(computer.ScreenOptions{Hosts: hosts, Called: func() { e.called.Store(true) }, Before: e.before})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, leave, err := e.enter(r.Context())
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
			return
		}
		defer leave()
		// A client that stops sending or reading must not keep the episode from ending.
		defer context.AfterFunc(e.life, func() {
			connection := http.NewResponseController(w)
			_, _ = connection.SetReadDeadline(time.Now()), connection.SetWriteDeadline(time.Now())
		})()
		tools.ServeHTTP(w, r.WithContext(ctx))
	})
}

// before admits an action of the screen tools.
func (e *Episode) before(ctx context.Context, a action.Action) error {
	err := e.takeStep()
	if err == nil {
		e.record(ctx, a)
	}
	return err
}

// ScreenUsed reports whether any of the screen tools has been called, if only to look.
func (e *Episode) ScreenUsed() bool { return e.called.Load() }

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

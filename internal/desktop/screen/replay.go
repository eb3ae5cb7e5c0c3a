package screen

import (
	"context"
	"fmt"
	"image"
	"time"
	"unicode/utf8"

	"rea/internal/desktop/action"
)

// Target is a computer that a script can be replayed in. Replay sees the windows of a *Driver,
// and has only pictures of any other.
type Target interface {
	Do(ctx context.Context, a action.Action) error
	Image(ctx context.Context) (image.Image, error)
}

// ReplayOptions are all optional.
type ReplayOptions struct {
	// Busy reports whether the application is at work, as Quiet.Busy does. The default is what a Driver follows.
	Busy func() bool
	// OnStep is called as each action is about to be performed, with its points where its window now is. index counts from 0.
	OnStep func(index int, a action.Action)
	// Patience is how long the application may sit idle without showing a step's window. The default is 10 s.
	Patience time.Duration
}

// StepError names the step at which a replay failed.
type StepError struct {
	Step   int // from 1
	Action action.Action
	Err    error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %d (%s): %v", e.Step, e.Action, e.Err) }
func (e *StepError) Unwrap() error { return e.Err }

// doubleClick is longer than any toolkit's, so that two clicks stay two.
const doubleClick = 600 * time.Millisecond

// Replay performs a script. Before each step it waits for the step's window and for a quiet screen,
// so it is as fast as the application allows and as slow as the machine requires. A failure is a *StepError.
func Replay(ctx context.Context, target Target, actions []action.Action, options ReplayOptions) error {
	r := &replay{target: target, options: options, watcher: watcher{target: target}}
	if r.driver, _ = target.(*Driver); r.driver != nil && options.Busy == nil {
		r.options.Busy = r.driver.busy
	}
	for i, a := range actions {
		err := r.step(ctx, i, a)
		if err == nil && i == len(actions)-1 {
			err = r.rest(ctx, 0)
		}
		if err != nil {
			return &StepError{Step: i + 1, Action: a, Err: err}
		}
	}
	return nil
}

type replay struct {
	target  Target
	driver  *Driver // nil for a computer that we can only see
	options ReplayOptions
	watcher watcher

	previous  *action.Action
	lastClick time.Time
	restless  bool                     // the screen has once failed to come to rest
	standIns  map[action.Window]string // titles that have been accepted for recorded ones
}

func (r *replay) step(ctx context.Context, index int, a action.Action) (err error) {
	performed := a
	switch {
	case a.Kind == action.Wait || a.Kind == action.Gap:
	case r.driver != nil:
		performed, err = r.awaitWindow(ctx, a)
	default:
		err = r.awaitPicture(ctx, a)
	}
	if err != nil {
		return err
	}
	if r.options.OnStep != nil {
		r.options.OnStep(index, performed)
	}
	if a.Kind == action.Gap {
		return nil
	}
	if a.Kind != action.Wait {
		r.previous = &a
	}
	return r.perform(ctx, performed)
}

func (r *replay) perform(ctx context.Context, a action.Action) error {
	if a.Kind == action.Click || a.Kind == action.Drag {
		if err := r.approach(ctx, a); err != nil {
			return err
		}
		defer func() { r.lastClick = time.Now() }()
	}
	// The first key may open a field. A driver allows for that only briefly, or not at all.
	if _, size := utf8.DecodeRuneInString(a.Text); size < len(a.Text) {
		if err := r.do(ctx, action.Action{Kind: action.Type, Text: a.Text[:size]}); err != nil {
			return err
		}
		if err := r.rest(ctx, 100*time.Millisecond); err != nil {
			return err
		}
		a.Text = a.Text[size:]
	}
	return r.do(ctx, a)
}

func (r *replay) do(ctx context.Context, a action.Action) error {
	switch {
	case r.driver == nil:
		return r.target.Do(ctx, a)
	case r.restless:
		return r.driver.do(ctx, a, pace{pause: keyPause})
	}
	return r.driver.do(ctx, a, pace{keyPause, r.options.Busy})
}

// approach puts the pointer in place before a press, as a hand does: a menu item or a tool
// reacts to a click only once it has seen the pointer arrive.
func (r *replay) approach(ctx context.Context, a action.Action) error {
	if r.driver != nil && len(a.Points) > 0 {
		if err := r.driver.Do(ctx, action.Action{Kind: action.Move, Points: a.Points[:1]}); err != nil {
			return err
		}
		if err := r.rest(ctx, 60*time.Millisecond); err != nil {
			return err
		}
	}
	return sleep(ctx, doubleClick-time.Since(r.lastClick))
}

// rest waits for a quiet screen. Zero means for as long as suits the target.
func (r *replay) rest(ctx context.Context, quiet time.Duration) error {
	q := Quiet{For: quiet, Busy: r.options.Busy}
	if quiet == 0 && r.driver == nil {
		q.For = 600 * time.Millisecond
	}
	if r.restless {
		q.Limit = 2 * time.Second // An animation is running, and need not cost every step the whole limit.
	}
	rested, err := waitQuiet(ctx, r.target, &r.watcher, q)
	r.restless = !rested
	return err
}

// pause is how long the demonstrator took before an action. It only ever adds to our patience.
func (r *replay) pause(a action.Action) time.Duration {
	var since int64
	if r.previous != nil {
		since = r.previous.AtMS
	}
	return min(time.Duration(max(0, a.AtMS-since))*time.Millisecond, time.Minute)
}

// awaitPicture stands in for awaitWindow where no windows can be seen:
// a step in another window waits until enough of the screen has changed for that window to have come.
func (r *replay) awaitPicture(ctx context.Context, a action.Action) error {
	if r.previous == nil || r.previous.Window == nil || a.Window == nil || *r.previous.Window == *a.Window {
		return r.rest(ctx, 0)
	}
	from, to := *r.previous.Window, *a.Window
	patience, least := min(max(r.pause(a), time.Second), 5*time.Second), 0
	if from.Dialog != to.Dialog || from.Width != to.Width || from.Height != to.Height {
		patience, least = r.patience(a), min(from.Width*from.Height, to.Width*to.Height)/2
	}
	// The watcher last looked just before the previous action.
	for start, arrived := time.Now(), false; !arrived && time.Since(start) < patience; {
		err := withPixels(ctx, r.target, func(pixels []byte, width int) {
			box := difference(r.watcher.last, pixels, width)
			arrived = !isCaret(box) && box.Dx()*box.Dy() >= least
		})
		if err == nil && !arrived {
			err = sleep(ctx, 100*time.Millisecond)
		}
		if err != nil {
			return err
		}
	}
	return r.rest(ctx, time.Second)
}

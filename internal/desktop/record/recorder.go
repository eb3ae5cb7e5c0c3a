// Package record turns the input on an X display into readable actions, through the RECORD extension.
package record

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

// Recorder records one display.
type Recorder struct {
	conn     *x11.Conn
	stream   *stream
	started  time.Time
	observer *observer // belongs to the reading goroutine, but for its scenes and lastInput

	taking  sync.Mutex
	taken   chan []action.Action
	ended   chan struct{}
	failure error
	workers sync.WaitGroup
}

// Start begins to record. With keep, it keeps a key only while a window that keep accepts has the keyboard,
// and a click only on such a window or its menus; all other input leaves just a gap. Nil keeps everything.
func Start(display string, keep func(x11.Window) bool) (*Recorder, error) {
	conn, err := x11.Open(display)
	if err != nil {
		return nil, err
	}
	r := &Recorder{conn: conn, taken: make(chan []action.Action, 1), ended: make(chan struct{})}
	if err := r.start(display, keep); err != nil {
		conn.Close()
		return nil, fmt.Errorf("record input on %s: %w", display, err)
	}
	return r, nil
}

func (r *Recorder) start(display string, keep func(x11.Window) bool) error {
	epoch, clockErr := r.conn.Clock()
	r.started = time.Now()
	keymap, keymapErr := r.conn.Keymap()
	windows, err := r.conn.Windows()
	if err := errors.Join(clockErr, keymapErr, err); err != nil {
		return err
	}
	if r.stream, err = openStream(display, r.conn); err != nil {
		return err
	}
	r.observer = &observer{conn: r.conn, stream: r.stream, keep: keep, epoch: epoch, keymap: keymap, grabs: map[uint32]bool{}}
	if focus, err := xproto.GetInputFocus(r.conn.X).Reply(); err == nil {
		r.observer.focus = r.conn.TopLevel(uint32(focus.Focus))
	}
	r.look(windows)
	r.workers.Go(func() { _ = r.conn.Follow(context.Background(), r.look) }) // It ends with the connection.
	r.workers.Go(r.read)
	return nil
}

func (r *Recorder) look(windows []x11.Window) (done bool) {
	windows = append(slices.Clip(windows), r.conn.Popups()...)
	r.observer.scenes.add(scene{time.Since(r.started), windows})
	return false
}

func (r *Recorder) read() {
	defer close(r.ended)
	self := r.conn.Client(xproto.Setup(r.conn.X).ResourceIdBase)
	for {
		p, err := r.stream.next()
		if err != nil {
			r.failure = err
			return
		}
		for _, event := range p.events() {
			r.observer.event(event)
		}
		for _, request := range p.requests() {
			if request[0] == opNoOperation && p.client == self {
				r.taken <- r.observer.steps.take()
			}
			r.observer.request(p.client, request)
		}
	}
}

// Take returns the actions since the last Take, up to this moment. Recording goes on.
func (r *Recorder) Take() []action.Action {
	r.taking.Lock()
	defer r.taking.Unlock()
	// This request comes back in the stream, behind all the input that went before it.
	xproto.NoOperation(r.conn.X)
	for {
		_ = r.conn.Sync() // The server sends what it has recorded only when it next answers someone.
		select {
		case actions := <-r.taken:
			return actions
		case <-r.ended:
			if len(r.taken) > 0 {
				return <-r.taken
			}
			return r.observer.steps.take()
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Started is the moment that the actions' times count from.
func (r *Recorder) Started() time.Time { return r.started }

// LastInput is when a key or a button was last pressed or released, as of the latest Take. It is zero if none was.
func (r *Recorder) LastInput() time.Time {
	if at := r.observer.lastInput.Load(); at != 0 {
		return r.started.Add(time.Duration(at))
	}
	return time.Time{}
}

// Stop ends the recording and returns the actions since the last Take. A display that has closed is no error.
func (r *Recorder) Stop() (actions []action.Action, err error) {
	actions = r.Take()
	select {
	case <-r.ended:
		if r.conn.Sync() == nil {
			err = fmt.Errorf("the recording of input ended early: %w", r.failure)
		}
	default:
	}
	_ = r.stream.conn.Close()
	r.conn.Close()
	r.workers.Wait()
	return actions, err
}

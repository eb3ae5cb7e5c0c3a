package record

import (
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/x11"
)

// observer follows the stream to know what each key means and which window each input is for.
type observer struct {
	conn   *x11.Conn
	stream *stream
	keep   func(x11.Window) bool
	epoch  uint32 // the server's clock at the start
	scenes scenes
	steps  steps

	lastInput atomic.Int64 // a time.Duration

	keymap  *x11.Keymap
	held    [256]uint16 // the modifier, if any, of each key that is down
	focus   uint32
	grabs   map[uint32]bool // the clients that have asked for the whole keyboard
	pointer image.Point
	menus   []uint32
}

func (o *observer) request(client uint32, request []byte) {
	major, minor := request[0], request[1]
	switch {
	case major == opGrabKeyboard, major == o.stream.xinput && minor == xiGrab:
		o.grabs[client] = true
	case major == opUngrabKeyboard, major == o.stream.xinput && minor == xiUngrab:
		delete(o.grabs, client)
	case major == opChangeKeymap:
		o.rebind(request)
	case major == o.stream.xkb:
		if keymap, err := o.conn.Keymap(); err == nil {
			o.keymap = keymap
		}
	}
}

// rebind follows a tool that types a character by putting it on a spare key for an instant.
// Asking the server would be too late.
func (o *observer) rebind(request []byte) {
	const head = 8
	if len(request) < head {
		return
	}
	keys, first, width := int(request[1]), request[4], int(request[5])
	data := request[head:]
	for key := 0; key < keys && len(data) >= 4*width; key++ {
		keysyms := make([]x11.Keysym, width)
		for i := range keysyms {
			keysyms[i], data = x11.Keysym(xgb.Get32(data)), data[4:]
		}
		o.keymap.Rebind(first+byte(key), keysyms)
	}
}

func (o *observer) event(event []byte) {
	kind, detail := event[0], event[1]
	if kind == xproto.FocusIn || kind == xproto.FocusOut {
		o.followFocus(kind, detail, xgb.Get32(event[4:]), event[8])
		return
	}
	in := input{at: time.Duration(max(0, int32(xgb.Get32(event[4:])-o.epoch))) * time.Millisecond, state: xgb.Get16(event[28:])}
	if kind != xproto.MotionNotify {
		o.lastInput.Store(int64(in.at))
	}
	place := image.Pt(int(int16(xgb.Get16(event[20:]))), int(int16(xgb.Get16(event[22:]))))
	if kind >= xproto.ButtonPress {
		in.state = o.heldModifiers() // A recorded pointer event lacks the keyboard's state.
	}
	switch kind {
	case xproto.KeyPress:
		o.held[detail] = modifierMask(o.keymap.Lookup(detail, 0))
		o.keyPress(in, detail)
	case xproto.KeyRelease:
		o.held[detail] = 0
		o.steps.keyRelease(o.keymap.Lookup(detail, 0))
	case xproto.MotionNotify:
		o.noteHover(in)
		o.pointer = place
		o.steps.motion(place)
	case xproto.ButtonPress:
		o.noteHover(in)
		o.pointer = place
		if o.aim(&in, place) {
			o.steps.buttonPress(in, detail, place)
		} else {
			o.steps.gap(in.at)
		}
	case xproto.ButtonRelease:
		o.steps.buttonRelease(in, detail, place)
	}
}

func (o *observer) heldModifiers() (state uint16) {
	for _, mask := range o.held {
		state |= mask
	}
	return state
}

// followFocus reads the focus events of any client. Often only the window manager asks for them, on its frames.
func (o *observer) followFocus(kind, detail byte, window uint32, mode byte) {
	switch {
	case mode == xproto.NotifyModeUngrab:
		clear(o.grabs)
	case mode == xproto.NotifyModeGrab || detail >= xproto.NotifyDetailPointer:
	case kind == xproto.FocusIn:
		o.focus = o.conn.TopLevel(window)
	case detail == xproto.NotifyDetailNonlinear || detail == xproto.NotifyDetailNonlinearVirtual:
		o.focus = 0
	}
}

func (o *observer) focused(at time.Duration) (x11.Window, bool) {
	if w, ok := o.scenes.window(o.focus, at); ok || o.focus == 0 {
		return w, ok
	}
	return o.conn.Window(o.focus)
}

// owns reports whether input for a window is the application's. While another program, such as a screen lock
// or a password prompt, holds the keyboard, the window that has the focus gets none of it.
func (o *observer) owns(w x11.Window, found bool) bool {
	if o.keep == nil {
		return true
	}
	for client := range o.grabs {
		if client != o.conn.Client(w.ID) {
			return false
		}
	}
	return found && o.keep(w)
}

func (o *observer) keyPress(in input, code byte) {
	w, found := o.focused(in.at)
	if !o.owns(w, found) {
		o.steps.gap(in.at)
		return
	}
	in.window = w
	const shifts = x11.ShiftMask | x11.CapsLockMask
	keysym, unshifted := o.keymap.Lookup(code, in.state), o.keymap.Lookup(code, in.state&^shifts)
	if in.state&chordMask != 0 && isNotLatin(unshifted) {
		keysym, unshifted = latinKeysyms(o.keymap, code, in.state)
	}
	o.steps.keyPress(in, keysym, unshifted)
}

// aim sets the window that a pointer input is for, and reports whether the input is to be kept.
func (o *observer) aim(in *input, place image.Point) bool {
	w, found := o.scenes.since(in.at)[0].under(place)
	if found && w.Popup {
		menu := w
		w, found = o.focused(in.at)
		found = found && o.conn.Client(menu.ID) == o.conn.Client(w.ID)
	}
	if found && w.Type != "desktop" {
		in.window = w
	}
	return o.owns(w, found)
}

// noteHover keeps the one kind of bare motion that matters: that which has opened a menu.
func (o *observer) noteHover(in input) {
	menus := o.scenes.since(in.at)[0].menus()
	opened := slices.ContainsFunc(menus, func(id uint32) bool { return !slices.Contains(o.menus, id) })
	o.menus = menus
	if opened && o.aim(&in, o.pointer) {
		o.steps.hover(in)
	}
}

package x11_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

func desktop(t *testing.T) (*sandbox.Sandbox, *x11.Conn) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	conn := testenv.Must(x11.Open(box.Display()))
	t.Cleanup(conn.Close)
	return box, conn
}

func setText(c *x11.Conn, w xproto.Window, name xproto.Atom, text string) {
	xproto.ChangeProperty(c.X, xproto.PropModeReplace, w, name, xproto.AtomString, 8, uint32(len(text)), []byte(text))
}

// show opens a normal window of the class Demo.
func show(c *x11.Conn, title string, fixed bool) xproto.Window {
	const width, height = 600, 400
	w := testenv.Must(xproto.NewWindowId(c.X))
	xproto.CreateWindow(c.X, 0, w, c.Root, 0, 0, width, height, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	setText(c, w, xproto.AtomWmClass, "demo\x00Demo\x00")
	setText(c, w, xproto.AtomWmName, title)
	if fixed {
		hints := make([]byte, 18*4)
		for i, value := range map[int]uint32{0: 1<<4 | 1<<5, 5: width, 6: height, 7: width, 8: height} {
			xgb.Put32(hints[4*i:], value)
		}
		xproto.ChangeProperty(c.X, xproto.PropModeReplace, w, xproto.AtomWmNormalHints, xproto.AtomWmSizeHints, 32, 18, hints)
	}
	xproto.MapWindow(c.X, w)
	return w
}

func TestAServerFreezesUnderAGrabAndNotWhenItGoes(t *testing.T) {
	box, conn := desktop(t)
	grabber := testenv.Must(x11.Open(box.Display()))
	defer grabber.Close()
	xproto.GrabServer(grabber.X)
	if err := grabber.Sync(); err != nil || !conn.Freezes(100*time.Millisecond) {
		t.Errorf("a grabbed server is not frozen (%v)", err)
	}
	_ = box.Close()
	if conn.Freezes(sandboxtest.Limit) {
		t.Error("a server that has gone is frozen")
	}
}

func TestTheKeymapIsReadDuringAScreenshot(t *testing.T) {
	_, conn := desktop(t)
	// xgb holds this lock through a screenshot's request, and takes it again inside. A writer in between would stop both.
	conn.X.ExtLock.RLock()
	defer conn.X.ExtLock.RUnlock()
	var read atomic.Bool
	go func() {
		_, err := conn.Keymap()
		read.Store(err == nil)
	}()
	sandboxtest.Eventually(t, "the keymap is read", read.Load)
}

func TestWatchReportsAWindowsLife(t *testing.T) {
	box, conn := desktop(t)
	ctx, cancel := context.WithTimeout(t.Context(), sandboxtest.Limit)
	defer cancel()
	events := testenv.Must(x11.Watch(ctx, box.Display()))
	expect := func(kind x11.EventKind, title string) {
		t.Helper()
		if e := <-events; e.Kind != kind || e.Window.Title != title || e.Window.Class != "Demo" || e.Window.Instance != "demo" {
			t.Fatalf("got %+v, want %s %q", e, kind, title)
		}
	}
	w := show(conn, "Untitled", false)
	expect(x11.Opened, "Untitled")
	setText(conn, w, xproto.AtomWmName, "caf\xe9")
	expect(x11.Changed, "café")
	xproto.DestroyWindow(conn.X, w)
	expect(x11.Closed, "café")
	_ = box.Close()
	if e, open := <-events; open || ctx.Err() != nil {
		t.Errorf("after the display closed: %+v, %v", e, ctx.Err())
	}
}

func TestASplashOfTheApplicationsOwnClassIsNotTheMainWindow(t *testing.T) {
	_, conn := desktop(t)
	show(conn, "Loading", true)
	// The main window comes only once the wait has weighed the splash three times.
	asked := 0
	busy := func() bool {
		if asked++; asked == 3 {
			show(conn, "Document", false)
		}
		return false
	}
	if w, err := conn.WaitMain(t.Context(), nil, busy); w.Title != "Document" {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestAFixedWindowThatStaysIsTheMainWindow(t *testing.T) {
	_, conn := desktop(t)
	show(conn, "Calculator", true)
	if w, err := conn.WaitMain(t.Context(), nil, nil); w.Title != "Calculator" || !w.Fixed {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestWaitsEndWithTheirContextOrTheirDisplay(t *testing.T) {
	box, conn := desktop(t)
	show(conn, "Another application", false)
	none := func(x11.Window) bool { return false }
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := conn.WaitMain(ctx, none, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	_ = box.Close()
	if _, err := conn.WaitMain(t.Context(), none, nil); !errors.Is(err, x11.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestKeymapFindsCharactersOnEveryLevel(t *testing.T) {
	box, conn := desktop(t)
	sandboxtest.Outside(t, box, "setxkbmap", "de,ru")
	keymap := testenv.Must(conn.Keymap())
	const q, secondLayout = 24, 1 << 13
	for r, state := range map[rune]uint16{'q': 0, 'Q': x11.ShiftMask, '@': x11.AltGraphMask, 'й': secondLayout, 'Й': secondLayout | x11.ShiftMask} {
		code, modifiers, _ := keymap.Find(x11.KeysymOf(r), state&secondLayout)
		if got := keymap.Lookup(q, state).Rune(); got != r || code != q || modifiers != state&^secondLayout {
			t.Errorf("%c: the key gives %c, and Find gives key %d with %#x", r, got, code, modifiers)
		}
	}
}

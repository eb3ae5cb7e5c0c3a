// Package x11 talks to an X server: its windows and their events, its keymap and its pixels.
package x11

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// ErrClosed means that the X server has gone, or that the connection was closed.
var ErrClosed = errors.New("the X display has closed")

// Conn is a connection to an X server. It is safe for concurrent use.
type Conn struct {
	X    *xgb.Conn
	Root xproto.Window

	socket *socket
	screen *xproto.ScreenInfo
	setup  *xproto.SetupInfo
	closed chan struct{}

	mu        sync.Mutex
	atoms     map[string]xproto.Atom
	listeners map[*listener]struct{}
}

type listener struct{ handle func(xgb.Event) }

// firstExtensionError is where the core protocol's error codes end.
const firstExtensionError = 128

func init() {
	xgb.Logger = log.New(io.Discard, "", 0)
	// xgb leaves a request waiting for ever on an error that it cannot name.
	for code := firstExtensionError; code <= 0xff; code++ {
		xgb.NewErrorFuncs[code] = xproto.RequestErrorNew
	}
}

// Open connects to a display such as ":0".
func Open(display string) (*Conn, error) {
	sock, err := dial(display)
	if err != nil {
		return nil, err
	}
	x, err := xgb.NewConnNet(sock)
	if err != nil {
		_ = sock.Close()
		return nil, unreachable(display, err)
	}
	c := &Conn{
		X: x, socket: sock, setup: xproto.Setup(x), closed: make(chan struct{}),
		atoms: map[string]xproto.Atom{}, listeners: map[*listener]struct{}{},
	}
	c.screen = &c.setup.Roots[min(sock.screen, len(c.setup.Roots)-1)]
	c.Root = c.screen.Root
	go c.dispatch()
	c.registerExtensions()
	return c, nil
}

// registerExtensions tells xgb of the extensions whose requests it makes for us. It stands in for xgb's
// Init functions, which write to global maps that other connections are reading.
//
// It must come before any other use, and ExtLock must never be taken for writing: each of those
// requests takes it twice for reading, so a writer in between would stop both for ever.
func (c *Conn) registerExtensions() {
	for _, name := range []string{"MIT-SHM", "XTEST"} {
		if opcode, err := c.Extension(name); err == nil { // Whoever needs one asks again, and gets the error.
			c.X.Extensions[name] = opcode
		}
	}
}

// Close ends the connection, and with it any request that is still waiting.
func (c *Conn) Close() {
	_ = c.socket.Close()
	<-c.closed
}

// Done is closed when the connection has ended, from either side.
func (c *Conn) Done() <-chan struct{} { return c.closed }

// Bounds is the screen.
func (c *Conn) Bounds() image.Rectangle {
	return image.Rect(0, 0, int(c.screen.WidthInPixels), int(c.screen.HeightInPixels))
}

// Sync returns once the server has handled every request sent so far.
func (c *Conn) Sync() error {
	if _, err := xproto.GetInputFocus(c.X).Reply(); err != nil {
		return ErrClosed
	}
	return nil
}

// Extension returns an extension's opcode, or says that the server lacks it.
func (c *Conn) Extension(name string) (byte, error) {
	reply, err := xproto.QueryExtension(c.X, uint16(len(name)), name).Reply()
	if err != nil {
		return 0, ErrClosed
	}
	if !reply.Present {
		return 0, fmt.Errorf("the X server lacks the %s extension", name)
	}
	return reply.MajorOpcode, nil
}

// Client identifies the connection that made a window or any other resource.
func (c *Conn) Client(resource uint32) uint32 {
	return resource &^ c.setup.ResourceIdMask
}

func (c *Conn) dispatch() {
	defer close(c.closed)
	for {
		event, err := c.X.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if event == nil {
			continue // Windows vanish between two requests, so errors are routine.
		}
		c.mu.Lock()
		for l := range c.listeners {
			l.handle(event)
		}
		c.mu.Unlock()
	}
}

// listen calls handle, which must not block, with each event until stop is called.
func (c *Conn) listen(handle func(xgb.Event)) (stop func()) {
	l := &listener{handle}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners[l] = struct{}{}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.listeners, l)
	}
}

func (c *Conn) atom(name string) xproto.Atom {
	c.mu.Lock()
	atom, known := c.atoms[name]
	c.mu.Unlock()
	if known {
		return atom
	}
	reply, err := xproto.InternAtom(c.X, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.atoms[name] = reply.Atom
	return reply.Atom
}

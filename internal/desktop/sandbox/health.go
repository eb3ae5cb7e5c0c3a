package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

const freezeLimit = 30 * time.Second

var errFrozen = fmt.Errorf("its X server has not answered for %s", freezeLimit)

func stopped(program string) error {
	roles := map[string]string{DBus.Program: "session bus", Openbox.Program: "window manager"}
	return fmt.Errorf("its %s has stopped", cmp.Or(roles[program], "X server"))
}

// watchDaemons ends the sandbox's life with the first of the desktop's programs that ends.
func (s *Sandbox) watchDaemons() {
	var m message
	_, _, _ = receive(s.control, &m) // If all of the sandbox has gone, so has its X server.
	s.end(stopped(m.Ended))
}

// watchServer ends the sandbox's life with its X server's. No request to a server has a time limit,
// so a sandbox whose server has frozen is killed, which makes every request that waits fail.
//
// A visible server is left alone: it also stalls whenever the user's own desktop does.
func (s *Sandbox) watchServer() {
	if !s.options.Visible && s.conn.Freezes(freezeLimit) {
		s.end(errFrozen)
		_ = s.control.Close()
	}
	<-s.conn.Done()
	s.end(stopped(Xvfb.Program))
}

// Done is closed once the X server, the session bus or the window manager has stopped, or the X server has frozen.
// The X server of a visible sandbox stops when the user closes its window.
func (s *Sandbox) Done() <-chan struct{} { return s.life.Done() }

// Err says which of the desktop's programs has stopped, or is nil. Of a silent X server it
// gives no word until that has answered or counts as frozen.
func (s *Sandbox) Err() error {
	// A caller may have met the closed display before we have, and the window manager goes with it.
	if s.conn.Sync() != nil && !errors.Is(context.Cause(s.life), errFrozen) {
		return stopped(Xvfb.Program)
	}
	return context.Cause(s.life)
}

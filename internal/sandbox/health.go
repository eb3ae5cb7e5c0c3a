package sandbox

import (
	"cmp"
	"context"
	"fmt"
)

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

// Done is closed once the X server, the session bus or the window manager has stopped.
// The X server of a visible sandbox stops when the user closes its window.
func (s *Sandbox) Done() <-chan struct{} { return s.life.Done() }

// Err says which of the desktop's programs has stopped, or is nil.
func (s *Sandbox) Err() error {
	// A caller may have met the closed display before we have, and the window manager goes with it.
	if !s.conn.Alive() {
		return stopped(Xvfb.Program)
	}
	return context.Cause(s.life)
}

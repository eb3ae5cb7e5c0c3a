package sandbox

import (
	"context"
	"errors"
	"fmt"
)

var errServerStopped = errors.New("its X server has stopped")

// watchDesktop ends the sandbox's life with the first of its desktop's programs that ends.
func (s *Sandbox) watchDesktop() {
	life, end := context.WithCancelCause(context.Background())
	s.life = life
	go func() {
		<-s.conn.Done()
		end(errServerStopped)
	}()
	go func() {
		var m message
		_, _, _ = receive(s.control, &m) // If all of the sandbox has gone, so has its screen.
		if role, ok := map[string]string{DBus.Program: "session bus", Openbox.Program: "window manager"}[m.Ended]; ok {
			end(fmt.Errorf("its %s has stopped", role))
		}
		end(errServerStopped)
	}()
}

// Done is closed once the X server, the session bus or the window manager has stopped.
// The X server of a visible sandbox stops when the user closes its window.
func (s *Sandbox) Done() <-chan struct{} { return s.life.Done() }

// Err says which of the desktop's programs has stopped, or is nil.
func (s *Sandbox) Err() error {
	// A caller may have met the closed display before we have, and the window manager goes with it.
	if !s.conn.Alive() {
		return errServerStopped
	}
	return context.Cause(s.life)
}

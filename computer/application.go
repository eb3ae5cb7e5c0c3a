package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
)

// readyLimit is how long a bundle's module gives its application in agentenv.
const readyLimit = 2 * time.Minute

var errNotReady = errors.New("no main window opened")

// launch starts the application and waits for its main window.
func (c *Computer) launch(ctx context.Context) (err error) {
	launch := c.manifest.Launch
	limited, cancel := context.WithTimeoutCause(ctx, readyLimit, errNotReady)
	defer cancel()
	if c.app, err = c.box.Launch(launch.Argv); err == nil {
		go c.signalExit(c.app)
		_, err = c.app.WaitReady(limited, func(w x11.Window) bool { return w.Class == launch.Window.Class })
	}
	if err := cmp.Or(context.Cause(ctx), c.Err()); err != nil {
		return err
	}
	if errors.Is(err, errNotReady) {
		err = fmt.Errorf("no window of class %q opened in %s; the screen shows %q", launch.Window.Class, readyLimit, c.titles())
	}
	if err != nil {
		return fault.Failed("%s did not start: %w", c.manifest.Application.Title, err).WithHint("%s", c.installed.advice())
	}
	c.firstScreen.begin(func(ctx context.Context) { _ = c.driver.Steady(ctx, c.box.Busy) }) // Whoever looks next meets its error.
	return nil
}

func (c *Computer) signalExit(app *sandbox.Process) {
	<-app.Done()
	select {
	case c.exits <- struct{}{}:
	default:
	}
}

// Exited says how the application ended, if it has crashed or been closed since it was last started.
func (c *Computer) Exited() error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.app == nil {
		return nil
	}
	select {
	case <-c.app.Done():
		return c.app.Ending("")
	default:
		return nil
	}
}

// titles names the open windows. One of them is often a question that holds the application up.
func (c *Computer) titles() (titles []string) {
	conn, err := x11.Open(c.box.Display())
	if err != nil {
		return nil
	}
	defer conn.Close()
	windows, _ := conn.Windows()
	for _, w := range windows {
		titles = append(titles, w.Title+" ("+w.Class+")")
	}
	return titles
}

// stop ends everything that runs in the computer, and lets go of what an agent holds down.
func (c *Computer) stop() error {
	c.app = nil
	c.firstScreen.abandon()
	if err := c.box.Clear(); err != nil {
		return err
	}
	return c.driver.Reset()
}

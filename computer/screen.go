package computer

import (
	"context"
	"image"
	"net/http"
	"time"

	"rea/computer/internal/tools"
	"rea/computer/internal/wire"
	"rea/evidence"
	"rea/internal/desktop/screen"
)

// awaitScreen returns once the screen is fit to use. A call that comes during a reset is for the new screen.
func (c *Computer) awaitScreen(ctx context.Context) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	c.firstScreen.wait(ctx)
}

// Do carries out one action, once the application has dealt with the one before.
func (c *Computer) Do(ctx context.Context, a evidence.Action) error {
	c.awaitScreen(ctx)
	return c.driver.Do(ctx, a)
}

// WaitIdle returns once the application has dealt with all input so far, and has drawn what came of it.
func (c *Computer) WaitIdle(ctx context.Context) error {
	c.awaitScreen(ctx)
	return c.driver.WaitIdle(ctx)
}

// LastInput is when the latest input ended, or zero if there has been none since the last reset.
func (c *Computer) LastInput() time.Time { return c.driver.LastInput() }

// Screenshot returns the screen as a PNG file, once the application is idle.
func (c *Computer) Screenshot(ctx context.Context) ([]byte, error) {
	if err := c.WaitIdle(ctx); err != nil {
		return nil, err
	}
	return c.driver.Screenshot()
}

// Image returns the screen as it is now, even in the middle of a change.
func (c *Computer) Image(ctx context.Context) (image.Image, error) {
	c.firstScreen.wait(ctx)
	return c.driver.Image(ctx)
}

// Pointer returns where the pointer is, which a video shows and Image does not.
func (c *Computer) Pointer() (image.Point, error) { return c.driver.Pointer() }

// Display is the computer's X display, for a program on this machine to drive.
func (c *Computer) Display() string { return c.box.Display() }

// Busy reports whether the application is at work, as against waiting for input.
func (c *Computer) Busy() bool { return c.firstScreen.underWay() || c.box.Busy() }

// Replay carries out actions, each when its window is there and the screen is quiet.
func (c *Computer) Replay(ctx context.Context, actions []evidence.Action, onStep func(int, evidence.Action)) error {
	c.firstScreen.wait(ctx)
	return screen.Replay(ctx, c.driver, actions, screen.ReplayOptions{Busy: c.box.Busy, OnStep: onStep})
}

// ScreenOptions adjust the screen tools that an agent is given. All are optional.
type ScreenOptions struct {
	// Hosts are names that clients may use for the server, besides localhost and its own address.
	Hosts []string
	// Called is told of every call of a tool, even one that only looks or is refused.
	Called func()
	// Before is called as an action is about to be carried out. An error refuses the action.
	Before func(context.Context, evidence.Action) error
}

// ScreenHandler serves the screen tools, and nothing else, over MCP's streamable HTTP at whatever path it is given.
// Its answers are for a model: text and pictures. Each handler starts with no screenshot taken.
func (c *Computer) ScreenHandler(options ScreenOptions) http.Handler {
	hooks := tools.Hooks{Await: c.awaitScreen, Called: options.Called, Before: options.Before}
	return wire.RefuseForeign(options.Hosts, tools.NewServer(c.driver, tools.ForModels, hooks).Handler())
}

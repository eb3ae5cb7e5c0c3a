package builder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/fault"
)

// A desk is a screen that the agent can use.
type desk struct {
	driver *screen.Driver
	caller *screen.Caller
	busy   func() bool
	close  func() error
}

func newDesk(driver *screen.Driver, busy func() bool, closer func() error) *desk {
	driver.Follow(busy)
	return &desk{driver, driver.NewCaller(), busy, closer}
}

// emptyDesk is a desktop with no application on it.
func emptyDesk(ctx context.Context) (*desk, error) {
	box, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return nil, err
	}
	return openDesk(box)
}

// openDesk puts a desk at a desktop, which then closes with it.
func openDesk(desktop interface {
	Display() string
	Busy() bool
	Close() error
}) (*desk, error) {
	driver, err := screen.Open(desktop.Display())
	if err != nil {
		return nil, errors.Join(err, desktop.Close())
	}
	return newDesk(driver, desktop.Busy, func() error { return errors.Join(driver.Close(), desktop.Close()) }), nil
}

// screen returns the desk that the agent is at: a running capture's, or else the computer's own.
func (m *machine) screen(ctx context.Context) (_ *desk, err error) {
	if m.capturing() {
		return m.take.desk, m.take.ended()
	}
	if m.desk == nil {
		m.desk, err = emptyDesk(ctx)
	}
	return m.desk, err
}

func (m *machine) closeDesk() error {
	d := m.desk
	if m.desk = nil; d == nil {
		return nil
	}
	return d.close()
}

// rest waits as a replay does between two steps, so that input which works for a quick agent works there too.
func (d *desk) rest(ctx context.Context) error {
	return d.driver.WaitQuiet(ctx, screen.Quiet{Limit: 5 * time.Second, Busy: d.busy})
}

// use runs one of the screen's own tools, and gives the call its picture.
func (d *desk) use(c *call, name string, arguments any) (screen.Result, error) {
	input, err := json.Marshal(arguments)
	if err != nil {
		return screen.Result{}, err
	}
	result, err := d.caller.Call(c, screenPrefix+name, input)
	if _, refused := errors.AsType[*screen.ToolError](err); refused {
		return result, fault.Invalid("%w", err).WithHint("%s", cmp.Or(fault.Of(err).Hint, "nothing was done; correct that and call again"))
	}
	if result.Image != nil {
		c.image = &mcp.ImageContent{Data: result.Image, MIMEType: result.MIME}
	}
	return result, err
}

// look takes a screenshot, and returns its frame.
func (d *desk) look(c *call, options *screenshotOptions) (map[string]any, error) {
	result, err := d.use(c, actScreenshot, options)
	delete(result.Structured, "summary")
	return result.Structured, err
}

type screenshotOptions struct {
	Region  []float64 `json:"region,omitempty" jsonschema:"[x0, y0, x1, y1]"`
	Format  string    `json:"format,omitempty" jsonschema:"png (the default) or jpeg"`
	Quality *int      `json:"quality,omitempty" jsonschema:"For jpeg: 1 to 95"`
}

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rea/internal/desktop/x11"
	"rea/internal/escape"
	"rea/internal/parse/textfile"
)

// WaitMain waits for the application's main window among those that match accepts, or among all if it is nil.
// If the application exits first, the error holds its last words.
func (p *Process) WaitMain(ctx context.Context, match func(x11.Window) bool) (x11.Window, error) {
	return p.waitWindow(ctx, match, (*x11.Conn).WaitMain)
}

// WaitReady is WaitMain for a window whose class is known. It does not wait for the application to fall idle.
func (p *Process) WaitReady(ctx context.Context, match func(x11.Window) bool) (x11.Window, error) {
	return p.waitWindow(ctx, match, (*x11.Conn).WaitReady)
}

type windowWait func(c *x11.Conn, ctx context.Context, match func(x11.Window) bool, busy func() bool) (x11.Window, error)

func (p *Process) waitWindow(ctx context.Context, match func(x11.Window) bool, wait windowWait) (x11.Window, error) {
	conn, err := x11.Open(p.sandbox.display)
	if err != nil {
		return x11.Window{}, err
	}
	defer conn.Close()
	ctx, cancel := p.during(ctx)
	defer cancel()
	return wait(conn, ctx, match, p.sandbox.Busy)
}

// during returns a context that also ends with the application, or with its desktop.
func (p *Process) during(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-p.done:
			cancel(p.Ending(" before it opened its window"))
		case <-p.sandbox.Done():
			cancel(p.sandbox.Err())
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (p *Process) callFromTray(argv []string) {
	ctx, cancel := p.during(context.Background())
	defer cancel()
	if p.sandbox.conn.StartsInTray(ctx, p.sandbox.Busy) {
		p.inTray.Store(true)
		_ = send(p.keeper, job(doLaunch, argv, p.sandbox.environment())) // It fails only if the tree has gone.
	}
}

// StartedInTray reports whether the application had to be launched again before it showed a window.
func (p *Process) StartedInTray() bool { return p.inTray.Load() }

// Ending says how an application that is done ended, with its last words. when completes the first line.
func (p *Process) Ending(when string) error {
	const shown, signalled = 8, 128
	if overrun := p.overrun.Load(); overrun != nil {
		return errors.New(escape.Terminal(p.program) + " " + *overrun + when)
	}
	text := escape.Terminal(p.program) + " exited"
	if code, known := p.ExitCode(); known {
		text += fmt.Sprintf(" with status %d", code)
		if code > signalled && unix.SignalName(syscall.Signal(code-signalled)) != "" {
			text += " (" + unix.SignalName(syscall.Signal(code-signalled)) + ")"
		}
	}
	lines := textfile.Lines([]byte(p.Output()))
	if len(lines) == 0 {
		return errors.New(text + when)
	}
	lines = lines[max(0, len(lines)-shown):]
	for i, line := range lines {
		lines[i] = escape.Terminal(line)
	}
	return fmt.Errorf("%s%s:\n  %s", text, when, strings.Join(lines, "\n  "))
}

// Quit closes the application's windows as a person would, so that it saves its settings and leaves no
// recovery data. One that stays, to ask a question or to sit in a tray, gets SIGTERM and then SIGKILL.
// The application has gone when Quit returns, even with an error.
func (p *Process) Quit(ctx context.Context) error {
	const grace = 5 * time.Second
	defer func() {
		if ctx.Err() != nil {
			p.Kill()
		}
		p.Terminate(grace)
	}()
	conn, err := x11.Open(p.sandbox.display)
	if err != nil {
		return nil //nolint:nilerr // With the display gone there is no window to close.
	}
	defer conn.Close()
	go func() { _ = conn.CloseAll(ctx, nil) }() // What counts is whether the application exits.
	p.waitWhileLeaving(ctx)
	return context.Cause(ctx)
}

// waitWhileLeaving returns when the application has gone, or has sat idle for long enough to be staying.
func (p *Process) waitWhileLeaving(ctx context.Context) {
	const interval, patience, limit = 50 * time.Millisecond, 3 * time.Second, time.Minute
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for idle := time.Duration(0); idle < patience; {
		select {
		case <-p.done:
			return
		case <-ctx.Done():
			return
		case <-time.After(interval):
			if !p.sandbox.Busy() {
				idle += interval
			}
		}
	}
}

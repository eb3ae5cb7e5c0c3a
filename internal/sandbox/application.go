package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"rea/internal/x11"
)

// WaitMain waits for the application's main window among those that match accepts, or among all if it is nil.
// If the application exits first, the error holds its last words.
func (p *Process) WaitMain(ctx context.Context, match func(x11.Window) bool) (x11.Window, error) {
	return p.waitWindow(ctx, match, (*x11.Conn).WaitMainWhile)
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
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-p.done:
			cancel(p.earlyExit())
		case <-ctx.Done():
		}
	}()
	return wait(conn, ctx, match, p.sandbox.Busy)
}

func (p *Process) earlyExit() error {
	const shown = 8
	code, _ := p.ExitCode()
	text := fmt.Sprintf("%s exited with status %d before it opened its window", p.program, code)
	if output := p.Output(); output != "" {
		lines := strings.Split(output, "\n")
		text += ":\n  " + strings.Join(lines[max(0, len(lines)-shown):], "\n  ")
	}
	return errors.New(text)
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

// Command rea turns one demonstration in a Linux desktop application into an
// environment for computer-use agents.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	economize()
	os.Exit(run(os.Args))
}

// The exit codes. A signal gives 128 plus its number.
const (
	exitDone    = 0
	exitRefused = 1
	exitNo      = 2
)

// errVerdictNo ends a verb that finished and has printed a verdict of no.
var errVerdictNo = errors.New("the verdict is no")

// An interruption is the cause of a context that a signal ended.
type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string { return "stopped by a signal: " + i.signal.String() }
func (i interruption) Unwrap() error { return context.Canceled }

func run(args []string) int {
	ctx := interruptible()
	app := newApp()
	err := app.RunContext(ctx, flagsFirst(app, args))
	if err != nil && !errors.Is(err, errVerdictNo) {
		printError(err, asksForJSON(args))
	}
	var stop interruption
	switch {
	case errors.As(context.Cause(ctx), &stop):
		return 128 + int(stop.signal)
	case errors.Is(err, errVerdictNo):
		return exitNo
	case err != nil:
		return exitRefused
	}
	return exitDone
}

// interruptible returns a context that the first signal ends, so that a verb
// can clean up. A second signal kills the process.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		signal.Stop(signals)
		cancel(interruption{number})
	}()
	return ctx
}

package capture

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"rea/evidence"
	"rea/internal/fault"
)

// The reasons for which a session's life ends, beside the end of its context.
var (
	errStopped     = errors.New("the capture was stopped")
	errExited      = errors.New("the application has exited")
	errTimeLimit   = errors.New("the capture reached its time limit")
	errDisplayLost = errors.New("the X display has closed")
)

// finish runs once, when the session's life has ended.
func (s *Session) finish() {
	defer close(s.done)
	s.tracing.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cause := context.WithoutCancel(s.life), context.Cause(s.life)
	// An application dies with its display, and either may be noticed first.
	if errors.Is(cause, errExited) && s.conn.Sync() != nil {
		cause = errDisplayLost
	}
	reason, err := s.lastCheckpoints(ctx, cause)
	s.log.edit(func(session *evidence.Session) { session.EndReason = reason })
	s.explainEnd(cause)
	if err == nil {
		s.findPackages(ctx)
		err = s.save(true)
	}
	if err == nil && errors.Is(cause, errDisplayLost) {
		err = cause
	}
	if err != nil {
		err = fault.Failed("%w; %s holds every checkpoint up to %q", err, s.opts.Output, s.lastName())
	}
	s.err = errors.Join(err, s.close())
	if session, _ := s.log.read(); s.err == nil && session.Cleanup == cleanupIncomplete {
		s.err = fault.New(fault.CleanupIncomplete, "the capture is written, but the application is still running").WithHint("close it yourself")
	}
}

func (s *Session) lastName() string { return s.history.Checkpoints[len(s.history.Checkpoints)-1].Name }

// lastCheckpoints takes one checkpoint before the application is closed and one after, and returns the end reason.
func (s *Session) lastCheckpoints(ctx context.Context, cause error) (reason string, err error) {
	reason, name := evidence.EndCancelled, evidence.CheckpointStop
	switch {
	case errors.Is(cause, errStopped):
		reason = evidence.EndStopRequested
	case errors.Is(cause, errTimeLimit):
		reason, name = evidence.EndTimeLimit, evidence.CheckpointTimeLimit
	case errors.Is(cause, errExited), errors.Is(cause, errDisplayLost):
		reason, name = evidence.EndApplicationExited, ""
	}
	if s.opts.repeats != nil {
		return reason, nil // Its sandbox is thrown away with the application in it.
	}
	if name != "" {
		err = s.takeAndAnnounce(ctx, name)
		s.stopRecording()
		s.step("closing the application")
	}
	cleanup := s.quit(ctx)
	s.log.edit(func(session *evidence.Session) { session.Cleanup = cleanup })
	if err == nil {
		err = s.takeAndAnnounce(ctx, evidence.CheckpointExit)
	}
	return reason, err
}

func (s *Session) explainEnd(cause error) {
	session, _ := s.log.read()
	switch {
	case errors.Is(cause, errDisplayLost):
		s.log.addLimitation("the X display closed during the session")
	case errors.Is(cause, errTimeLimit):
		s.warn("the capture reached its time limit; --max-duration-seconds sets it")
	case errors.Is(cause, errExited) && !s.exitedWell():
		s.warn("%s", s.lastWords())
	}
	if len(session.Windows) == 0 {
		hint := ""
		if onWayland() && !s.opts.Private {
			hint = "; it may have ignored XWayland, and --private leaves it no choice"
		}
		s.limit("no window of the application was seen, so this capture cannot be exported%s", hint)
	}
	if s.opts.RecordInput && !s.history.Has(evidence.CheckpointSeed) {
		s.limit("no input is recorded, since there is no checkpoint named seed")
	}
}

// exitedWell reports whether the application has ended the session by exiting with status 0.
func (s *Session) exitedWell() bool {
	exit := s.run.Load().exit()
	return errors.Is(context.Cause(s.life), errExited) && exit != nil && exit.Code != nil && *exit.Code == 0
}

// lastWords says how the application ended, with the end of what it printed.
func (s *Session) lastWords() string {
	const shown = 8
	r := s.run.Load()
	text := "the application exited"
	if exit := r.exit(); exit != nil && exit.Code != nil {
		text += fmt.Sprint(" with status ", *exit.Code)
	} else if exit != nil {
		text = "the application died of " + exit.Signal
	}
	if output := r.stderr(); output != "" {
		lines := strings.Split(output, "\n")
		text += ":\n  " + strings.Join(lines[max(0, len(lines)-shown):], "\n  ")
	}
	return text
}

// during returns a context that ends with ctx or with the session.
func (s *Session) during(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(s.life, func() { cancel(s.whyEnded()) })
	return ctx, func() { stop(); cancel(nil) }
}

// whyEnded is nil while the session goes on.
func (s *Session) whyEnded() error {
	cause := context.Cause(s.life)
	if errors.Is(cause, errExited) {
		return fault.Failed("%s", s.lastWords())
	}
	return cause
}

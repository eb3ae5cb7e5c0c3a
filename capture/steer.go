package capture

import (
	"context"
	"slices"
	"strings"

	"rea/internal/action"
)

// Installed reports why the application of a desktop entry could not be launched on this machine, or nil.
func Installed(desktopEntry string) error {
	s := &Session{opts: Options{DesktopEntry: desktopEntry}}
	app, err := s.launchLine()
	if err != nil {
		return err
	}
	return s.locate(&app)
}

// Settle waits until the files have stopped changing. A program that gives the
// input calls it before a checkpoint, where a person would see the save finish.
func (s *Session) Settle(ctx context.Context) error {
	if s.life.Err() != nil {
		return s.whyEnded()
	}
	ctx, cancel := s.during(ctx)
	defer cancel()
	return s.perform(ctx, false, func() error { return nil })
}

// TypeSecret types text that must not be recorded. It reports whether input
// was being recorded, which then has a gap in its place.
func (s *Session) TypeSecret(ctx context.Context, secret string) (gap bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false, s.whyEnded()
	}
	driver, err := s.driver()
	if err != nil {
		return false, err
	}
	s.input.secrets = append(s.input.secrets, secret)
	if gap = s.input.recorder != nil; gap {
		s.takeInput()
		s.input.actions = append(s.input.actions, action.Action{Kind: action.Gap, AtMS: s.log.now()})
		defer s.input.recorder.Take()
	}
	return gap, driver.Do(ctx, action.Action{Kind: action.Type, Text: secret})
}

// showsSecret looks for the start of each secret, since a title that repeats a field may cut it short.
func (in *input) showsSecret(title string) bool {
	const start = 6
	return slices.ContainsFunc(in.secrets, func(secret string) bool { return strings.Contains(title, secret[:min(len(secret), start)]) })
}

// Discard ends a private session whose capture is not wanted, without waiting for the application to agree.
func (s *Session) Discard() error {
	var err error
	if s.opts.Private {
		err = s.desktop.close()
	}
	_, _ = s.Stop() // It complains that the display has gone.
	return err
}

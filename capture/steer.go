package capture

import (
	"context"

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

// Unrecorded runs do, and records a gap in place of the input that it gives.
// It reports whether input was being recorded.
func (s *Session) Unrecorded(do func() error) (gap bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	recorder := s.input.recorder
	if recorder == nil {
		return false, do()
	}
	for _, a := range recorder.Take() {
		a.AtMS += s.log.at(recorder.Started())
		s.input.actions = append(s.input.actions, a)
	}
	s.input.actions = append(s.input.actions, action.Action{Kind: action.Gap, AtMS: s.log.now()})
	defer recorder.Take()
	return true, do()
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

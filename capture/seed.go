package capture

import (
	"context"
	"time"

	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/fault"
)

// windowPatience is how long an application may take to open its main window.
const windowPatience = 3 * time.Minute

// WaitReady returns once the application's main window is up and, where the screen is recorded, has finished drawing.
func (s *Session) WaitReady(ctx context.Context) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waitReady(ctx)
}

func (s *Session) waitReady(ctx context.Context) error {
	select {
	case <-s.run.Load().ready:
		return s.waitQuiet(ctx)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(windowPatience):
		return fault.Failed("the application opened no main window in %v", windowPatience).
			WithHint("capture it with --private and no --drive, to see what it shows")
	}
}

func (s *Session) takeSeed(ctx context.Context, name string) (summary Summary, err error) {
	if !s.opts.Private {
		if err := s.startRecording(); err != nil {
			return summary, err
		}
		return s.take(ctx, name)
	}
	if err := s.waitReady(ctx); err != nil {
		return summary, err
	}
	if s.opts.Seeded && len(s.history.Checkpoints) == 1 {
		baseline := s.history.Checkpoints[0]
		summary, err = s.commit(evidence.Checkpoint{Name: name, Trigger: requested, AtMS: baseline.AtMS}, tree.Snapshot{Entries: baseline.Entries})
	} else {
		summary, err = s.restart(ctx, name)
	}
	if err != nil {
		return summary, err
	}
	if err := s.steady(ctx); err != nil {
		return summary, err
	}
	s.rematch(s.run.Load())
	s.log.edit(func(session *evidence.Session) { session.RestartedAtSeed = true })
	if err := s.startRecording(); err != nil {
		return summary, err
	}
	if s.history.Checkpoints[len(s.history.Checkpoints)-1].Screenshot, err = s.screenshot(ctx); err != nil {
		return summary, err
	}
	return summary, s.save(false)
}

// restart takes a checkpoint between two launches, so that the demonstration
// starts on the files, and on the screen, that an agent will get.
func (s *Session) restart(ctx context.Context, name string) (Summary, error) {
	s.step("restarting the application on the seed")
	s.sample(s.run.Load(), true)
	// Ctrl-C must not kill an application that is writing its settings.
	if cleanup := s.quit(context.WithoutCancel(ctx)); cleanup != cleanupClosed && cleanup != cleanupNone {
		s.warn("the application did not leave when its windows were closed, and was %s; what it had not saved is not in the seed", cleanup)
	}
	summary, err := s.take(ctx, name)
	s.mayExit.Store(false)
	if launchErr := s.launch(); launchErr != nil {
		s.end(errExited)
		return summary, launchErr
	}
	if err != nil {
		return summary, err
	}
	return summary, s.waitReady(ctx)
}

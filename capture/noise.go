package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"rea/evidence"
	"rea/internal/desktop/screen"
	"rea/internal/files/atomicfs"
)

// MeasureNoise shows what differs between two right runs of the private capture
// at dir, so that a drafted check can leave that out. Side by side, it starts
// the application on the seed and leaves it alone, it saves the seed with no
// edit, and it replays the input.
// Each run that finishes is saved in dir; the capture is whole without them.
//
// env is as in Options.
func MeasureNoise(ctx context.Context, dir string, env ...string) error {
	c, err := evidence.Open(dir)
	if err != nil {
		return err
	}
	steps := stepsAfterSeed(c)
	if !c.Host.Private || len(steps) == 0 {
		return errors.New("noise is measured only for a private capture with a seed and a checkpoint after it, such as end")
	}
	var runs sync.WaitGroup
	var idleErr, plainErr error
	replayed := make(chan struct{})
	runs.Go(func() {
		idleErr = repeat(ctx, c, evidence.IdleFolder, env, func(s *Session) error { return s.idle(ctx, replayed) })
	})
	runs.Go(func() { plainErr = measurePlainSave(ctx, c, steps, env) })
	err = repeat(ctx, c, evidence.ReplayFolder, env, func(s *Session) error {
		return s.replay(ctx, c, steps)
	})
	close(replayed)
	runs.Wait()
	return errors.Join(idleErr, plainErr, err)
}

// stepsAfterSeed returns the checkpoints that the user asked for after the seed or, if they only quit the application, "exit".
func stepsAfterSeed(c *evidence.Capture) []evidence.Checkpoint {
	seed, err := c.Index(evidence.CheckpointSeed)
	if err != nil {
		return nil
	}
	after := c.Checkpoints[seed+1:]
	if endsByQuitting(c) {
		return after
	}
	return slices.DeleteFunc(slices.Clone(after), func(cp evidence.Checkpoint) bool { return cp.Trigger != requested })
}

// endsByQuitting reports whether the application's own exit is all that follows the seed. Some save their settings only then.
func endsByQuitting(c *evidence.Capture) bool {
	n := len(c.Checkpoints)
	return n > 1 && c.Checkpoints[n-2].Name == evidence.CheckpointSeed && c.Checkpoints[n-1].Name == evidence.CheckpointExit &&
		c.Session.EndReason == evidence.EndApplicationExited
}

// endRun takes a run's last checkpoint. If the demonstration quit, so does the run, since any exit writes some files.
func (s *Session) endRun(ctx context.Context, name string) error {
	if !endsByQuitting(s.opts.repeats) {
		_, err := s.Checkpoint(ctx, name)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quit(ctx)
	return s.takeAndAnnounce(ctx, name)
}

// repeat captures one run on c's seed, and moves it into c's folder once it is whole.
func repeat(ctx context.Context, c *evidence.Capture, folder string, env []string, act func(*Session) error) (err error) {
	partial := filepath.Join(c.Dir, "."+folder+".partial")
	defer func() {
		if err = errors.Join(err, os.RemoveAll(partial)); err != nil {
			err = fmt.Errorf("the %s run: %w", folder, err)
		}
	}()
	seed, err := c.State(evidence.CheckpointSeed)
	if err != nil {
		return err
	}
	s, err := Start(ctx, Options{Output: partial, Private: true, Home: seed, Seeded: true, Env: env, Excludes: c.Excluded, repeats: c})
	if err != nil {
		return err
	}
	if _, err = s.Checkpoint(ctx, evidence.CheckpointSeed); err == nil {
		s.mayExit.Store(endsByQuitting(c))
		err = act(s)
	}
	if _, stopErr := s.Stop(); err != nil || stopErr != nil {
		return errors.Join(err, stopErr)
	}
	if err := os.Rename(partial, filepath.Join(c.Dir, folder)); err != nil {
		return err
	}
	return atomicfs.Sync(c.Dir)
}

// idle lasts as long as the replay beside it, so that a timer which fires in one fires in both.
func (s *Session) idle(ctx context.Context, replayed <-chan struct{}) error {
	if err := s.settle(ctx, nil); err != nil {
		return err
	}
	<-replayed
	return s.endRun(ctx, evidence.CheckpointEnd)
}

func (s *Session) replay(ctx context.Context, c *evidence.Capture, steps []evidence.Checkpoint) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	driver, err := screen.Open(s.Display())
	if err != nil {
		return err
	}
	defer driver.Close()
	from := evidence.CheckpointSeed
	for _, step := range steps {
		if err := s.replayStep(ctx, driver, c, from, step); err != nil {
			return err
		}
		from = step.Name
	}
	return nil
}

// replayStep gives the input between two of c's checkpoints, waits as long as the saves took there, and takes the second.
func (s *Session) replayStep(ctx context.Context, driver *screen.Driver, c *evidence.Capture, from string, step evidence.Checkpoint) error {
	actions, err := c.Input(from, step.Name)
	if err != nil {
		return err
	}
	var saved []string
	for _, change := range step.Changes {
		if name, ok := c.HomePath(change.Path); ok && len(actions) > 0 && s.isLasting(change.Path) && change.WrittenMS >= actions[0].AtMS {
			saved = append(saved, name)
		}
	}
	late, err := c.SaveDelay(step.Name, saved...)
	if err != nil {
		return err
	}
	var awaited save
	if began := time.Now(); saved != nil {
		awaited = func(_ string, written time.Time) bool { return written.After(began) }
	}
	if err := screen.Replay(ctx, driver, actions, screen.ReplayOptions{Busy: s.Busy}); err != nil {
		return err
	}
	select {
	case <-time.After(min(late, settleLimit)):
	case <-ctx.Done():
	}
	if err := s.settle(ctx, awaited); err != nil {
		return err
	}
	return s.endRun(ctx, step.Name)
}

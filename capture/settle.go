package capture

import (
	"cmp"
	"context"
	"time"

	"rea/evidence/role"
)

// The files have settled when none has changed for settleHold, as a bundle's grader has it.
const (
	settleHold  = 3 * time.Second
	settleLimit = 15 * time.Second
	settlePoll  = 100 * time.Millisecond
)

// Settle waits until the files have stopped changing. A program that gives the
// input calls it before a checkpoint, where a person would see the save finish.
func (s *Session) Settle(ctx context.Context) error {
	if s.life.Err() != nil {
		return s.whyEnded()
	}
	ctx, cancel := s.during(ctx)
	defer cancel()
	return s.settle(ctx, nil)
}

// A save recognises the write that a wait is for.
type save func(path string, written time.Time) bool

// settle waits for the awaited save, if there is one, and then for the files to settle.
func (s *Session) settle(ctx context.Context, awaited save) error {
	s.step("waiting for the files to settle")
	ticker := time.NewTicker(settlePoll)
	defer ticker.Stop()
	quietSince := time.Now()
	for deadline := quietSince.Add(settleLimit); time.Now().Before(deadline); <-ticker.C {
		changed, err := s.tree.Poll(ctx)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		for path, written := range changed {
			if !s.isLasting(path) {
				continue
			}
			if quietSince = time.Now(); awaited != nil && awaited(path, written) {
				awaited = nil
			}
		}
		if s.Busy() {
			quietSince = quietSince.Add(settlePoll / 2) // A starved application has not had its time.
		} else if awaited == nil && time.Since(quietSince) >= settleHold {
			return nil
		}
	}
	return nil
}

// isLasting reports whether a path could hold the work: it is no lock, log or cache.
func (s *Session) isLasting(path string) bool { return role.Transient(s.short(path)) == "" }

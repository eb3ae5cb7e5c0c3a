package capture

import (
	"context"
	"errors"
	"slices"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/desktop/plainsave"
	"rea/internal/desktop/screen"
)

var errNoPlainSave = errors.New("the application did not save")

// measurePlainSave saves the seed of c with no edit, if the demonstration saved a document.
func measurePlainSave(ctx context.Context, c *evidence.Capture, steps []evidence.Checkpoint, env []string) error {
	seed, err := c.State(evidence.CheckpointSeed)
	if err != nil {
		return err
	}
	var written []string
	for _, step := range steps {
		for _, change := range step.Changes {
			if name, ok := c.HomePath(change.Path); ok && change.WrittenMS > 0 {
				written = append(written, name)
			}
		}
	}
	documents := plainsave.Documents(written, seed.Names())
	input, err := c.Input(evidence.CheckpointSeed, steps[len(steps)-1].Name)
	if err != nil || len(documents) == 0 || len(input) == 0 {
		return err
	}
	err = repeat(ctx, c, evidence.PlainFolder, env, func(s *Session) error { return s.savePlainly(ctx, input, documents) })
	if errors.Is(err, errNoPlainSave) {
		return nil
	}
	return err
}

func (s *Session) savePlainly(ctx context.Context, input []action.Action, documents []string) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	driver, err := screen.Open(s.Display())
	if err != nil {
		return err
	}
	defer driver.Close()
	saved, err := plainsave.Run(ctx, plainsave.Application{
		Play: func(ctx context.Context, actions []action.Action) error {
			return screen.Replay(ctx, driver, actions, screen.ReplayOptions{Busy: s.Busy})
		},
		Saved: func(ctx context.Context) (bool, error) {
			changed, err := s.tree.Poll(ctx)
			for path := range changed {
				if slices.Contains(documents, s.short(path)) {
					return true, nil
				}
			}
			return false, err
		},
		Busy: s.Busy,
	}, input, documents)
	if err != nil {
		return err
	}
	if !saved {
		return errNoPlainSave
	}
	if err := s.settle(ctx, nil); err != nil {
		return err
	}
	return s.endRun(ctx, evidence.CheckpointEnd)
}

package witness

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"

	"rea/internal/desktop/action"
)

const (
	maxRestarts = 6
	// Less of the screen than this is a caret or a clock, and more is another desktop, which no restart mends.
	leastUnlike, mostUnlike = 0.005, 0.25
)

// matchStart starts the application again, a bounded number of times, until it shows what the
// demonstration began on. Some lay out their first window by a race, and a click then lands elsewhere.
func (t *trial) matchStart(ctx context.Context) error {
	points := slices.ContainsFunc(t.actions, func(a action.Action) bool { return len(a.Points) > 0 })
	size, err := png.DecodeConfig(bytes.NewReader(t.task.Before))
	if !points || err != nil {
		return nil //nolint:nilerr // The picture is optional.
	}
	for {
		// A replay returns on a quiet screen.
		if err := t.machine.Replay(ctx, []action.Action{{Kind: action.Wait}}, nil); err != nil {
			return err
		}
		now, err := t.machine.Image(ctx)
		if err != nil || now.Bounds() != image.Rect(0, 0, size.Width, size.Height) {
			return err
		}
		share := unlike(t.task.Before, now)
		t.oddStart = share >= leastUnlike
		if !t.oddStart || share > mostUnlike || t.record.Restarts == maxRestarts {
			return nil
		}
		t.record.Restarts++
		t.say("the first screen is not the demonstration's; starting the application again")
		if err := t.machine.Reset(ctx); err != nil {
			return err
		}
	}
}

// unlike is the share of a screen that differs from a PNG of the same size, by a sample of its pixels.
func unlike(recorded []byte, now image.Image) float64 {
	before, err := png.Decode(bytes.NewReader(recorded))
	if err != nil {
		return 0
	}
	var different, all float64
	for y := 0; y < now.Bounds().Dy(); y += 3 {
		for x := 0; x < now.Bounds().Dx(); x += 3 {
			r1, g1, b1, _ := before.At(x, y).RGBA()
			r2, g2, b2, _ := now.At(x, y).RGBA()
			if all++; r1 != r2 || g1 != g2 || b1 != b2 {
				different++
			}
		}
	}
	return different / all
}

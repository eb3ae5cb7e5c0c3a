package video

import (
	"context"
	"image"
	"testing"
	"testing/synctest"
	"time"
)

// slow is a screen and an encoder that each take a fixed time for a frame, by synctest's clock.
type slow struct{ read, encode time.Duration }

func (s slow) Image(context.Context) (image.Image, error) {
	time.Sleep(s.read)
	return image.NewRGBA(image.Rect(0, 0, 2, 2)), nil
}

func (s slow) Write(frame []byte) (int, error) {
	time.Sleep(s.encode)
	return len(frame), nil
}

func (slow) Close() error { return nil }

func TestAFilmEndsPromptlyHoweverSlowItsParts(t *testing.T) {
	for parts, want := range map[slow]time.Duration{
		{read: 350 * time.Millisecond}:                      time.Minute,
		{encode: 500 * time.Millisecond}:                    12 * time.Second,
		{read: time.Second, encode: 300 * time.Millisecond}: 16 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			r, start := &Recording{frames: parts}, time.Now()
			r.film(ctx, parts, image.NewRGBA(image.Rect(0, 0, 2, 2)))
			if took := time.Since(start); took > 70*time.Second || (r.Length()-want).Abs() > 2*time.Second {
				t.Errorf("%+v made a film of %s in %s, want about %s", parts, r.Length(), took, want)
			}
		})
	}
}

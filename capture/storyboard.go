package capture

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"rea/internal/desktop/action"
	"rea/internal/desktop/storyboard"
)

// A frame is the screen at a time on the session's clock.
type frame struct {
	atMS int64
	png  []byte
}

// filmSteps keeps the screen as it last was before each input, if screenshots are wanted.
// The function that it returns stops that, and writes them.
func (s *Session) filmSteps() (write func() error) {
	if s.opts.Screenshots == "" {
		return func() error { return nil }
	}
	ctx, stop := context.WithCancel(s.life)
	var frames []frame
	var filming sync.WaitGroup
	first := make(chan struct{})
	filming.Go(func() { frames = s.film(ctx, sync.OnceFunc(func() { close(first) })) })
	<-first
	return func() error {
		stop()
		filming.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.input.recorder != nil {
			s.takeInput()
		}
		steps, pictures := s.input.all, map[int][]byte{}
		for _, f := range frames {
			done, _ := slices.BinarySearchFunc(steps, f.atMS, func(a action.Action, atMS int64) int { return int(a.AtMS - atMS) })
			pictures[done] = f.png
		}
		return storyboard.Write(s.opts.Screenshots, steps, pictures)
	}
}

// film looks at the screen often, but encodes only the last sight before each input. It calls looked after each look.
func (s *Session) film(ctx context.Context, looked func()) (frames []frame) {
	const interval = 150 * time.Millisecond
	var sight image.Image
	var sightMS int64
	var lastInput time.Time
	for ended := false; ; {
		s.mu.Lock()
		nowMS := s.log.now()
		now, err := s.visible(context.WithoutCancel(ctx))
		input := lastInput
		if s.input.recorder != nil {
			input = s.input.recorder.LastInput()
		}
		s.mu.Unlock()
		looked()
		if sight != nil && (err != nil || !input.Equal(lastInput)) {
			frames = append(frames, frame{sightMS, encodePNG(sight)})
		}
		if err != nil {
			return frames
		}
		if ended {
			return append(frames, frame{nowMS, encodePNG(now)})
		}
		sight, sightMS, lastInput = now, nowMS, input
		select {
		case <-ctx.Done():
			ended = true
		case <-time.After(interval):
		}
	}
}

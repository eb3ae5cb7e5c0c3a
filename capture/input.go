package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"strings"
	"time"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/desktop/record"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
)

// input is the recording of what the user does and sees.
type input struct {
	driver   *screen.Driver
	recorder *record.Recorder
	// actions are those that no checkpoint holds yet.
	actions []action.Action
	// all are those since the recording began.
	all []action.Action
	// secrets were typed unrecorded.
	secrets []string
}

func (s *Session) driver() (_ *screen.Driver, err error) {
	if s.input.driver == nil {
		s.input.driver, err = screen.Open(s.Display())
	}
	return s.input.driver, err
}

func (s *Session) closeInput() error {
	s.stopRecording()
	if s.input.driver != nil {
		s.input.driver.Close()
	}
	return nil
}

// waitQuiet waits until a private screen has stopped changing. A live one never need.
func (s *Session) waitQuiet(ctx context.Context) error {
	if !s.opts.Private {
		return nil
	}
	driver, err := s.driver()
	if err != nil {
		return err
	}
	return driver.WaitQuiet(ctx, screen.Quiet{For: 500 * time.Millisecond, Limit: 20 * time.Second, Busy: s.Busy})
}

// steady gives a private screen the layout that a computer's will have.
func (s *Session) steady(ctx context.Context) error {
	driver, err := s.driver()
	if err != nil {
		return err
	}
	return driver.Steady(ctx, s.Busy)
}

func (s *Session) startRecording() (err error) {
	if !s.opts.RecordInput || s.input.recorder != nil {
		return nil
	}
	var keep func(x11.Window) bool
	if !s.opts.Private {
		keep = s.run.Load().owns
	}
	s.input.recorder, err = record.Start(s.Display(), keep)
	return err
}

func (s *Session) stopRecording() {
	if s.input.recorder != nil {
		_, _ = s.input.recorder.Stop() // What came after the last checkpoint is not wanted.
		s.input.recorder = nil
	}
}

// takeInput adds the recorder's actions to those that no checkpoint holds yet.
func (s *Session) takeInput() {
	for _, a := range s.input.recorder.Take() {
		a.AtMS += s.log.at(s.input.recorder.Started())
		if a.Window != nil && s.input.showsSecret(a.Window.Title) {
			a.Window.Title = ""
		}
		s.input.actions, s.input.all = append(s.input.actions, a), append(s.input.all, a)
	}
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

// attachInput gives a checkpoint its screenshot, and the input since the last one.
func (s *Session) attachInput(ctx context.Context, cp *evidence.Checkpoint) (err error) {
	if s.input.recorder == nil {
		return nil
	}
	s.takeInput()
	// The demonstration is over at "end", unless the user goes on to name another checkpoint.
	if len(s.input.actions) > 0 && (cp.Trigger == requested || !s.history.Has(evidence.CheckpointEnd)) {
		data, err := json.Marshal(s.input.actions)
		if err != nil {
			return err
		}
		if cp.Input, err = s.objects.Put(data); err != nil {
			return err
		}
		cp.LastInputMS = s.log.at(s.input.recorder.LastInput())
	}
	cp.Screenshot, err = s.screenshot(ctx)
	return err
}

// screenshot stores the screen. It fails only if the store does.
func (s *Session) screenshot(ctx context.Context) (evidence.ID, error) {
	picture, err := s.picture(ctx)
	if err != nil {
		s.limit("cannot take screenshots: %v", err)
		return evidence.ID{}, nil
	}
	return s.objects.Put(picture)
}

func (s *Session) picture(ctx context.Context) ([]byte, error) {
	if driver, err := s.driver(); err == nil && s.opts.Private {
		return driver.Screenshot()
	}
	shown, err := s.visible(ctx)
	if err != nil {
		return nil, err
	}
	return encodePNG(shown), nil
}

// visible returns as much of the screen as may be recorded.
func (s *Session) visible(ctx context.Context) (image.Image, error) {
	driver, err := s.driver()
	if err != nil {
		return nil, err
	}
	whole, err := driver.Image(ctx)
	if err != nil || s.opts.Private {
		return whole, err
	}
	windows, err := s.conn.Windows()
	return onlyOf(whole, windows, s.run.Load().owns), err
}

func encodePNG(picture image.Image) []byte {
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture) // A buffer takes all, and a screen is not empty.
	return encoded.Bytes()
}

// onlyOf blacks out all of a screen but the application's windows. The rest is the user's own business.
func onlyOf(whole image.Image, bottomUp []x11.Window, owns func(x11.Window) bool) image.Image {
	shown := image.NewRGBA(whole.Bounds())
	draw.Draw(shown, shown.Bounds(), image.Black, image.Point{}, draw.Src)
	for _, w := range bottomUp {
		switch {
		case w.Hidden:
		case owns(w):
			draw.Draw(shown, w.Frame, whole, w.Frame.Min, draw.Src)
		default:
			draw.Draw(shown, w.Frame, image.Black, image.Point{}, draw.Src)
		}
	}
	return shown
}

// Package film records a computer's screen for a witness or a run, in a folder that goes with it.
package film

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"rea/internal/sandbox"
	"rea/internal/video"
)

// A Screen is what is filmed.
type Screen interface {
	Image(ctx context.Context) (image.Image, error)
}

// A Film is one video on its way to being an MP4 and a GIF.
type Film struct {
	temp      *sandbox.Temp
	recording *video.Recording
}

// New prepares a film. It fails, with the install line, on a machine that cannot encode one.
func New() (*Film, error) {
	if err := sandbox.Require(video.FFmpeg); err != nil {
		return nil, err
	}
	temp, err := sandbox.TempDir()
	return &Film{temp: temp}, err
}

func (f *Film) path() string { return filepath.Join(f.temp.Path, "video.mp4") }

// Start begins to record.
func (f *Film) Start(screen Screen) (err error) {
	f.recording, err = video.Start(screen, f.path())
	return err
}

// Elapsed is the place in the video that is being recorded now.
func (f *Film) Elapsed() time.Duration { return f.recording.Length() }

// Stop ends the recording.
func (f *Film) Stop() error { return f.recording.Stop() }

// Develop returns the finished MP4 and its preview.
func (f *Film) Develop(ctx context.Context) (mp4, gif []byte, err error) {
	preview := filepath.Join(f.temp.Path, "preview.gif")
	if err := video.Preview(ctx, f.path(), preview); err != nil {
		return nil, nil, err
	}
	if mp4, err = os.ReadFile(f.path()); err != nil {
		return nil, nil, err
	}
	gif, err = os.ReadFile(preview)
	return mp4, gif, err
}

// Close abandons a recording that is still running, and removes the files.
func (f *Film) Close() error {
	if f.recording != nil {
		f.recording.Abort()
	}
	return f.temp.Remove()
}

// Still returns the screen as a PNG, or nil if it cannot be seen.
func Still(ctx context.Context, screen Screen) []byte {
	var encoded bytes.Buffer
	if picture, err := screen.Image(ctx); err != nil || png.Encode(&encoded, picture) != nil {
		return nil
	}
	return encoded.Bytes()
}

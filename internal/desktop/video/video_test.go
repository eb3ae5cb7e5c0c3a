package video

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/testkit/testenv"
)

// fading is black twice, white once, and then cannot be read.
type fading struct{ looks atomic.Int32 }

func (f *fading) Image(context.Context) (image.Image, error) {
	picture := image.NewRGBA(image.Rect(0, 0, 321, 200))
	switch look := f.looks.Add(1); {
	case look == 3:
		draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	case look > 3:
		return nil, errors.New("the display has closed")
	}
	return picture, nil
}

func TestAFilmAndItsPreviewEndOnTheLastPicture(t *testing.T) {
	source := &fading{}
	recording := testenv.Must(Start(source))
	sandboxtest.Eventually(t, "five frames are taken", func() bool { return source.looks.Load() >= 5 })
	film := testenv.Must(recording.Stop())
	probe := exec.Command(testenv.Program(t, "ffprobe"), "-v", "error", "-of", "csv=p=0",
		"-show_entries", "stream=codec_name,width,pix_fmt,r_frame_rate", "-")
	probe.Stdin = bytes.NewReader(film)
	if got := testenv.Must(probe.Output()); string(got) != "h264,320,yuv420p,10/1\n" || seconds(film) < 0.5 {
		t.Errorf("the film is %s", got)
	}

	preview := testenv.Must(Preview(t.Context(), film))
	screen := image.NewGray(image.Rect(0, 0, 320, 200))
	var shades []color.Gray
	for _, frame := range testenv.Must(gif.DecodeAll(bytes.NewReader(preview))).Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		shades = append(shades, screen.GrayAt(100, 100))
	}
	if shades[0].Y > 20 || shades[len(shades)-1].Y < 235 {
		t.Errorf("the preview's shades are %v, want black to white", shades)
	}
}

func TestAnAbortedFilmLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	testenv.Must(Start(&fading{})).Abort()
	if left := testenv.Must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

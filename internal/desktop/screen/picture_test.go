package screen

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

func TestAnyPictureSurvivesAsPNG(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		picture := image.NewRGBA(image.Rect(0, 0, rapid.IntRange(1, 7).Draw(t, "width"), rapid.IntRange(1, 4).Draw(t, "height")))
		bgrx := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 0, 1, 0x7f, 0x80, 0xff}), len(picture.Pix), len(picture.Pix)).Draw(t, "pixels")
		toRGBA(picture.Pix, bgrx)
		decoded, err := png.Decode(bytes.NewReader(encodePNG(picture)))
		if err != nil {
			t.Fatal(err)
		}
		for i, got := 0, asRGBA(decoded).Pix; i < len(bgrx); i += 4 {
			if want := []byte{bgrx[i+2], bgrx[i+1], bgrx[i], 0xff}; !bytes.Equal(got[i:i+4], want) {
				t.Fatalf("pixel %d is %v, want %v", i/4, got[i:i+4], want)
			}
		}
	})
}

// film is a computer that we can only see. Its screen is a function of how often it has been looked at.
type film struct {
	lit   func(look int) image.Rectangle
	looks int
	done  []int // the number of looks before each action
}

func (f *film) Image(context.Context) (image.Image, error) {
	f.looks++
	picture := image.NewRGBA(image.Rect(0, 0, 200, 200))
	draw.Draw(picture, f.lit(f.looks), image.White, image.Point{}, draw.Src)
	return picture, nil
}

func (f *film) Do(context.Context, action.Action) error {
	f.done, f.looks = append(f.done, f.looks), 0
	return nil
}

func TestQuietIgnoresBlinkingButNotWork(t *testing.T) {
	asked := 0
	for name, test := range map[string]struct {
		lit        func(int) image.Rectangle
		busy       func() bool
		leastLooks int
	}{
		"a caret":      {lit: func(n int) image.Rectangle { return image.Rect(n, 0, n+1, 20) }},
		"a big blink":  {lit: func(n int) image.Rectangle { return image.Rect(0, 0, 100*(n%2), 100) }},
		"a paint":      {lit: func(n int) image.Rectangle { return image.Rect(0, 0, 100, 10*min(n, 9)) }, leastLooks: 10},
		"starved work": {lit: func(int) image.Rectangle { return image.Rectangle{} }, busy: func() bool { asked++; return asked < 9 }, leastLooks: 10},
	} {
		f := &film{lit: test.lit}
		rested, err := waitQuiet(t.Context(), f, &watcher{target: f}, Quiet{For: 40 * time.Millisecond, Limit: time.Minute, Busy: test.busy})
		if !rested || err != nil || f.looks < test.leastLooks {
			t.Errorf("%s: rested %v after %d looks, %v", name, rested, f.looks, err)
		}
	}
}

func TestReplayWithoutWindowsWaitsForASlowDialog(t *testing.T) {
	t.Parallel()
	const arrival = 20
	f := &film{}
	f.lit = func(look int) image.Rectangle {
		if len(f.done) == 0 || len(f.done) == 1 && look < arrival {
			return image.Rectangle{}
		}
		return image.Rect(0, 0, 100, 100)
	}
	actions, _ := action.Parse([]byte("window \"a\" at 0,0 200x200\nkey Control+o\ndialog \"b\" at 0,0 100x100\nkey Enter"))
	if err := Replay(t.Context(), f, actions, ReplayOptions{Patience: time.Minute}); err != nil || f.done[1] < arrival {
		t.Errorf("acted after %v looks: %v", f.done, err)
	}
}

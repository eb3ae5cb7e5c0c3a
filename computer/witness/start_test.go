package witness

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"testing"

	"rea/computer/episode"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/action"
)

// fickle is a test double of a computer. At each start, the next of its numbers of rows is white.
type fickle struct {
	episode.Machine
	rows []int
}

func (f *fickle) Replay(context.Context, []action.Action, func(int, action.Action)) error { return nil }

func (f *fickle) Reset(context.Context) error {
	f.rows = append(f.rows[1:], f.rows[0])
	return nil
}

func (f *fickle) Image(context.Context) (image.Image, error) { return whiteRows(f.rows[0]), nil }

func whiteRows(rows int) image.Image {
	picture := image.NewGray(image.Rect(0, 0, 90, 90))
	draw.Draw(picture, image.Rect(0, 0, 90, rows), image.White, image.Point{}, draw.Src)
	return picture
}

func TestTheApplicationIsRestartedOntoTheDemonstrationsScreen(t *testing.T) {
	var before bytes.Buffer
	if err := png.Encode(&before, whiteRows(0)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		rows     []int
		restarts int
		odd      bool
	}{{[]int{0}, 0, false}, {[]int{6, 6, 0}, 2, false}, {[]int{6}, maxRestarts, true}, {[]int{80, 0}, 0, true}} {
		tr := &trial{
			task: &episode.Task{Task: &bundle.Task{Before: before.Bytes()}}, record: &runs.Witness{}, machine: &fickle{rows: c.rows},
			actions: []action.Action{{Kind: action.Click, Points: []action.Point{{}}}},
		}
		if err := tr.matchStart(t.Context()); err != nil || tr.record.Restarts != c.restarts || tr.oddStart != c.odd {
			t.Errorf("%v gave %d restarts, odd %t, %v", c.rows, tr.record.Restarts, tr.oddStart, err)
		}
	}
}

package screen

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"image"
	"image/draw"
	"time"
)

// Quiet says how still a screen must be.
type Quiet struct {
	// For is how long nothing but a caret may change. The default is 250 ms.
	For time.Duration
	// Limit ends the wait on a screen that never rests, which is no error. The default is 10 s.
	Limit time.Duration
	// Busy, if set, reports whether the application is at work. Time at work is not quiet.
	Busy func() bool
}

// WaitQuiet returns once the application has read its input and the screen has stopped changing.
func (d *Driver) WaitQuiet(ctx context.Context, q Quiet) error {
	_, err := waitQuiet(ctx, d, &watcher{target: d}, q)
	return err
}

// waitQuiet reports whether the screen did come to rest.
func waitQuiet(ctx context.Context, target Target, w *watcher, q Quiet) (rested bool, err error) {
	need, limit := cmp.Or(q.For, 250*time.Millisecond), cmp.Or(q.Limit, 10*time.Second)
	deadline := time.Now().Add(limit)
	interval := min(max(need/4, 10*time.Millisecond), 50*time.Millisecond)
	if d, local := target.(*Driver); local {
		d.catchUp(ctx, limit)
	}
	w.seen = map[uint64]bool{}
	if _, err := w.look(ctx); err != nil {
		return false, err
	}
	// Being busy does not start the quiet afresh: on a loaded machine, even a caret's blink keeps a program waiting
	// for a processor. But the last two looks must find it idle, as one can fall between two programs' turns.
	for quiet, idleLooks := time.Duration(0), 0; quiet < need || idleLooks < 2; {
		if time.Now().After(deadline) {
			return false, nil
		}
		start := time.Now()
		if err := sleep(ctx, interval); err != nil {
			return false, err
		}
		busy := q.Busy != nil && q.Busy()
		changed, err := w.look(ctx)
		switch {
		case err != nil:
			return false, err
		case !isCaret(changed):
			quiet, idleLooks = 0, 0
		case busy:
			idleLooks = 0
		default:
			quiet, idleLooks = quiet+time.Since(start), idleLooks+1
		}
	}
	return true, nil
}

// isCaret reports whether a change is no bigger than a text cursor, be it a bar or a block.
func isCaret(changed image.Rectangle) bool {
	return changed.Dx() <= 4 && changed.Dy() <= 120 || changed.Dx() <= 12 && changed.Dy() <= 24
}

// watcher tells what has changed on a screen from one look to the next.
type watcher struct {
	target Target
	last   []byte
	seen   map[uint64]bool // a picture that comes back is a blink or a loop, not news
}

var pictureSeed = maphash.MakeSeed()

// look returns the box around all that is new.
func (w *watcher) look(ctx context.Context) (changed image.Rectangle, err error) {
	err = withPixels(ctx, w.target, func(pixels []byte, width int) {
		if changed = difference(w.last, pixels, width); changed.Empty() && len(w.seen) > 0 {
			return
		}
		w.last = append(w.last[:0], pixels...)
		hash := maphash.Bytes(pictureSeed, pixels)
		if w.seen[hash] {
			changed = image.Rectangle{}
		}
		w.seen[hash] = true
	})
	return changed, err
}

// withPixels shows a target's screen to read at four bytes a pixel, without a copy where it can.
func withPixels(ctx context.Context, target Target, read func(pixels []byte, width int)) error {
	if d, local := target.(*Driver); local {
		return d.camera.Capture(func(pixels []byte) { read(pixels, d.conn.Bounds().Dx()) })
	}
	picture, err := target.Image(ctx)
	if err != nil {
		return err
	}
	rgba := asRGBA(picture)
	read(rgba.Pix, rgba.Rect.Dx())
	return nil
}

func asRGBA(picture image.Image) *image.RGBA {
	if rgba, ok := picture.(*image.RGBA); ok && len(rgba.Pix) == 4*rgba.Rect.Dx()*rgba.Rect.Dy() {
		return rgba
	}
	rgba := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	return rgba
}

// difference returns the box around the pixels that differ.
func difference(before, after []byte, width int) (box image.Rectangle) {
	stride := max(4*width, 1)
	height := len(after) / stride
	if len(before) != len(after) {
		return image.Rect(0, 0, width, height)
	}
	for y := range height {
		a, b := before[y*stride:][:stride], after[y*stride:][:stride]
		if bytes.Equal(a, b) {
			continue
		}
		left, right := 0, stride-1
		for a[left] == b[left] {
			left++
		}
		for a[right] == b[right] {
			right--
		}
		box = box.Union(image.Rect(left/4, y, right/4+1, y+1))
	}
	return box
}

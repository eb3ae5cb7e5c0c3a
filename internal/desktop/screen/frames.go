package screen

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"
)

// frame is a screenshot, or a part of one, that a caller can point into.
type frame struct {
	id, parent string
	area       image.Rectangle // on the screen
	png        []byte          // a small part of the pixels' size
	taken      time.Time
	inputs     int // how many actions had been performed by then
}

func (f *frame) String() string { return fmt.Sprintf("%s: %d×%d", f.id, f.area.Dx(), f.area.Dy()) }

// frameStore keeps the latest frames of all callers, and counts their actions.
type frameStore struct {
	mu     sync.Mutex
	frames []*frame
	made   int
	inputs int
}

func (s *frameStore) add(f *frame) {
	const kept = 64
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made++
	f.id = "f" + strconv.Itoa(s.made)
	s.frames = append(s.frames, f)
	s.frames = slices.Delete(s.frames, 0, max(0, len(s.frames)-kept))
}

func (s *frameStore) get(id string) (*frame, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.frames, func(f *frame) bool { return f.id == id }); i >= 0 {
		return s.frames[i], nil
	}
	return nil, refuse(staleFrame, "frame %q is unknown or no longer kept; take a new screenshot", id)
}

// clear drops the frames, which show what the next user of the screen must not see.
func (s *frameStore) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames = nil
}

// countInputs adds to the number of actions performed, and returns it.
func (s *frameStore) countInputs(more int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inputs += more
	return s.inputs
}

func (f *frame) picture() (*image.RGBA, error) {
	picture, err := png.Decode(bytes.NewReader(f.png))
	if err != nil {
		return nil, err
	}
	return asRGBA(picture), nil
}

// space is how a caller's numbers lie over a frame: as its pixels, or as a grid from 0 to scale.
type space struct {
	area  image.Rectangle
	scale float64 // zero for pixels
}

func (s space) pixels(x, y float64) (float64, float64) {
	if s.scale == 0 {
		return x, y
	}
	return x * float64(s.area.Dx()) / s.scale, y * float64(s.area.Dy()) / s.scale
}

func (s space) String() string {
	if s.scale != 0 {
		return "the range 0 to " + strconv.Itoa(int(s.scale))
	}
	return "the " + strconv.Itoa(s.area.Dx()) + "×" + strconv.Itoa(s.area.Dy()) + " frame"
}

// point returns the screen's pixel under a caller's point. One outside the frame is refused, never clamped.
func (s space) point(x, y float64) (image.Point, error) {
	px, py := s.pixels(x, y)
	width, height := float64(s.area.Dx()), float64(s.area.Dy())
	if s.scale != 0 && x <= s.scale && y <= s.scale {
		px, py = min(px, width-1), min(py, height-1) // The grid includes its far edge.
	}
	if px < 0 || py < 0 || px >= width || py >= height {
		return image.Point{}, refuse(outOfBounds, "(%g, %g) is outside %s", x, y, s)
	}
	return image.Pt(int(px), int(py)).Add(s.area.Min), nil
}

// region returns the frame's pixels under a caller's [x0, y0, x1, y1].
func (s space) region(corners []float64) (image.Rectangle, error) {
	if len(corners) != 4 {
		return image.Rectangle{}, refuse(invalidArgument, "region is [x0, y0, x1, y1], and has %d numbers", len(corners))
	}
	x0, y0 := s.pixels(corners[0], corners[1])
	x1, y1 := s.pixels(corners[2], corners[3])
	if x0 < 0 || y0 < 0 || x0 >= x1 || y0 >= y1 || x1 > float64(s.area.Dx()) || y1 > float64(s.area.Dy()) {
		return image.Rectangle{}, refuse(outOfBounds, "region %v is not a box inside %s", corners, s)
	}
	return image.Rect(int(x0), int(y0), int(math.Ceil(x1)), int(math.Ceil(y1))), nil
}

package record

import (
	"image"
	"math"
	"slices"
	"time"

	"rea/internal/desktop/action"
)

const (
	// tremor is how far a hand moves without meaning to.
	tremor = 4
	// The toolkits' double-click time, and how long a button must be down to count as held.
	doubleClick = 400 * time.Millisecond
	longPress   = time.Second
	maxPath     = 10_000
)

// press is a button that is down, and may yet become a click or a drag.
type press struct {
	input
	button byte
	path   []image.Point
}

func points(path ...image.Point) []action.Point {
	converted := make([]action.Point, len(path))
	for i, p := range path {
		converted[i] = action.Point{X: max(p.X, 0), Y: max(p.Y, 0)}
	}
	return converted
}

// buttonName leaves out the default.
func buttonName(button byte) string {
	if name, _ := action.ButtonName(button); name != "left" {
		return name
	}
	return ""
}

func near(a, b image.Point) bool {
	d := a.Sub(b)
	return max(d.X, -d.X, d.Y, -d.Y) <= tremor
}

func (s *steps) motion(to image.Point) {
	s.moved = s.moved || !near(to, s.acted)
	s.pointer = to
	if s.press != nil && len(s.press.path) < maxPath {
		s.press.path = append(s.press.path, to)
	}
}

func (s *steps) hover(in input) {
	if s.moved && s.press == nil {
		s.add(in, action.Action{Kind: action.Move, Points: points(s.pointer)})
	}
}

func (s *steps) buttonPress(in input, button byte, at image.Point) {
	name, wheel := action.ButtonName(button)
	// A window manager that takes a click to raise a window has the server play it a second time.
	if name == "" || s.press != nil && s.press.button == button {
		return
	}
	s.accents, s.loneAlt, s.pointer = nil, nil, at
	s.interruptPress()
	if !wheel {
		s.press = &press{in, button, []image.Point{at}}
		return
	}
	keys := modifiers(in.state)
	last := s.continues(in, action.Scroll, repeatWithin)
	if last != nil && last.Direction == name && slices.Equal(last.Keys, keys) && !s.moved && last.Count < action.MaxRepeat {
		last.Count, s.last = last.Count+1, in
		return
	}
	s.add(in, action.Action{Kind: action.Scroll, Direction: name, Points: points(at), Count: 1, Keys: keys})
}

// interruptPress writes a press out in its parts, because something else happens before its release.
func (s *steps) interruptPress() {
	p := s.press
	if p == nil {
		return
	}
	s.press = nil
	if s.down == nil {
		s.down = map[byte]bool{}
	}
	s.down[p.button] = true
	s.add(p.input, action.Action{Kind: action.PointerDown, Button: buttonName(p.button), Points: points(p.path[0])})
	for _, corner := range simplify(p.path, action.MaxDragPoints)[1:] {
		s.add(p.input, action.Action{Kind: action.Move, Points: points(corner)})
	}
}

func (s *steps) buttonRelease(in input, button byte, at image.Point) {
	if p := s.press; p != nil && p.button == button {
		held := in.at - p.at
		dragged := slices.ContainsFunc(append(p.path, at), func(q image.Point) bool { return !near(q, p.path[0]) })
		s.press = nil
		if !dragged && held < longPress {
			s.click(p)
			return
		}
		// A long press in one place is a drag that goes nowhere.
		s.add(p.input, action.Action{
			Kind: action.Drag, Button: buttonName(button), Keys: modifiers(p.state),
			Points: points(simplify(append(p.path, at), action.MaxDragPoints)...), DurationMS: min(max(int(held.Milliseconds()), 100), action.MaxHoldMS),
		})
	}
	if s.down[button] {
		delete(s.down, button)
		in.window = s.last.window
		s.add(in, action.Action{Kind: action.PointerUp, Button: buttonName(button), Points: points(at)})
	}
}

func (s *steps) click(p *press) {
	a := action.Action{Kind: action.Click, Button: buttonName(p.button), Points: points(p.path[0]), Keys: modifiers(p.state)}
	last := s.continues(p.input, action.Click, doubleClick)
	if last != nil && last.Button == a.Button && slices.Equal(last.Keys, a.Keys) &&
		near(image.Point(last.Points[0]), p.path[0]) && last.Times() < action.MaxClicks {
		last.Count, s.last = last.Times()+1, p.input
		return
	}
	s.add(p.input, a)
}

// simplify keeps a path's ends and its sharpest corners, until it is within a hand's tremor or has most points.
func simplify(path []image.Point, most int) []image.Point {
	kept := []int{0, len(path) - 1}
	for len(kept) < most && len(path) > 2 {
		worst, leg, index := float64(tremor), 0, 0
		for k := 1; k < len(kept); k++ {
			for i := kept[k-1] + 1; i < kept[k]; i++ {
				if d := distance(path[i], path[kept[k-1]], path[kept[k]]); d > worst {
					worst, leg, index = d, k, i
				}
			}
		}
		if index == 0 {
			break
		}
		kept = slices.Insert(kept, leg, index)
	}
	var simple []image.Point
	for _, i := range slices.Compact(kept) {
		simple = append(simple, path[i])
	}
	return simple
}

// distance is from p to the segment from a to b.
func distance(p, a, b image.Point) float64 {
	v, w := b.Sub(a), p.Sub(a)
	along := min(max(float64(v.X*w.X+v.Y*w.Y)/float64(max(v.X*v.X+v.Y*v.Y, 1)), 0), 1)
	return math.Hypot(float64(w.X)-along*float64(v.X), float64(w.Y)-along*float64(v.Y))
}

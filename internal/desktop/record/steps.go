package record

import (
	"image"
	"time"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

// input is what every raw input has.
type input struct {
	at     time.Duration
	state  uint16
	window x11.Window // zero if unknown
}

// steps gathers raw input into actions.
type steps struct {
	actions []action.Action
	last    input // the latest that went into the last action

	accents []x11.Keysym // dead keys that wait for their letter
	loneAlt *input       // Alt is down, and nothing else has happened

	press   *press
	down    map[byte]bool // buttons written as pointer_down
	pointer image.Point
	acted   image.Point // where the pointer was at the last action
	moved   bool        // since then
}

func (s *steps) take() []action.Action {
	actions := s.actions
	s.actions = nil
	return actions
}

func (s *steps) add(in input, a action.Action) {
	a.AtMS = in.at.Milliseconds()
	if w := in.window; w.ID != 0 {
		a.Window = &action.Window{
			Class: w.Class, Title: w.Title, Dialog: w.IsDialog(),
			X: w.Bounds.Min.X, Y: w.Bounds.Min.Y, Width: w.Bounds.Dx(), Height: w.Bounds.Dy(),
		}
	}
	s.actions, s.last, s.acted, s.moved = append(s.actions, a), in, s.pointer, false
}

// continues returns the last action if it is of a kind, in the same window, and no older than within.
func (s *steps) continues(in input, kind action.Kind, within time.Duration) *action.Action {
	if len(s.actions) == 0 || in.window.ID != s.last.window.ID || in.at-s.last.at > within {
		return nil
	}
	if last := &s.actions[len(s.actions)-1]; last.Kind == kind {
		return last
	}
	return nil
}

func (s *steps) gap(at time.Duration) {
	s.accents, s.loneAlt = nil, nil
	if len(s.actions) == 0 || s.actions[len(s.actions)-1].Kind != action.Gap {
		s.add(input{at: at}, action.Action{Kind: action.Gap})
	}
}

// modifiers names the modifiers in a state, in the order that people write them.
func modifiers(state uint16) (names []string) {
	for _, m := range []struct {
		mask uint16
		name string
	}{{x11.ControlMask, "Control"}, {x11.AltMask, "Alt"}, {x11.SuperMask, "Meta"}, {x11.ShiftMask, "Shift"}} {
		if state&m.mask != 0 {
			names = append(names, m.name)
		}
	}
	return names
}

package action

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/internal/fault"
)

// The most that one action may ask for. They are the limits of agentenv's driver, so a script runs there too.
const (
	MaxClicks     = 3
	MaxRepeat     = 100
	MaxDragPoints = 50
	MaxText       = 10_000
	MaxWaitMS     = 60_000
	MaxHoldMS     = 10_000
	maxKeys       = 16
)

// shape says which fields a kind of action takes, and how much of each.
type shape struct {
	minPoints, maxPoints int
	maxCount, maxMS      int
	minKeys, maxKeys     int
	button               bool
}

var shapes = map[Kind]shape{
	Click:       {maxPoints: 1, maxCount: MaxClicks, maxKeys: maxKeys, button: true},
	Drag:        {minPoints: 2, maxPoints: MaxDragPoints, maxMS: MaxHoldMS, maxKeys: maxKeys, button: true},
	Scroll:      {maxPoints: 1, maxCount: MaxRepeat, maxKeys: maxKeys},
	Type:        {},
	Key:         {maxCount: MaxRepeat, minKeys: 1, maxKeys: maxKeys},
	Wait:        {maxMS: MaxWaitMS},
	Move:        {minPoints: 1, maxPoints: 1},
	PointerDown: {maxPoints: 1, button: true},
	PointerUp:   {maxPoints: 1, button: true},
	KeyDown:     {maxMS: MaxHoldMS, minKeys: 1, maxKeys: maxKeys},
	KeyUp:       {maxKeys: maxKeys},
	Gap:         {},
}

// Validate reports the first thing that would keep a driver from performing the action.
func (a Action) Validate() error {
	s, known := shapes[a.Kind]
	if !known {
		return notOneOf("an action", string(a.Kind), kindNames())
	}
	return cmp.Or(
		a.inRange("points", len(a.Points), s.minPoints, s.maxPoints),
		a.inRange("times", a.Count, 0, s.maxCount),
		a.inRange("milliseconds", a.DurationMS, 0, s.maxMS),
		a.inRange("keys", len(a.Keys), s.minKeys, s.maxKeys),
		a.validateNames(s), a.validatePoints(), a.validateText(),
	)
}

func (a Action) inRange(what string, value, low, high int) error {
	switch {
	case value >= low && value <= high:
		return nil
	case high == 0:
		return fault.Invalid("%s takes no %s", a.Kind, what)
	case value < low:
		return fault.Invalid("%s has too few %s: %d, and the least is %d", a.Kind, what, value, low)
	}
	return fault.Invalid("%s has too many %s: %d, and the most is %d", a.Kind, what, value, high)
}

func (a Action) validateNames(s shape) error {
	switch {
	case a.Button != "" && !s.button:
		return fault.Invalid("%s takes no button", a.Kind)
	case a.Button != "" && !slices.Contains(Buttons, a.Button):
		return notOneOf("a button", a.Button, Buttons)
	case a.Kind == Scroll && !slices.Contains(Directions, a.Direction):
		return notOneOf("a direction", a.Direction, Directions)
	}
	for _, key := range a.Keys {
		if _, err := KeyName(key); err != nil {
			return err
		}
	}
	return nil
}

func (a Action) validatePoints() error {
	for _, p := range a.Points {
		if p.X < 0 || p.Y < 0 || p.X > math.MaxInt16 || p.Y > math.MaxInt16 {
			return fault.Invalid("%s is outside any screen", p)
		}
	}
	return nil
}

func (a Action) validateText() error {
	if a.Kind != Type {
		return a.inRange("text", len(a.Text), 0, 0)
	}
	if !utf8.ValidString(a.Text) {
		return errors.New("the text is not UTF-8")
	}
	for _, r := range a.Text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return fault.Invalid("the text has the control character %U", r).WithHint(`only \n and \t can be typed; press other keys with key`)
		}
	}
	return a.inRange("characters", utf8.RuneCountInString(a.Text), 1, MaxText)
}

func kindNames() []string {
	var names []string
	for kind := range shapes {
		names = append(names, string(kind))
	}
	slices.Sort(names)
	return names
}

func notOneOf(what, got string, known []string) error {
	list := "use one of " + strings.Join(known, ", ")
	if got == "" {
		return fault.Invalid("%s is missing", what).WithHint("%s", list)
	}
	return fault.Invalid("%q is not %s", got, what).WithHint("%s", cmp.Or(fault.Suggest(got, known), list))
}

func (p Point) String() string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

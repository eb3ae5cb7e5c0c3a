package action

import "slices"

// The names of the pointer's buttons and of the scroll directions.
var (
	Buttons    = []string{"left", "middle", "right", "back", "forward"}
	Directions = []string{"up", "down", "left", "right"}
)

// X's numbers for them, in the same order. To X, a notch of the wheel is a click.
var (
	buttonNumbers = []byte{1, 2, 3, 8, 9}
	wheelNumbers  = []byte{4, 5, 6, 7}
)

// ButtonNumber returns X's number for a button or, with wheel, for a scroll direction. "" is the first.
func ButtonNumber(name string, wheel bool) byte {
	if wheel {
		return wheelNumbers[max(0, slices.Index(Directions, name))]
	}
	return buttonNumbers[max(0, slices.Index(Buttons, name))]
}

// ButtonName is the reverse of ButtonNumber. The name of an unknown button is "".
func ButtonName(number byte) (name string, wheel bool) {
	if i := slices.Index(wheelNumbers, number); i >= 0 {
		return Directions[i], true
	}
	if i := slices.Index(buttonNumbers, number); i >= 0 {
		return Buttons[i], false
	}
	return "", false
}

package record

import (
	"unicode"

	"rea/internal/desktop/x11"
)

const groupShift, groups = 13, 4

// qwerty gives the characters of the main rows, by the key code at which each starts.
var qwerty = map[byte]string{10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'`", 51: `\zxcvbnm,./`}

func isNotLatin(keysym x11.Keysym) bool {
	r := keysym.Rune()
	return unicode.In(r, unicode.L, unicode.M) && !unicode.Is(unicode.Latin, r)
}

// latinKeysyms returns what a key means in a shortcut under a layout of another script, with and without Shift.
// Toolkits take Control+ы for Control+s, and a computer has no key for ы. They ask the keyboard's Latin layout,
// or else go by the key's place.
func latinKeysyms(keymap *x11.Keymap, code byte, state uint16) (keysym, unshifted x11.Keysym) {
	const shifts = x11.ShiftMask | x11.CapsLockMask
	for group := range uint16(groups) {
		in := state&^((groups-1)<<groupShift) | group<<groupShift
		if unshifted = keymap.Lookup(code, in&^shifts); unshifted.Rune() != 0 && !isNotLatin(unshifted) {
			return keymap.Lookup(code, in), unshifted
		}
	}
	for first, row := range qwerty {
		if i := int(code) - int(first); i >= 0 && i < len(row) {
			return x11.Keysym(row[i]), x11.Keysym(row[i])
		}
	}
	return keymap.Lookup(code, state), keymap.Lookup(code, state&^shifts)
}

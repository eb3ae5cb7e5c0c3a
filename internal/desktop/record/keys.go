package record

import (
	"math"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

const (
	leftAlt, rightAlt = 0xffe9, 0xffea
	chordMask         = x11.ControlMask | x11.AltMask | x11.SuperMask
	// repeatWithin is the longest pause inside one repeated key. After a longer one, the person may have waited for something.
	repeatWithin = 700 * time.Millisecond
)

// accents maps a dead key to its combining mark, and to what it types before a space.
var accents = map[x11.Keysym][2]rune{
	0xfe50: {0x300, '`'}, 0xfe51: {0x301, '\''}, 0xfe52: {0x302, '^'}, 0xfe53: {0x303, '~'}, 0xfe54: {0x304, '¯'},
	0xfe55: {0x306, '˘'}, 0xfe56: {0x307, '˙'}, 0xfe57: {0x308, '"'}, 0xfe58: {0x30a, '°'}, 0xfe59: {0x30b, '˝'},
	0xfe5a: {0x30c, 'ˇ'}, 0xfe5b: {0x327, '¸'}, 0xfe5c: {0x328, '˛'}, 0xfe60: {0x323, 0x323}, 0xfe61: {0x309, 0x309},
	0xfe62: {0x31b, 0x31b},
}

// ordinary turns a keypad's keysym, and the like, into that of the main key with the same meaning.
func ordinary(keysym x11.Keysym) x11.Keysym {
	switch {
	case keysym >= 0xffaa && keysym <= 0xffb9, keysym == 0xffbd, keysym == 0xff80: // its characters
		return keysym - 0xff80
	case keysym >= 0xff95 && keysym <= 0xff9c: // Home to End
		return keysym - 0xff95 + 0xff50
	}
	const backTab, tab, keypadEnter, lineFeed, enter = 0xfe20, 0xff09, 0xff8d, 0xff0a, 0xff0d // xdotool types \n as lineFeed.
	const keypadInsert, insert, keypadDelete, del = 0xff9e, 0xff63, 0xff9f, 0xffff
	if main, ok := map[x11.Keysym]x11.Keysym{backTab: tab, keypadEnter: enter, lineFeed: enter, keypadInsert: insert, keypadDelete: del}[keysym]; ok {
		return main
	}
	return keysym
}

func isModifier(keysym x11.Keysym) bool {
	const numLock, modeSwitch = 0xff7f, 0xff7e
	return keysym >= 0xffe1 && keysym <= 0xffee || keysym >= 0xfe01 && keysym <= 0xfe13 || keysym == numLock || keysym == modeSwitch
}

// modifierMask is a modifier's bit in a state.
func modifierMask(keysym x11.Keysym) uint16 {
	switch keysym {
	case 0xffe1, 0xffe2:
		return x11.ShiftMask
	case 0xffe3, 0xffe4:
		return x11.ControlMask
	case leftAlt, rightAlt:
		return x11.AltMask
	case 0xffeb, 0xffec:
		return x11.SuperMask
	}
	return 0
}

// keyPress takes what the key meant, and what it would have meant without Shift and Caps Lock.
func (s *steps) keyPress(in input, keysym, unshifted x11.Keysym) {
	s.loneAlt = nil
	if isModifier(keysym) {
		if (keysym == leftAlt || keysym == rightAlt) && modifiers(in.state) == nil {
			s.loneAlt = &in
		}
		return
	}
	s.interruptPress()
	keysym = ordinary(keysym)
	r := keysym.Rune()
	if unicode.IsControl(r) {
		r = 0
	}
	switch _, dead := accents[keysym]; {
	case dead && in.state&chordMask == 0:
		s.accent(in, keysym)
	case r == ' ' && in.state&x11.ShiftMask != 0 && s.accents == nil:
		s.chord(in, append(modifiers(in.state), " ")) // It types a space in a text, but selects a row in a sheet.
	case r != 0 && in.state&chordMask == 0:
		s.character(in, r)
	case r != 0:
		s.chord(in, characterChord(in.state, r, ordinary(unshifted).Rune()))
	default:
		if name := action.KeyOfKeysym(uint32(keysym)); name != "" {
			s.chord(in, append(modifiers(in.state), name))
		}
	}
}

// characterChord writes Control+Shift+s for a letter, but Control+? for a sign, since layouts differ in which signs need Shift.
func characterChord(state uint16, r, unshifted rune) []string {
	if unicode.ToLower(r) == unshifted {
		return append(modifiers(state), string(unshifted))
	}
	return append(modifiers(state&^x11.ShiftMask), string(unicode.ToLower(r)))
}

// keyRelease completes a tap of Alt alone, which opens the menu bar.
func (s *steps) keyRelease(keysym x11.Keysym) {
	if in := s.loneAlt; in != nil && (keysym == leftAlt || keysym == rightAlt) {
		s.chord(*in, []string{"Alt"})
	}
	s.loneAlt = nil
}

func (s *steps) chord(in input, keys []string) {
	cancelsAccent := s.accents != nil && (slices.Equal(keys, []string{"Backspace"}) || slices.Equal(keys, []string{"Escape"}))
	s.accents = nil
	if cancelsAccent {
		return
	}
	if last := s.continues(in, action.Key, repeatWithin); last != nil && slices.Equal(last.Keys, keys) && last.Times() < action.MaxRepeat {
		last.Count, s.last = last.Times()+1, in
		return
	}
	s.add(in, action.Action{Kind: action.Key, Keys: keys})
}

func (s *steps) accent(in input, dead x11.Keysym) {
	if !slices.Equal(s.accents, []x11.Keysym{dead}) {
		s.accents = append(s.accents, dead)
		return
	}
	// Twice gives the accent itself, which for two of them is not what a space gives.
	alone := accents[dead][1]
	if own, ok := map[rune]rune{'\'': '´', '"': '¨'}[alone]; ok {
		alone = own
	}
	s.accents = nil
	s.text(in, string(alone))
}

func (s *steps) character(in input, r rune) {
	var marks, alone []rune
	for _, dead := range slices.Backward(s.accents) {
		marks, alone = append(marks, accents[dead][0]), append(alone, accents[dead][1])
	}
	s.accents = nil
	composed := norm.NFC.String(string(r) + string(marks))
	switch {
	case marks == nil:
		s.text(in, string(r))
	case r == ' ':
		s.text(in, string(alone))
	case utf8.RuneCountInString(composed) == 1:
		s.text(in, composed)
	case string(alone) == "^" && r >= '0' && r <= '9':
		s.text(in, string([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']))
	default:
		s.text(in, string(alone)+string(r))
	}
}

func (s *steps) text(in input, text string) {
	if last := s.continues(in, action.Type, math.MaxInt64); last != nil && len(last.Text)+len(text) <= action.MaxText {
		last.Text, s.last = last.Text+text, in
		return
	}
	s.add(in, action.Action{Kind: action.Type, Text: text})
}

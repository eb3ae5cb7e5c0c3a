package x11

import (
	"errors"
	"unicode"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The bits of a key event's state, as every XKB layout assigns them.
const (
	ShiftMask    = xproto.ModMaskShift
	CapsLockMask = xproto.ModMaskLock
	ControlMask  = xproto.ModMaskControl
	AltMask      = xproto.ModMask1
	SuperMask    = xproto.ModMask4
	AltGraphMask = xproto.ModMask5
	groupShift   = 13
)

// Keymap says what each key means under each state of the modifiers. It is read through XKB,
// since the core protocol's flat table cannot tell an AltGr level from a second layout.
type Keymap struct {
	keys        [256][]keyGroup
	first, last int
}

// keyGroup is one key in one layout.
type keyGroup struct {
	keyType
	keysyms []Keysym
}

// keyType picks a level from the modifiers that are in its mask.
type keyType struct {
	mask   byte
	levels map[byte]int
}

// Keymap reads the keyboard's present layout.
func (c *Conn) Keymap() (*Keymap, error) {
	const useExtension, getMap, coreKeyboard, typesAndKeysyms = 0, 8, 0x100, 3
	opcode, err := c.Extension("XKEYBOARD")
	if err != nil {
		return nil, err
	}
	if _, err := c.roundTrip([]byte{opcode, useExtension, 2, 0, 1, 0, 0, 0}); err != nil {
		return nil, err
	}
	request := append([]byte{opcode, getMap, 7, 0}, make([]byte, 24)...)
	xgb.Put16(request[4:], coreKeyboard)
	xgb.Put16(request[6:], typesAndKeysyms)
	reply, err := c.roundTrip(request)
	if err != nil {
		return nil, err
	}
	return parseKeymap(reply)
}

// roundTrip sends a request that xgb has no function for.
func (c *Conn) roundTrip(request []byte) ([]byte, error) {
	cookie := c.X.NewCookie(true, true)
	c.X.NewRequest(request, cookie)
	return cookie.Reply()
}

var errKeymap = errors.New("the X server sent a keymap that cannot be read")

func parseKeymap(reply []byte) (*Keymap, error) {
	short := false
	take := func(n int) []byte {
		if short = short || len(reply) < n; short {
			return make([]byte, n)
		}
		taken := reply[:n]
		reply = reply[n:]
		return taken
	}
	head := take(40)
	var types [256]keyType
	for i := range int(head[15]) {
		t := take(8)
		types[i] = keyType{mask: t[0], levels: map[byte]int{}}
		for range t[5] {
			if entry := take(8); entry[0] != 0 {
				types[i].levels[entry[1]] = int(entry[2])
			}
		}
		if hasPreserve := t[6] != 0; hasPreserve {
			take(4 * int(t[5]))
		}
	}
	m := &Keymap{first: int(head[17]), last: min(int(head[17])+int(head[20]), 256) - 1}
	for code := m.first; code <= m.last; code++ {
		key := take(8)
		groups, width := int(key[4]&0xf), int(key[5])
		if groups > 4 || groups*width != int(xgb.Get16(key[6:])) {
			return nil, errKeymap
		}
		for g := range groups {
			group := keyGroup{keyType: types[key[g]]}
			for range width {
				group.keysyms = append(group.keysyms, Keysym(xgb.Get32(take(4))))
			}
			m.keys[code] = append(m.keys[code], group)
		}
	}
	if short {
		return nil, errKeymap
	}
	return m, nil
}

// Lookup returns what a key means in an event with the given state.
func (m *Keymap) Lookup(code byte, state uint16) Keysym {
	groups := m.keys[code]
	if len(groups) == 0 {
		return 0
	}
	group := groups[int(state>>groupShift&3)%len(groups)]
	level := group.levels[byte(state)&group.mask]
	if level >= len(group.keysyms) {
		return 0
	}
	keysym := group.keysyms[level]
	// Caps Lock capitalises the keys that have no level for it.
	if r := keysym.Rune(); r != 0 && state&CapsLockMask != 0 && group.mask&CapsLockMask == 0 {
		return KeysymOf(unicode.ToUpper(r))
	}
	return keysym
}

// Find returns a key that gives a keysym, or the same character, and the modifiers to add to state for it.
func (m *Keymap) Find(want Keysym, state uint16) (code byte, modifiers uint16, ok bool) {
	r := want.Rune()
	for _, choices := range [][2]uint16{{0, ShiftMask}, {AltGraphMask, AltGraphMask | ShiftMask}} {
		for code := m.first; code <= m.last; code++ {
			for _, modifiers := range choices {
				if got := m.Lookup(byte(code), state|modifiers); got == want || r != 0 && got.Rune() == r {
					return byte(code), modifiers, true
				}
			}
		}
	}
	return 0, 0, false
}

// Unused returns the keys that mean nothing.
func (m *Keymap) Unused() []byte {
	var codes []byte
	// Some toolkits take the lowest keycode for no key at all.
	for code := m.first + 1; code <= m.last; code++ {
		if len(m.keys[code]) == 0 {
			codes = append(codes, byte(code))
		}
	}
	return codes
}

// Rebind changes one key as the server does for a core ChangeKeyboardMapping request.
func (m *Keymap) Rebind(code byte, keysyms []Keysym) {
	var plain, shifted Keysym
	if len(keysyms) > 0 {
		plain = keysyms[0]
	}
	if len(keysyms) > 1 {
		shifted = keysyms[1]
	}
	if r := plain.Rune(); shifted == 0 && r != 0 && plain < unicodeKeysyms {
		plain, shifted = KeysymOf(unicode.ToLower(r)), KeysymOf(unicode.ToUpper(r))
	} else if shifted == 0 {
		shifted = plain
	}
	m.keys[code] = []keyGroup{{keyType{ShiftMask, map[byte]int{ShiftMask: 1}}, []Keysym{plain, shifted}}}
}

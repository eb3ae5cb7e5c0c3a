package screen

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/action"
	"rea/internal/desktop/x11"
)

// slowReader is how long we wait for an application to read a key before we go on without it.
const slowReader = 10 * time.Second

// keyboard presses keys by meaning, under whatever layout the display has.
// For a character that the layout lacks it borrows an unused key, and gives that back afterwards.
type keyboard struct {
	driver *Driver
	held   []heldKey // by keyboard_down
	lent   map[x11.Keysym]byte

	// Set for each action by begin.
	keymap   *x11.Keymap
	state    uint16 // the locked modifiers and the layout's group
	capsLock bool
	pace     pace
	answers  bool // whether the application has answered every ping so far
}

type heldKey struct {
	name  string
	codes []byte
}

func (k *keyboard) begin(pace pace) (err error) {
	const numLockAndGroup = xproto.ModMask2 | 3<<13
	conn := k.driver.conn
	pointer, err := xproto.QueryPointer(conn.X, conn.Root).Reply()
	if err != nil {
		return x11.ErrClosed
	}
	k.state, k.capsLock = pointer.Mask&numLockAndGroup, pointer.Mask&x11.CapsLockMask != 0
	k.pace, k.answers = pace, true
	k.keymap, err = conn.Keymap()
	return err
}

// codes returns the keys to press, in order, for a character or a named key.
func (k *keyboard) codes(ctx context.Context, name string) ([]byte, error) {
	keysym := keysymOf(name)
	code, modifiers, found := k.keymap.Find(keysym, k.state)
	var codes []byte
	for _, modifier := range []struct {
		mask uint16
		name string
	}{{x11.AltGraphMask, "AltGraph"}, {x11.ShiftMask, "Shift"}} {
		if modifiers&modifier.mask != 0 {
			code, _, ok := k.keymap.Find(keysymOf(modifier.name), k.state)
			codes, found = append(codes, code), found && ok
		}
	}
	if found {
		return append(codes, code), nil
	}
	code, err := k.borrow(ctx, keysym)
	return []byte{code}, err
}

func keysymOf(name string) x11.Keysym {
	switch name {
	case "\n":
		name = "Enter"
	case "\t":
		name = "Tab"
	}
	name, _ = action.KeyName(name) // The action has been validated.
	if keysym, ok := action.Keysym(name); ok {
		return x11.Keysym(keysym)
	}
	r, _ := utf8.DecodeRuneInString(name)
	return x11.KeysymOf(r)
}

func (k *keyboard) isHeld(code byte) bool {
	return slices.ContainsFunc(k.held, func(h heldKey) bool { return slices.Contains(h.codes, code) })
}

func (k *keyboard) release(codes []byte) {
	for _, code := range slices.Backward(codes) {
		if !k.isHeld(code) {
			k.driver.fake(xproto.KeyRelease, code, image.Point{})
		}
	}
}

func (k *keyboard) press(ctx context.Context, names []string) (pressed []byte, err error) {
	for _, name := range names {
		codes, err := k.codes(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, code := range codes {
			if !slices.Contains(pressed, code) {
				pressed = append(pressed, code)
			}
		}
	}
	for _, code := range pressed {
		k.driver.fake(xproto.KeyPress, code, image.Point{})
	}
	return pressed, nil
}

// with runs do while the keys are down.
func (k *keyboard) with(ctx context.Context, names []string, do func() error) error {
	pressed, err := k.press(ctx, names)
	if err != nil {
		return err
	}
	defer k.release(pressed)
	return do()
}

func (k *keyboard) tap(ctx context.Context, names ...string) error {
	if err := k.with(ctx, names, func() error { return nil }); err != nil || k.pace.pause == 0 || !mayPressButton(names) {
		return err
	}
	return k.driver.awaitButton(ctx)
}

// stroke taps a chord and lets the application read it.
func (k *keyboard) stroke(ctx context.Context, names ...string) error {
	if err := k.tap(ctx, names...); err != nil {
		return err
	}
	k.answers = k.answers && k.driver.catchUp(ctx, slowReader)
	return k.pace.wait(ctx)
}

func (k *keyboard) repeat(ctx context.Context, chord []string, times int) error {
	for range times - 1 {
		if err := k.stroke(ctx, chord...); err != nil {
			return err
		}
	}
	return k.tap(ctx, chord...)
}

func (k *keyboard) typeText(ctx context.Context, text string) error {
	if k.capsLock {
		_ = k.tap(ctx, "CapsLock") // It is on, so the layout has it.
		defer func() { _ = k.tap(ctx, "CapsLock") }()
	}
	runes := []rune(text)
	for i, r := range runes {
		var err error
		switch {
		case i == len(runes)-1:
			return k.tap(ctx, string(r))
		// The first key may open a field, which loses what is typed before it is drawn.
		case i == 0:
			err = cmp.Or(k.tap(ctx, string(r)), k.driver.awaitCalm(ctx, 60*time.Millisecond))
		// Enter and Tab are commands, which may move to another field or open a dialog.
		case (r == '\n' || r == '\t') && k.pace.busy != nil:
			err = cmp.Or(k.tap(ctx, string(r)), k.driver.awaitCalm(ctx, leastCalm))
		default:
			err = k.stroke(ctx, string(r))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (k *keyboard) hold(ctx context.Context, names []string) error {
	for _, name := range names {
		name, _ = action.KeyName(name)
		codes, err := k.press(ctx, []string{name})
		if err != nil {
			return err
		}
		k.held = append(k.held, heldKey{name, codes})
	}
	return nil
}

// letGo releases the named keys, or all that are held if there are no names.
func (k *keyboard) letGo(names []string) error {
	if len(names) == 0 && len(k.held) == 0 {
		return refuse(invalidArgument, "no key is held")
	}
	for _, h := range slices.Backward(slices.Clone(k.held)) {
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return keysymOf(name) == keysymOf(h.name) }) {
			k.held = slices.DeleteFunc(k.held, func(other heldKey) bool { return other.name == h.name })
			k.release(h.codes)
		}
	}
	return nil
}

func (k *keyboard) reset() error {
	ctx := context.Background()
	if err := k.begin(pace{}); err != nil {
		return err
	}
	_ = k.letGo(nil) // It only says when there was nothing to do.
	if k.capsLock {
		_ = k.tap(ctx, "CapsLock")
	}
	if k.state&xproto.ModMask2 != 0 {
		_ = k.tap(ctx, "NumLock")
	}
	k.end(ctx)
	return k.driver.conn.Sync()
}

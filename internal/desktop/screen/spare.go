package screen

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/x11"
)

// end gives back the borrowed keys that are not being held.
//
// An application looks a key up when it reads the event, so it must have read them all first.
func (k *keyboard) end(ctx context.Context) {
	if len(k.lent) == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx)
	if !k.driver.catchUp(ctx, slowReader) {
		_ = k.driver.WaitQuiet(ctx, Quiet{For: 200 * time.Millisecond, Limit: time.Second}) // The next best sign.
	}
	for keysym, code := range k.lent {
		if !k.isHeld(code) {
			k.bind(code, 0)
			delete(k.lent, keysym)
		}
	}
}

func (k *keyboard) bind(code byte, keysym x11.Keysym) {
	// On both levels, or X would take a lone capital for the shifted half of a letter key.
	both := []xproto.Keysym{xproto.Keysym(keysym), xproto.Keysym(keysym)}
	xproto.ChangeKeyboardMapping(k.driver.conn.X, 1, xproto.Keycode(code), 2, both)
}

func (k *keyboard) borrow(ctx context.Context, keysym x11.Keysym) (byte, error) {
	if code, ok := k.lent[keysym]; ok {
		return code, nil
	}
	if len(k.free()) == 0 {
		k.end(ctx)
	}
	free := k.free()
	if len(free) == 0 {
		return 0, refuse(unsupported, "the keyboard layout lacks the key %#x and has no spare key to put it on", keysym)
	}
	if k.lent == nil {
		k.lent = map[x11.Keysym]byte{}
	}
	k.lent[keysym] = free[0]
	k.bind(free[0], keysym)
	return free[0], nil
}

func (k *keyboard) free() []byte {
	codes := k.keymap.Unused()
	for _, lent := range k.lent {
		codes = slices.DeleteFunc(codes, func(code byte) bool { return code == lent })
	}
	return codes
}

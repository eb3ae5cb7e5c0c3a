package action

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/internal/fault"
)

// keysyms holds each named W3C key that X has, with its X keysym.
var keysyms = func() map[string]uint32 {
	const vendor = 0x1008ff00
	keys := map[string]uint32{
		"Shift": 0xffe1, "Control": 0xffe3, "Alt": 0xffe9, "AltGraph": 0xfe03, "Meta": 0xffeb, "Super": 0xffeb, "Hyper": 0xffed,
		"CapsLock": 0xffe5, "NumLock": 0xff7f, "ScrollLock": 0xff14, "Compose": 0xff20,
		"Enter": 0xff0d, "Tab": 0xff09, "Escape": 0xff1b, "Backspace": 0xff08, "Delete": 0xffff, "Insert": 0xff63,
		"Home": 0xff50, "ArrowLeft": 0xff51, "ArrowUp": 0xff52, "ArrowRight": 0xff53, "ArrowDown": 0xff54,
		"PageUp": 0xff55, "PageDown": 0xff56, "End": 0xff57,
		"Clear": 0xff0b, "Pause": 0xff13, "Select": 0xff60, "PrintScreen": 0xff61, "Execute": 0xff62, "Undo": 0xff65,
		"Redo": 0xff66, "Again": 0xff66, "ContextMenu": 0xff67, "Find": 0xff68, "Cancel": 0xff69, "Help": 0xff6a,
		"Copy": vendor | 0x57, "Cut": vendor | 0x58, "Paste": vendor | 0x6d, "ZoomIn": vendor | 0x8b, "ZoomOut": vendor | 0x8c,
		"BrightnessUp": vendor | 0x02, "BrightnessDown": vendor | 0x03, "Eject": vendor | 0x2c,
		"AudioVolumeDown": vendor | 0x11, "AudioVolumeMute": vendor | 0x12, "AudioVolumeUp": vendor | 0x13,
		"MediaPlayPause": vendor | 0x14, "MediaStop": vendor | 0x15, "MediaTrackPrevious": vendor | 0x16, "MediaTrackNext": vendor | 0x17,
		"BrowserHome": vendor | 0x18, "BrowserSearch": vendor | 0x1b, "BrowserBack": vendor | 0x26, "BrowserForward": vendor | 0x27,
		"BrowserStop": vendor | 0x28, "BrowserRefresh": vendor | 0x29, "BrowserFavorites": vendor | 0x30,
	}
	for n := range uint32(24) {
		keys["F"+strconv.Itoa(int(n)+1)] = 0xffbe + n
	}
	return keys
}()

var keyNames = slices.Sorted(maps.Keys(keysyms))

// Keysym returns the X keysym of a named key.
func Keysym(name string) (keysym uint32, ok bool) {
	keysym, ok = keysyms[name]
	return keysym, ok
}

// KeyOfKeysym returns the name of the key with an X keysym, or "".
func KeyOfKeysym(keysym uint32) string {
	if i := slices.IndexFunc(keyNames, func(name string) bool { return keysyms[name] == keysym }); i >= 0 {
		return keyNames[i]
	}
	return ""
}

// KeyName returns the W3C spelling of a key: one character, or a name given in any case.
func KeyName(key string) (string, error) {
	if r, size := utf8.DecodeRuneInString(key); size > 0 && size == len(key) && utf8.ValidString(key) && !unicode.IsControl(r) {
		return key, nil
	}
	if i := slices.IndexFunc(keyNames, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
		return keyNames[i], nil
	}
	hint := cmp.Or(fault.Suggest(key, keyNames), "a key is one character, or a W3C name such as Enter or ArrowLeft")
	if name := respell(key); name != "" {
		hint = "did you mean " + strconv.Quote(name) + "?"
	} else if strings.Contains(key, "+") {
		hint = `give one key to an entry, as in ["Control", "s"]`
	}
	return "", fault.Invalid("%q is not a key", key).WithHint("%s", hint)
}

// commandCapital returns the place of a capital letter that ends a chord of Control, Alt, Meta or Super, or -1.
func commandCapital(keys []string) int {
	last := len(keys) - 1
	isCommand := func(key string) bool { return key == "Control" || key == "Alt" || key == "Meta" || key == "Super" }
	if !slices.ContainsFunc(keys, isCommand) || utf8.RuneCountInString(keys[last]) != 1 || strings.ToLower(keys[last]) == keys[last] {
		return -1
	}
	return last
}

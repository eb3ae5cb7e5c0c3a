package action

import (
	"slices"
	"strings"
)

// spellings are the names that X, xdotool and browsers have for keys, in lower case and without separators.
var spellings = map[string]string{
	"ctrl": "Control", "cmd": "Meta", "command": "Meta", "win": "Meta", "windows": "Meta", "option": "Alt",
	"altgr": "AltGraph", "isolevel3shift": "AltGraph", "multikey": "Compose",
	"return": "Enter", "linefeed": "Enter", "esc": "Escape", "del": "Delete", "ins": "Insert", "break": "Pause",
	"menu": "ContextMenu", "apps": "ContextMenu", "print": "PrintScreen", "prtsc": "PrintScreen",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	"pgup": "PageUp", "prior": "PageUp", "pgdn": "PageDown", "next": "PageDown",

	"space": " ", "spacebar": " ", "exclam": "!", "quotedbl": `"`, "numbersign": "#", "dollar": "$", "percent": "%",
	"ampersand": "&", "apostrophe": "'", "quote": "'", "parenleft": "(", "parenright": ")", "asterisk": "*",
	"multiply": "*", "plus": "+", "add": "+", "comma": ",", "separator": ",", "minus": "-", "subtract": "-",
	"hyphen": "-", "period": ".", "decimal": ".", "slash": "/", "divide": "/", "colon": ":", "semicolon": ";",
	"less": "<", "equal": "=", "equals": "=", "greater": ">", "question": "?", "at": "@", "bracketleft": "[",
	"backslash": `\`, "bracketright": "]", "asciicircum": "^", "underscore": "_", "grave": "`", "backquote": "`",
	"braceleft": "{", "bar": "|", "braceright": "}", "asciitilde": "~",
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// respell returns the W3C name of a key that another tool spells in its own way, or "".
// W3C names do not say where a key lies, so Control_L is Control, and KP_Enter is Enter.
func respell(key string) string {
	name := strings.ToLower(key)
	for _, place := range []string{"kp_", "numpad", "xf86"} {
		name = strings.TrimPrefix(name, place)
	}
	name = separators.Replace(strings.TrimSuffix(strings.TrimSuffix(name, "_l"), "_r"))
	if len(name) == 1 && len(key) > 1 && name[0] >= '0' && name[0] <= '9' {
		return name
	}
	if i := slices.IndexFunc(keyNames, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return keyNames[i]
	}
	return spellings[name]
}

// xNames are the names that Anthropic's tool gives keys, where they are not the W3C's.
var xNames = map[string]string{
	"Control": "ctrl", "Shift": "shift", "Alt": "alt", "Meta": "super", "Super": "super", "AltGraph": "ISO_Level3_Shift",
	"Enter": "Return", "Backspace": "BackSpace", "PageUp": "Page_Up", "PageDown": "Page_Down",
	"ArrowUp": "Up", "ArrowDown": "Down", "ArrowLeft": "Left", "ArrowRight": "Right",
	"CapsLock": "Caps_Lock", "NumLock": "Num_Lock", "ScrollLock": "Scroll_Lock", "ContextMenu": "Menu", "PrintScreen": "Print",
	" ": "space", "+": "plus", "-": "minus", "=": "equal", ",": "comma", ".": "period", "/": "slash", ";": "semicolon",
}

// ModelKeys returns the W3C names of the keys that a model presses together. It may give them as
// ["CTRL", "S"] or as ["ctrl+s"]. A capital letter in a chord means no Shift.
func ModelKeys(given []string) ([]string, error) {
	var keys []string
	for _, chord := range given {
		names, err := ParseChord(strings.ReplaceAll(chord, "ISO_Left_Tab", "shift+Tab"))
		if err != nil {
			return nil, err
		}
		keys = append(keys, names...)
	}
	for i, key := range keys {
		if _, named := keysyms[key]; !named && len(keys) > 1 {
			keys[i] = strings.ToLower(key)
		}
	}
	return keys, nil
}

package pattern

import (
	"strings"
	"sync"
	"unicode"
)

// foldBelow ends the Basic Multilingual Plane. Scripts beyond it gain their
// cases in newer Unicode versions than Python 3.10 knows.
const foldBelow = 0x10000

// Fold maps each character to one that stands for all of its cases. It never
// changes the number of characters, so ß does not become ss.
func Fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	if !folds(r) {
		return r
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// folds leaves out Turkish İ and ı, whose partners depend on the language, and
// the letters whose cases depend on the Unicode version.
func folds(r rune) bool {
	switch r {
	case 0x130, 0x131, 0x19b, 0x264, 0x1c89, 0x1c8a, 0x2c2f, 0x2c5f, 0xa7c0, 0xa7c1:
		return false
	}
	return r < foldBelow && (r < 0xa7cb || r > 0xa7ff)
}

// changedByFold lists the characters that Fold changes.
var changedByFold = sync.OnceValue(func() []rune {
	var changed []rune
	for r := range rune(foldBelow) {
		if foldRune(r) != r {
			changed = append(changed, r)
		}
	}
	return changed
})

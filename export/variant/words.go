package variant

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A pair is a text and what a variant has in its place.
type pair struct{ old, new string }

// inWord reports whether a character joins its neighbours into a word. Some scripts mark no word's end.
func inWord(r rune) bool {
	return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// standsAt reports whether a value is at a place in a text as a whole: 5 stands in "5cm", and not in "B5" or "2.5".
func standsAt(text string, at int, value string) bool {
	if value == "" || !strings.HasPrefix(text[at:], value) {
		return false
	}
	before, after := text[:at], text[at+len(value):]
	first, _ := utf8.DecodeRuneInString(value)
	last, _ := utf8.DecodeLastRuneInString(value)
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	const separators = ".,:"
	switch {
	case inWord(first) && inWord(previous):
		return false
	case unicode.IsDigit(first) && len(before) > 1 && strings.ContainsRune(separators, previous) && isDigit(before[len(before)-2]):
		return false
	case unicode.IsDigit(last):
		return !unicode.IsDigit(next) && (len(after) < 2 || !strings.ContainsRune(separators, next) || !isDigit(after[1]))
	}
	return !inWord(last) || !inWord(next)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// index returns the first place where a value stands in a text, or -1.
func index(text, value string) int { return indexFrom(text, value, 0) }

func indexFrom(text, value string, from int) int {
	for value != "" && from < len(text) {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		if standsAt(text, from+i, value) {
			return from + i
		}
		from += i + 1
	}
	return -1
}

func holds(text, value string) bool { return index(text, value) >= 0 }

func holdsAny(text string, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return holds(text, value) })
}

func count(text, value string) (n int) {
	for at := index(text, value); at >= 0; at = indexFrom(text, value, at+len(value)) {
		n++
	}
	return n
}

// replace puts in new values in one pass, so that none is replaced in its turn. The longest old value wins,
// and of equal ones the first.
func replace(text string, pairs []pair) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		var best pair
		for _, p := range pairs {
			if len(p.old) > len(best.old) && standsAt(text, at, p.old) {
				best = p
			}
		}
		if best.old == "" {
			best = pair{text[at : at+1], text[at : at+1]}
		}
		out.WriteString(best.new)
		at += len(best.old)
	}
	return out.String()
}

// casedLike gives a word the letter case of another.
func casedLike(model, word string) string {
	first, _ := utf8.DecodeRuneInString(model)
	switch {
	case !unicode.IsUpper(first):
		return strings.ToLower(word)
	case len(model) > 1 && model == strings.ToUpper(model):
		return strings.ToUpper(word)
	}
	initial, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(initial)) + word[size:]
}

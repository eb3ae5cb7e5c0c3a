package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/redact/internal/nested"
)

// standsAlone reports whether the rule's text, between before and after, is
// the value itself and not a part of a longer one.
func (r rule) standsAlone(before, after string) bool {
	return r.hasEdges(before, after) && (len(r.old) >= distinctive || r.kind == KindHome || !nested.AmidBase64(before, after))
}

func (r rule) hasEdges(before, after string) bool {
	switch r.kind {
	case KindHome:
		return startsPath(before) && endsName(after)
	case KindHost, KindUserAtHost:
		return startsName(before) && (endsName(after) || endsName(strings.TrimPrefix(after, ".local")))
	default:
		return (!isWord(firstRune(r.old)) || !isWord(runeBefore(before))) &&
			(!isWord(lastRune(r.old)) || !isWord(firstRune(after)))
	}
}

func startsName(before string) bool {
	if rest, dotted := strings.CutSuffix(before, "."); dotted {
		return !isWord(lastRune(rest))
	}
	c := runeBefore(before)
	return !isWord(c) && c != '_'
}

func endsName(after string) bool {
	if rest, dotted := strings.CutPrefix(after, "."); dotted {
		return !isWord(firstRune(rest))
	}
	c := firstRune(after)
	return !isWord(c) && c != '_' && c != '-'
}

// urlAuthority is what stands between a scheme and its path: "//host:22".
var urlAuthority = regexp.MustCompile(`(?i)(://|%3A%2F%2F)[\w.@:-]+$`)

// startsPath reports whether an absolute path can begin after before.
func startsPath(before string) bool {
	const longestAuthority = 300
	c := runeBefore(before)
	if !isWord(c) && c != '_' {
		return true
	}
	return urlAuthority.MatchString(before[max(0, len(before)-longestAuthority):])
}

// isWord reports whether c continues a word. Scripts that are written without
// spaces have no word edges to look for.
func isWord(c rune) bool {
	if c < utf8.RuneSelf {
		return unicode.IsLetter(c) || unicode.IsDigit(c)
	}
	return unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// runeBefore returns the last character of s, where the "n" of `\n` and the
// "0" of "%20" are the space that they stand for.
func runeBefore(s string) rune {
	n := len(s)
	if n >= 2 && s[n-2] == '\\' && strings.IndexByte("nrts0", s[n-1]) >= 0 {
		return ' '
	}
	if n >= 3 && s[n-3] == '%' && strings.IndexByte("01234567", s[n-2]) >= 0 && isHex(s[n-1]) {
		return ' '
	}
	return lastRune(s)
}

func isHex(c byte) bool { return strings.IndexByte("0123456789abcdefABCDEF", c) >= 0 }

func firstRune(s string) rune {
	c, _ := utf8.DecodeRuneInString(s)
	return c
}

func lastRune(s string) rune {
	c, _ := utf8.DecodeLastRuneInString(s)
	return c
}

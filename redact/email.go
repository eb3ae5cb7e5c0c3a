package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The limits of an address's two parts, from RFC 5321.
const longestLocalPart, longestDomain = 64, 255

// notPersonal are the domains kept for examples by RFC 2606, and file endings
// that pass for one, as in "icon@2x.png" and "getty@tty1.service".
var notPersonal = []string{
	"example.com", "example.org", "example.net", "example", "test", "invalid", "localhost",
	"png", "jpg", "svg", "js", "service",
}

var nextSentence = regexp.MustCompile(`^(.+\.[a-z]+)\.[A-Z][a-z]*$`)

// emailAt returns the personal address around the "@" at i, if there is one.
func emailAt(text string, i int) string {
	before, after := text[max(i-longestLocalPart, 0):i], text[i+1:min(i+1+longestDomain, len(text))]
	rest := strings.TrimRightFunc(before, func(c rune) bool { return isWord(c) || strings.ContainsRune("._%+-", c) })
	local := strings.TrimLeft(before[len(rest):], ".")
	domain := strings.TrimSuffix(after, strings.TrimLeftFunc(after, func(c rune) bool { return isWord(c) || c == '.' || c == '-' }))
	domain = strings.TrimRight(domain, ".-")
	// Where paragraphs were joined, the next sentence follows the full stop at once.
	if m := nextSentence.FindStringSubmatch(domain); m != nil {
		domain = m[1]
	}

	dot := strings.LastIndexByte(domain, '.')
	ending := domain[dot+1:]
	if local == "" || dot < 1 || len(ending) < 2 || strings.ContainsFunc(ending, func(c rune) bool { return !unicode.IsLetter(c) }) {
		return ""
	}
	// In a URL, what stands before the "@" may be a password.
	if word := rest[strings.LastIndexFunc(rest, unicode.IsSpace)+1:]; strings.Contains(word, "://") {
		return ""
	}
	dotted := "." + strings.ToLower(domain)
	if slices.ContainsFunc(notPersonal, func(d string) bool { return strings.HasSuffix(dotted, "."+d) }) {
		return ""
	}
	return local + "@" + domain
}

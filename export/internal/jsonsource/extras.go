package jsonsource

import (
	"bytes"
	"slices"
)

// blankExtras overwrites comments and trailing commas with spaces, so that
// every offset stays what it was.
func blankExtras(text []byte) []byte {
	out := slices.Clone(text)
	last, beforeLast := -1, -1 // the latest bytes that are neither blank nor in a comment
	for i := 0; i < len(out); i++ {
		if n := commentLength(out[i:]); n > 0 {
			copy(out[i:], bytes.Repeat([]byte(" "), n))
			i += n - 1
			continue
		}
		switch out[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i = closingQuote(out, i)
		case ']', '}':
			if beforeLast >= 0 && out[last] == ',' && out[beforeLast] != '[' && out[beforeLast] != '{' {
				out[last] = ' '
			}
		case '/':
			// An error follows, and a search from each further / could take quadratic time.
			return out
		}
		last, beforeLast = i, last
	}
	return out
}

// commentLength returns 0 unless text starts with a whole comment.
func commentLength(text []byte) int {
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	case bytes.HasPrefix(text, []byte("/*")):
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func closingQuote(text []byte, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text) - 1
}

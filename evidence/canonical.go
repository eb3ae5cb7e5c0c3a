package evidence

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// decodeTree parses JSON into maps and slices, keeping numbers as written.
func decodeTree(data []byte, tree any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode(tree)
}

// appendCanonical appends a tree from decodeTree in the form of RFC 8785.
func appendCanonical(out []byte, tree any) []byte {
	switch v := tree.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.SortedFunc(maps.Keys(v), compareUTF16) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(append(appendString(out, key), ':'), v[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, member := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, member)
		}
		return append(out, ']')
	case string:
		return appendString(out, v)
	case json.Number:
		return appendNumber(out, v)
	case bool:
		return fmt.Append(out, v)
	default:
		return append(out, "null"...)
	}
}

func appendNumber(out []byte, n json.Number) []byte {
	f, err := n.Float64()
	if err != nil {
		return append(out, "null"...) // as JavaScript writes an infinity
	}
	if f == 0 {
		return append(out, '0')
	}
	// encoding/json spells a finite float as JavaScript does.
	spelled, _ := json.Marshal(f)
	return append(out, spelled...)
}

var escapes = [...]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`, '"': `\"`, '\\': `\\`}

func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case int(c) < len(escapes) && escapes[c] != "":
			out = append(out, escapes[c]...)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// compareUTF16 orders strings by UTF-16 unit, which puts the astral planes before U+E000.
func compareUTF16(a, b string) int {
	for a != "" && b != "" {
		x, width := utf8.DecodeRuneInString(a)
		if y, _ := utf8.DecodeRuneInString(b); x != y {
			return slices.Compare(utf16.AppendRune(nil, x), utf16.AppendRune(nil, y))
		}
		a, b = a[width:], b[width:]
	}
	return len(a) - len(b)
}

package dconf

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// printVariant prints a value that is followed by a NUL and its type. It stops
// early once the text is longer than maxText.
func printVariant(data []byte, depth int) (string, bool) {
	nul := bytes.LastIndexByte(data, 0)
	if nul < 0 {
		return "", false
	}
	t := parseType(string(data[nul+1:]))
	if t == nil {
		return "", false
	}
	return printValue(t, data[:nul], true, depth)
}

// printValue spells a value as g_variant_print does. With annotate, the text
// alone tells the type.
func printValue(t *gtype, data []byte, annotate bool, depth int) (string, bool) {
	if depth > maxDepth || t.size > 0 && len(data) != t.size {
		return "", false
	}
	switch t.kind() {
	case 'v':
		text, ok := printVariant(data, depth+1)
		return "<" + text + ">", ok
	case 'm':
		text, ok := printMaybe(t, data, depth)
		return annotation("@"+t.code, annotate) + text, ok
	case 'a':
		return printArray(t, data, annotate, depth)
	case '{':
		texts, ok := printMembers(t, data, annotate, depth)
		return "{" + strings.Join(texts, ", ") + "}", ok
	case '(':
		texts, ok := printMembers(t, data, annotate, depth)
		if len(texts) == 1 {
			return "(" + texts[0] + ",)", ok
		}
		return "(" + strings.Join(texts, ", ") + ")", ok
	}
	text, ok := printBasic(t.kind(), data)
	return annotation(keywords[t.kind()], annotate) + text, ok
}

func annotation(word string, annotate bool) string {
	if !annotate || word == "" {
		return ""
	}
	return word + " "
}

func printMaybe(t *gtype, data []byte, depth int) (string, bool) {
	if len(data) == 0 {
		return "nothing", true
	}
	if t.members[0].size == 0 {
		data = data[:len(data)-1]
	}
	text, ok := printValue(t.members[0], data, false, depth+1)
	if strings.HasSuffix(text, "nothing") {
		text = "just " + text
	}
	return text, ok
}

func printMembers(t *gtype, data []byte, annotate bool, depth int) ([]string, bool) {
	parts, ok := splitTuple(t, data)
	texts := make([]string, len(parts))
	for i, size := 0, 0; ok && i < len(parts) && size <= maxText; i++ {
		texts[i], ok = printValue(t.members[i], parts[i], annotate, depth+1)
		size += len(texts[i])
	}
	return texts, ok
}

func printArray(t *gtype, data []byte, annotate bool, depth int) (string, bool) {
	element, opener, closer := t.members[0], "[", "]"
	if element.kind() == '{' {
		opener, closer = "{", "}"
	}
	if len(data) == 0 {
		return annotation("@"+t.code, annotate) + opener + closer, true
	}
	if t.code == "ay" && bytes.IndexByte(data, 0) == len(data)-1 {
		return quoteBytes(data[:len(data)-1]), true
	}
	parts, ok := splitArray(element, data)
	texts := make([]string, len(parts))
	for i, size := 0, 0; ok && i < len(parts) && size <= maxText; i++ {
		if element.kind() == '{' {
			var pair []string
			pair, ok = printMembers(element, parts[i], annotate && i == 0, depth+1)
			texts[i] = strings.Join(pair, ": ")
		} else {
			texts[i], ok = printValue(element, parts[i], annotate && i == 0, depth+1)
		}
		size += len(texts[i])
	}
	return opener + strings.Join(texts, ", ") + closer, ok
}

func printBasic(kind byte, data []byte) (string, bool) {
	switch kind {
	case 's', 'o', 'g':
		if len(data) == 0 || bytes.IndexByte(data, 0) != len(data)-1 || !utf8.Valid(data) {
			return "", false
		}
		return Quote(string(data[:len(data)-1])), true
	case 'b':
		return strconv.FormatBool(data[0] != 0), true
	case 'y':
		return fmt.Sprintf("0x%02x", data[0]), true
	case 'd':
		return printDouble(math.Float64frombits(readUint(data))), true
	case 'q', 'u', 't':
		return strconv.FormatUint(readUint(data), 10), true
	}
	unused := 64 - 8*len(data)
	return strconv.FormatInt(int64(readUint(data))<<unused>>unused, 10), true
}

func printDouble(value float64) string {
	text := strings.TrimPrefix(strings.ToLower(fmt.Sprintf("%.17g", value)), "+")
	if !strings.ContainsAny(text, ".en") {
		text += ".0"
	}
	return text
}

const (
	controls       = "\a\b\f\n\r\t\v"
	controlLetters = "abfnrtv"
)

// escaped matches the backslash, and control and format characters. It is a
// fixed list so that Go's and Python's Unicode versions need not agree.
var escaped = regexp.MustCompile(`[\\\x00-\x1f\x7f-\x9f\xad\x{600}-\x{605}\x{61c}\x{6dd}\x{70f}\x{180e}` +
	`\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2060}-\x{206f}\x{feff}\x{fff9}-\x{fffb}\x{e0000}-\x{e007f}]`)

// Quote spells a string as a value.
func Quote(s string) string {
	s = escaped.ReplaceAllStringFunc(s, func(char string) string {
		r, _ := utf8.DecodeRuneInString(char)
		switch i := strings.IndexRune(controls, r); {
		case r == '\\':
			return `\\`
		case i >= 0:
			return `\` + controlLetters[i:i+1]
		case r > 0xffff:
			return fmt.Sprintf(`\U%08x`, r)
		}
		return fmt.Sprintf(`\u%04x`, r)
	})
	if strings.Contains(s, "'") {
		return `"` + strings.ReplaceAll(s, `"`, `\"`) + `"`
	}
	return "'" + s + "'"
}

func quoteBytes(data []byte) string {
	var text []byte
	for _, b := range data {
		switch i := strings.IndexByte(controls, b); {
		case b == '\\' || b == '"':
			text = append(text, '\\', b)
		case i >= 0 && b != '\a':
			text = append(text, '\\', controlLetters[i])
		case b < ' ' || b > '~':
			text = fmt.Appendf(text, `\%03o`, b)
		default:
			text = append(text, b)
		}
	}
	if bytes.ContainsRune(text, '\'') {
		return `b"` + string(text) + `"`
	}
	return "b'" + string(text) + "'"
}

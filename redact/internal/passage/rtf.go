package passage

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	// rtfControl is a byte, a control word with its number, or a control symbol.
	rtfControl = regexp.MustCompile(`^\\(?:'([[:xdigit:]]{2})|([a-zA-Z]+)(-?\d+)? ?|(?s:.))`)
	// rtfFallback is one of the characters after \uN, which stand in for it in old programs.
	rtfFallback = regexp.MustCompile(`^[\r\n]*(?:\\'[[:xdigit:]]{2}|[^\\{}])`)

	rtfTexts = map[string]string{
		"par": "\n", "line": "\n", "cell": "\n", "tab": "\t", "lquote": "‘", "rquote": "’", "endash": "–", "emdash": "—",
		`\\`: `\`, `\{`: "{", `\}`: "}", `\~`: " ", `\_`: "-", "\\\n": "\n", "\\\r": "\n",
	}
)

// rtfReader reads RTF with brace in place of each brace. A group may be a run
// of a paragraph, or a thing apart such as the author, so a file is read both ways.
func rtfReader(brace string) Reader {
	return func(source string, visit func(*Passage)) {
		var p Passage
		fallbacks := 1
		for at := 0; at < len(source); {
			next := piece{start: at, end: at + 1, escaped: true, encode: encodeRTFGroup}
			switch source[at] {
			case '\r', '\n':
			case '{', '}':
				next.text = brace
			case '\\':
				var size int
				next.text, size = decodeRTF(source[at:], &fallbacks)
				next.end = at + size
			default:
				next.end = len(source)
				if i := strings.IndexAny(source[at:], "\\{}\r\n"); i >= 0 {
					next.end = at + i
				}
				next.text, next.escaped, next.encode = source[at:next.end], false, encodeRTF
			}
			p.add(next)
			at = next.end
		}
		visit(&p)
	}
}

func decodeRTF(s string, fallbacks *int) (text string, size int) {
	const longestControl = 48
	m := rtfControl.FindStringSubmatch(s[:min(len(s), longestControl)])
	if m == nil {
		return "", 1
	}
	n, _ := strconv.Atoi(m[3]) // A missing number is 0.
	size = len(m[0])
	switch {
	case m[1] != "":
		return number(0, 16)(m[1]), size
	case m[2] == "":
		return rtfTexts[m[0]], size
	case m[2] == "uc":
		*fallbacks = min(n, 4)
	case m[2] == "u":
		for range *fallbacks {
			size += len(rtfFallback.FindString(s[size:min(len(s), size+longestControl)]))
		}
		return string(rune(uint16(n))), size
	}
	return rtfTexts[m[2]], size
}

func encodeRTF(text string) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case c > unicode.MaxLatin1:
			for _, unit := range utf16.AppendRune(nil, c) {
				fmt.Fprintf(&out, `{\uc1\u%d?}`, int16(unit))
			}
		case c > unicode.MaxASCII || strings.ContainsRune(`\{}`, c):
			fmt.Fprintf(&out, `\'%02x`, c)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// encodeRTFGroup takes the place of an escape. Without the braces, a control word before it would run on into the text.
func encodeRTFGroup(text string) string { return "{" + encodeRTF(text) + "}" }

package passage

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// An escaping is one way in which plain text spells what it cannot hold. An
// escaped byte reads as the Latin-1 character of that number.
type escaping struct {
	// signs are texts of which one is in every file that uses it.
	signs []string
	// An escape starts with mark, and matches pattern.
	mark    byte
	pattern *regexp.Regexp
	decode  func(escape string) string
	// encode spells a character that is not ASCII, or is among special.
	encode  func(c rune) string
	special string
}

var escapings = []escaping{
	{ // quoted-printable, in mail and in older vCards
		signs: []string{"quoted-printable", "QUOTED-PRINTABLE", "Quoted-Printable"}, special: "=",
		mark: '=', pattern: regexp.MustCompile(`^=(?:[[:xdigit:]]{2}|\r?\n)`), decode: number(1, 16), encode: eachByte("=%02X"),
	},
	{ // the folded lines of calendars and contacts
		signs: []string{"BEGIN:V"},
		mark:  '\n', pattern: regexp.MustCompile(`^\n[ \t]`), decode: nothing,
	},
	{
		signs: []string{"BEGIN:V"},
		mark:  '\r', pattern: regexp.MustCompile(`^\r\n[ \t]`), decode: nothing,
	},
	{ // the wrapped strings of a PO catalogue
		signs: []string{"\nmsgstr"},
		mark:  '"', pattern: regexp.MustCompile(`^"\r?\n"`), decode: nothing,
	},
	{ // Java's properties, and JavaScript
		signs: []string{`\u`},
		mark:  '\\', pattern: regexp.MustCompile(`^(?:\\u[[:xdigit:]]{4})+|^\\[ :=#!]|^\\\r?\n[ \t]*`), decode: decodeUnits, encode: encodeUnits,
	},
	{ // a backslash before punctuation, as in a contact's "Lovelace\, Ada"
		signs: []string{`\ `, `\,`, `\;`, `\'`, `\:`, `\"`, "\\\n"},
		mark:  '\\', pattern: regexp.MustCompile(`^\\[ ,;':"]|^\\\r?\n[ \t]*`), decode: decodeUnits,
	},
	{ // C and Python
		signs: []string{`\x`},
		mark:  '\\', pattern: regexp.MustCompile(`^\\x[[:xdigit:]]{2}`), decode: number(2, 16), encode: eachByte(`\x%02x`),
	},
	{ // Qt's settings
		signs: []string{`\x`},
		mark:  '\\', pattern: regexp.MustCompile(`^\\x[[:xdigit:]]{2,4}`), decode: number(2, 16),
	},
	{ // GLib's and Git's strings
		signs: []string{`\3`},
		mark:  '\\', pattern: regexp.MustCompile(`^\\[0-3][0-7]{2}`), decode: number(1, 8), encode: eachByte(`\%03o`),
	},
	{ // pieces of HTML
		signs: []string{"&"},
		mark:  '&', pattern: regexp.MustCompile(`^&#?\w+;`), decode: html.UnescapeString,
	},
}

// Unescapers returns a Reader for each kind of escape that the plain text in source uses.
// Each reads all of source as one passage.
func Unescapers(source string) []Reader {
	if strings.HasPrefix(source, `{\rtf`) {
		return []Reader{rtfReader(""), rtfReader("\n")}
	}
	var readers []Reader
	for _, e := range escapings {
		if e.usedIn(source) {
			readers = append(readers, e.read)
		}
	}
	return readers
}

// longestEscape bounds what a pattern is matched against.
const longestEscape = 12

func (e escaping) escapeAt(s string) string {
	return e.pattern.FindString(s[:min(len(s), longestEscape)])
}

func (e escaping) usedIn(source string) bool {
	signed := false
	for _, sign := range e.signs {
		signed = signed || strings.Contains(source, sign)
	}
	for i := strings.IndexByte(source, e.mark); signed && i >= 0; i = strings.IndexByte(source, e.mark) {
		if e.escapeAt(source[i:]) != "" {
			return true
		}
		source = source[i+1:]
	}
	return false
}

func (e escaping) read(source string, visit func(*Passage)) {
	var p Passage
	p.addEscaped(source, 0, len(source), e.mark, func(s string) (string, int) {
		escape := e.escapeAt(s)
		if escape == "" {
			return s[:1], 1
		}
		// A run of \u escapes is taken one character at a time.
		if text := []rune(e.decode(escape)); len(text) > 1 && strings.HasPrefix(escape, `\u`) {
			escape = escape[:len(`\u0000`)]
		}
		return e.decode(escape), len(escape)
	}, e.escape)
	visit(&p)
}

func (e escaping) escape(text string) string {
	var out strings.Builder
	for _, c := range text {
		if e.encode != nil && (c > unicode.MaxASCII || strings.ContainsRune(e.special, c)) {
			out.WriteString(e.encode(c))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

func nothing(string) string { return "" }

// number decodes an escape whose digits start at from. One with no digits joins two lines.
func number(from, base int) func(string) string {
	return func(escape string) string {
		code, err := strconv.ParseUint(escape[from:], base, 16)
		if err != nil {
			return ""
		}
		return string(rune(code))
	}
}

// eachByte spells a Latin-1 character as one byte, and any other as its UTF-8.
func eachByte(format string) func(rune) string {
	return func(c rune) (spelled string) {
		if c <= unicode.MaxLatin1 {
			return fmt.Sprintf(format, c)
		}
		for _, b := range []byte(string(c)) {
			spelled += fmt.Sprintf(format, b)
		}
		return spelled
	}
}

func decodeUnits(escape string) string {
	if escape[1] != 'u' {
		return strings.Trim(escape[1:2], "\r\n")
	}
	var units []uint16
	for _, digits := range strings.Split(escape, `\u`)[1:] {
		unit, _ := strconv.ParseUint(digits, 16, 16) // The pattern admits only digits.
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}

func encodeUnits(c rune) (spelled string) {
	for _, unit := range utf16.AppendRune(nil, c) {
		spelled += fmt.Sprintf(`\u%04x`, unit)
	}
	return spelled
}

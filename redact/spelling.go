package redact

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"rea/redact/internal/nested"
)

var percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)

// spellings are the ways in which programs write a value down.
var spellings = []func(string) string{
	func(s string) string { return s },
	escapePath,
	escapeComponent,
	url.QueryEscape,
	func(s string) string { return percentEscape.ReplaceAllStringFunc(escapePath(s), strings.ToLower) },
	func(s string) string { return percentEscape.ReplaceAllStringFunc(escapeComponent(s), strings.ToLower) },
	func(s string) string { return strings.ReplaceAll(s, "/", `\/`) },
	escapeUnicode,
	norm.NFC.String,
	norm.NFD.String,
}

func escapePath(s string) string      { return strings.ReplaceAll(escapeComponent(s), "%2F", "/") }
func escapeComponent(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }

// escapeUnicode is how a value reads in JSON that is itself a string of another file.
func escapeUnicode(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// codePages are the encodings of text that does not name its own, and of the
// bytes that escapes such as =EB stand for. All of it is read as Latin-1, so a
// value is also looked for as each of these would then read.
var codePages = []encoding.Encoding{
	encoding.Nop, charmap.Windows1252, charmap.Windows1250, charmap.Windows1251, charmap.Windows1253, charmap.Windows1254,
	charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.ISO8859_2, charmap.KOI8R,
}

// misread returns s as it reads where its bytes in a code page are taken for Latin-1, or s if the page cannot hold it.
func misread(s string, page encoding.Encoding) string {
	stored, err := page.NewEncoder().Bytes([]byte(s))
	if err != nil {
		return s
	}
	return nested.Latin1(stored)
}

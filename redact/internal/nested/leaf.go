package nested

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"rea/internal/parse/textfile"
)

// leaf edits bytes that hold no other file.
func (w *walker) leaf(at Place, data []byte) []byte {
	text, encode := decode(data)
	// A blob can be valid UTF-8 by chance, with lengths for control characters.
	if encode == nil || at.Field != "" && hasControls(text) {
		w.binary(at, data)
		return data
	}
	original := string(text)
	edited := w.text(at, original)
	if edited == original {
		return data
	}
	out, err := encode([]byte(edited))
	if err != nil {
		w.editor.Unread(at, "its encoding cannot hold the respelled text, so it is unchanged")
		return data
	}
	return out
}

// text edits a text, and what it holds in encoded form.
func (w *walker) text(at Place, text string) string {
	edited := w.editor.Text(at, w.headers(at, text))
	return w.base64(at, edited, edited != text || w.editor.Redacts())
}

// Latin1 reads each byte as the character of that number.
func Latin1(data []byte) string {
	text, _ := charmap.ISO8859_1.NewDecoder().Bytes(data) // Every byte is valid.
	return string(text)
}

// undeclared are the encodings to try on text that does not name its own, each
// with how such text opens. Latin-1 stands for every 8-bit encoding, since it
// gives back the bytes that it was given.
var undeclared = []struct {
	opening  *regexp.Regexp
	encoding encoding.Encoding
}{
	{regexp.MustCompile(`^(?s:..)\x00\x00`), utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)},
	{regexp.MustCompile(`^\x00\x00`), utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM)},
	{regexp.MustCompile(`^([ -~]\x00){2}`), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{regexp.MustCompile(`^(\x00[ -~]){2}`), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{regexp.MustCompile(`^[^\x00-\x08]*$`), charmap.ISO8859_1},
}

// decode returns data as UTF-8 and the way back, which is nil if it is no text.
func decode(data []byte) (text []byte, encode func([]byte) ([]byte, error)) {
	const sample = 256
	if text, declared, ok := textfile.Decode(data); ok {
		return text, declared.Encode
	}
	for _, guess := range undeclared {
		if !guess.opening.Match(data[:min(len(data), sample)]) {
			continue
		}
		text, err := guess.encoding.NewDecoder().Bytes(data)
		if err != nil || hasControls(text) {
			continue
		}
		encode = guess.encoding.NewEncoder().Bytes
		if again, err := encode(text); err == nil && bytes.Equal(again, data) {
			return text, encode
		}
	}
	return nil, nil
}

func hasControls(text []byte) bool {
	return bytes.ContainsFunc(text, func(c rune) bool { return c < ' ' && !strings.ContainsRune("\t\n\r\f\x1b", c) })
}

// narrow turns Latin text in UTF-16 or UTF-32 into plain bytes.
var narrow = strings.NewReplacer("\x00\x00\x00\x00", "\n", "\x00", "")

// Readings returns the ways in which binary data may hold text: as it is, and
// in wide characters.
func Readings(data []byte) []string {
	text := string(data)
	if !strings.Contains(text, "\x00") {
		return []string{text}
	}
	return []string{text, narrow.Replace(text)}
}

// Package textfile turns the bytes of a text file into UTF-8, and back into
// the encoding that they came in.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding is how a file spelled its text. The zero value is plain UTF-8.
type Encoding struct {
	bom     string
	charset encoding.Encoding
}

// nulWindow is how far into a file a NUL makes it binary.
const nulWindow = 8 << 10

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	openings = []struct {
		prefix   string
		encoding Encoding
	}{
		{"\xef\xbb\xbf", Encoding{bom: "\xef\xbb\xbf"}},
		{"\xff\xfe", Encoding{"\xff\xfe", utf16LE}},
		{"\xfe\xff", Encoding{"\xfe\xff", utf16BE}},
		{"<\x00?\x00x\x00m\x00l\x00", Encoding{charset: utf16LE}},
		{"\x00<\x00?\x00x\x00m\x00l", Encoding{charset: utf16BE}},
	}

	declaration = regexp.MustCompile(`^<\?xml[^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([\w.-]+)["']`)

	declarable = map[string]encoding.Encoding{
		"iso-8859-1":   charmap.ISO8859_1,
		"latin1":       charmap.ISO8859_1,
		"windows-1250": charmap.Windows1250,
		"windows-1251": charmap.Windows1251,
		"windows-1252": charmap.Windows1252,
		"koi8-r":       charmap.KOI8R,
	}
)

// Decode returns data as UTF-8 without a byte order mark, or false if it is
// not text. The result may share memory with data.
func Decode(data []byte) ([]byte, Encoding, bool) {
	enc := detect(data)
	text := data[len(enc.bom):]
	if enc.charset != nil {
		var err error
		if text, err = enc.charset.NewDecoder().Bytes(text); err != nil || enc.lostBytes(text, data) {
			return nil, Encoding{}, false
		}
	}
	if bytes.IndexByte(text[:min(len(text), nulWindow)], 0) >= 0 || !utf8.Valid(text) {
		return nil, Encoding{}, false
	}
	return text, enc, true
}

func detect(data []byte) Encoding {
	for _, opening := range openings {
		if bytes.HasPrefix(data, []byte(opening.prefix)) {
			return opening.encoding
		}
	}
	if match := declaration.FindSubmatch(data[:min(len(data), nulWindow)]); match != nil {
		return Encoding{charset: declarable[strings.ToLower(string(match[1]))]}
	}
	return Encoding{}
}

// lostBytes tells a replacement character that the decoder made up for bad
// input from one that the file holds.
func (e Encoding) lostBytes(text, data []byte) bool {
	if !bytes.Contains(text, []byte("\uFFFD")) {
		return false
	}
	again, err := e.Encode(text)
	return err != nil || !bytes.Equal(again, data)
}

// Encode undoes Decode. It fails if the encoding lacks a character of text.
func (e Encoding) Encode(text []byte) ([]byte, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("the text is not UTF-8")
	}
	if e.charset != nil {
		var err error
		if text, err = e.charset.NewEncoder().Bytes(text); err != nil {
			return nil, fmt.Errorf("cannot write the text as %v: %w", e.charset, err)
		}
	}
	return slices.Concat([]byte(e.bom), text), nil
}

// Lines splits text at LF or CRLF. A last line needs no line end.
func Lines(text []byte) []string {
	lines := make([]string, 0, bytes.Count(text, []byte("\n"))+1)
	for line := range strings.Lines(string(text)) {
		if rest, ended := strings.CutSuffix(line, "\n"); ended {
			line = strings.TrimSuffix(rest, "\r")
		}
		lines = append(lines, line)
	}
	return lines
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Split cuts text at every line ending. Unlike [Lines] it takes a lone CR for one, and a last ending leaves an empty line.
func Split(text []byte) []string { return strings.Split(lineEndings.Replace(string(text)), "\n") }

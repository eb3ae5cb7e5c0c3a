package reading

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"rea/internal/content"
	"rea/internal/parse/sniff"
)

// sniff decides what the file is, and gives a text one spelling of its letters and its line ends.
func (s *Source) sniff() {
	s.Sniffed, s.err = sniff.ParseLike(s.Name, s.Data, s.Policy, s.Like.Parts[""])
	if s.Sniffed.Format == sniff.Binary && s.Habits&content.AsBytes == 0 && !bytes.HasPrefix(s.Data, []byte("%PDF-")) && !slices.ContainsFunc(s.Data, isControl) {
		s.File.Data = AsUTF8(s.Data)
		s.Sniffed, s.err = sniff.Parse(s.Name, s.File.Data, s.Policy)
	}
	if s.IsText() && s.Sniffed.Format != sniff.JSON {
		s.Sniffed.Text = plain(s.Sniffed.Text)
	}
}

func isControl(c byte) bool { return c < '\t' || '\r' < c && c < ' ' }

// IsText reports whether the file is text, other than XML.
func (s *Source) IsText() bool {
	return s.Sniffed.Format == sniff.Text || s.Sniffed.Format == sniff.Keyfile || s.Sniffed.Format == sniff.JSON
}

// AsUTF8 takes text that is not UTF-8 for Windows-1252, in which every byte is some character.
func AsUTF8(text []byte) []byte {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	return text
}

// plain composes accents, and ends lines with LF in a text that ends them all with CR.
func plain(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return norm.NFC.Bytes(text)
}

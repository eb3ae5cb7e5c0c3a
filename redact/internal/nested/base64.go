package nested

import (
	"bytes"
	"encoding/base64"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Lengths of base64, in characters.
const (
	// shortestBase64 holds a short name.
	shortestBase64 = 16
	// shortestWrapped is the least that a line holds where more follow it.
	shortestWrapped = 32
	// shortestBinary is the least that is taken for a file, and not for a digest or a long word.
	shortestBinary = 256
)

func isBase64(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '/' <= c && c <= '9' || c == '+' }

func base64End(text string, from int) int {
	for from < len(text) && isBase64(text[from]) {
		from++
	}
	return from
}

// A block is a stretch of base64, which may be wrapped into lines.
type block struct {
	start, end int
	// lineBreak is the line end and indentation between its lines, and width the length of the first.
	lineBreak string
	width     int
	padded    bool
	data      []byte
}

// blocks yields the base64 in text.
func blocks(text string) iter.Seq[block] {
	return func(yield func(block) bool) {
		for at := 0; at+shortestBase64 <= len(text); at++ {
			b := block{start: at, end: base64End(text, at)}
			if b.width = b.end - at; b.width >= shortestBase64 && b.read(text) && !yield(b) {
				return
			}
			at = b.end
		}
	}
}

// read takes in the lines that follow the first, and decodes them all.
func (b *block) read(text string) (valid bool) {
	for width := b.width; width >= shortestWrapped; {
		rest, broken := strings.CutPrefix(strings.TrimPrefix(text[b.end:], "\r"), "\n")
		next := len(text) - len(strings.TrimLeft(rest, " \t"))
		end := base64End(text, next)
		// A line such as "END:VCARD" only starts like base64.
		if !broken || end == next || end < len(text) && strings.IndexByte("\r\n=<\"'", text[end]) < 0 {
			break
		}
		b.lineBreak, b.end, width = text[b.end:next], end, end-next
	}
	digits := strings.Join(strings.Fields(text[b.start:b.end]), "")
	b.padded = len(digits)%4 == 0
	for b.end < len(text) && text[b.end] == '=' {
		b.end, b.padded = b.end+1, true
	}
	var err error
	b.data, err = base64.RawStdEncoding.DecodeString(digits)
	return err == nil
}

// spell writes data as the block was written.
func (b *block) spell(data []byte) string {
	digits := base64.StdEncoding.EncodeToString(data)
	if !b.padded {
		digits = strings.TrimRight(digits, "=")
	}
	if b.lineBreak == "" {
		return digits
	}
	return string(bytes.Join(slices.Collect(slices.Chunk([]byte(digits), b.width)), []byte(b.lineBreak)))
}

func (b *block) isText() bool { return utf8.Valid(b.data) && !hasControls(b.data) }

// base64 edits each file that text holds as base64: a mail's attachment, a
// picture in a page. It blanks the thumbnails among them if they are outdated.
func (w *walker) base64(at Place, text string, outdated bool) string {
	var out strings.Builder
	done := 0
	for b := range blocks(text) {
		if w.depth >= maxDepth || !b.isText() && b.end-b.start < shortestBinary && containerOf(b.data) == nil {
			continue
		}
		var edited []byte
		if outdated && isPicture(b.data) && namesThumbnail(text[max(b.start-thumbnailReach, 0):b.start]) {
			edited = blankLike(b.data)
		} else {
			w.depth++
			edited = w.part(at.into("base64"), b.data)
			w.depth--
		}
		if !bytes.Equal(edited, b.data) {
			out.WriteString(text[done:b.start] + b.spell(edited))
			done = b.end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Base64Texts returns the texts that the base64 in text stands for, each on a line.
func Base64Texts(text string) string {
	var out strings.Builder
	for b := range blocks(text) {
		if b.isText() {
			out.WriteString(string(b.data) + "\n")
		}
	}
	return out.String()
}

// AmidBase64 reports whether the text between before and after is only a stretch
// of some file's base64, which sooner or later spells any short word.
func AmidBase64(before, after string) bool {
	const reach = shortestBinary
	isPart := func(c rune) bool { return c < utf8.RuneSelf && isBase64(byte(c)) || c == '\r' || c == '\n' }
	before, after = before[max(len(before)-reach, 0):], after[:min(len(after), reach)]
	before, after = before[len(strings.TrimRightFunc(before, isPart)):], after[:len(after)-len(strings.TrimLeftFunc(after, isPart))]
	// A line of its own may be one of a list of keys.
	if (before == "" || !isBase64(before[len(before)-1])) && (after == "" || !isBase64(after[0])) {
		return false
	}
	around, capitals := before+after, 0
	for _, c := range around {
		if 'A' <= c && c <= 'Z' {
			capitals++
		}
	}
	// Two characters in five of base64 are capitals; a long path has far fewer.
	return len(around) >= reach/2 && capitals > len(around)/4
}

// Package passage reads the text of a file as a person would, with its
// escapes decoded and a paragraph's runs joined, and remembers where each
// character is stored. A caller can thus edit the text and keep every other
// byte of the file.
package passage

import (
	"encoding/json"
	"sort"
	"strings"
)

// A Reader calls visit for each passage in source.
type Reader func(source string, visit func(*Passage))

// ReaderFor returns the Reader for source, or nil where it is plain text.
func ReaderFor(source string) Reader {
	trimmed := strings.TrimSpace(source)
	switch {
	case len(trimmed) < len("{}"):
		return nil
	case trimmed[0] == '<' && (strings.HasPrefix(trimmed, "<?x") || strings.HasSuffix(trimmed, "/>") || endsWithClosingTag(trimmed)):
		return readXML
	case (trimmed[0] == '{' || trimmed[0] == '[') && json.Valid([]byte(trimmed)):
		return readJSON
	}
	return nil
}

func endsWithClosingTag(s string) bool {
	return strings.HasSuffix(s, ">") && strings.HasPrefix(s[strings.LastIndexByte(s, '<'):], "</")
}

// Role is what a passage is to its file.
type Role int

// The roles of a passage.
const (
	Text      Role = iota // an element's text, or a JSON string value
	Attribute             // an attribute's value
	Comment               // an XML comment or processing instruction
	Key                   // a JSON key, or an XML namespace
)

// A Passage is one piece of text. It is only valid during the call that
// receives it.
type Passage struct {
	Role Role
	// Name is the element, attribute or JSON key that holds the text.
	Name   string
	pieces []piece
}

// A piece is a stretch of a passage that is stored in one place.
type piece struct {
	text       string
	offset     int // in the passage
	start, end int // in the file
	escaped    bool
	encode     func(string) string
}

// A Splice replaces the file's bytes from Start to End.
type Splice struct {
	Start, End int
	Text       string
}

func (p *Passage) reset(role Role, name string) {
	p.Role, p.Name, p.pieces = role, name, p.pieces[:0]
}

func (p *Passage) add(next piece) {
	if next.text == "" {
		return
	}
	if n := len(p.pieces); n > 0 {
		next.offset = p.pieces[n-1].offset + len(p.pieces[n-1].text)
	}
	p.pieces = append(p.pieces, next)
}

// addEscaped adds source[start:end], in which each escape begins with mark.
// decode returns the text and length of the escape that its argument starts with.
func (p *Passage) addEscaped(source string, start, end int, mark byte, decode func(string) (string, int), encode func(string) string) {
	for start < end {
		next := piece{start: start, end: end, encode: encode}
		switch i := strings.IndexByte(source[start:end], mark); {
		case i == 0:
			var size int
			next.text, size = decode(source[start:end])
			next.end, next.escaped = start+size, true
		case i > 0:
			next.end = start + i
			fallthrough
		default:
			next.text = source[start:next.end]
		}
		p.add(next)
		start = next.end
	}
}

// String returns the passage as it reads.
func (p *Passage) String() string {
	if len(p.pieces) == 1 {
		return p.pieces[0].text
	}
	var joined strings.Builder
	for _, each := range p.pieces {
		joined.WriteString(each.text)
	}
	return joined.String()
}

// Replace returns the splices that make the passage read text from start to
// end. The text goes where the old text began, and takes that run's format.
func (p *Passage) Replace(start, end int, text string) []Splice {
	first := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].offset > start }) - 1
	var splices []Splice
	for _, each := range p.pieces[first:] {
		if each.offset >= end {
			break
		}
		splice := Splice{each.start, each.end, each.encode(text)}
		if !each.escaped {
			splice.Start = each.start + max(start-each.offset, 0)
			splice.End = each.start + min(end-each.offset, len(each.text))
		}
		splices = append(splices, splice)
		text = ""
	}
	return splices
}

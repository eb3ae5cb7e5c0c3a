package xmltree

import (
	"encoding/xml"
	"strconv"
	"strings"
	"unicode/utf8"
)

func (p *parser) at(prefix string) bool {
	return len(p.src)-p.pos >= len(prefix) && p.src[p.pos:p.pos+len(prefix)] == prefix
}

func (p *parser) accept(prefix string) bool {
	if !p.at(prefix) {
		return false
	}
	p.pos += len(prefix)
	return true
}

func (p *parser) skipSpace() bool {
	start := p.pos
	for p.pos < len(p.src) && isSpace(p.src[p.pos]) {
		p.pos++
	}
	return p.pos > start
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// until returns the input up to end, and moves past end.
func (p *parser) until(end string) (string, error) {
	length := strings.Index(p.src[p.pos:], end)
	if length < 0 {
		return "", p.fail("expected " + end)
	}
	p.pos += length + len(end)
	return p.src[p.pos-length-len(end) : p.pos-len(end)], nil
}

func (p *parser) quoted() (string, error) {
	if !p.accept(`"`) && !p.accept(`'`) {
		return "", p.fail("expected a quoted value")
	}
	return p.until(p.src[p.pos-1 : p.pos])
}

var inName = func() (table [256]bool) {
	for c := range table {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		table[c] = letter || c >= utf8.RuneSelf || strings.ContainsRune("0123456789_:.-", rune(c))
	}
	return table
}()

func (p *parser) name() (string, error) {
	rest := p.src[p.pos:]
	var length int
	var bits byte
	for ; length < len(rest) && inName[rest[length]]; length++ {
		bits |= rest[length]
	}
	name := rest[:length]
	// Digits, the dot and the hyphen sort before every byte that may open a name.
	if name == "" || name[0] <= '9' || bits >= utf8.RuneSelf && !p.validWideName(name) {
		return "", p.fail("expected a name")
	}
	p.pos += length
	return name, nil
}

// validWideName borrows encoding/xml's tables of name characters. Like
// expat's, they are those of XML 1.0's fourth edition.
func (p *parser) validWideName(name string) bool {
	valid, known := p.names[name]
	if !known {
		_, err := xml.NewDecoder(strings.NewReader("<?" + name + "?>")).RawToken()
		valid = err == nil
		if p.names != nil {
			p.names[name] = valid
		}
	}
	return valid
}

func isChar(r rune) bool {
	if r < ' ' {
		return r == '\t' || r == '\n' || r == '\r'
	}
	return utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

func allChars(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !isChar(r) })
}

// place is where character data stands, which decides how it is read.
type place int

const (
	inText place = iota
	inAttribute
	inCDATA
)

// plain reports whether s means itself in every place.
func plain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c >= utf8.RuneSelf || c == '&' || c == '<' || c == ']' {
			return false
		}
	}
	return true
}

var attributeSpaces = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// decode checks character data, normalises its white space and resolves its references.
func (p *parser) decode(raw string, where place) (string, error) {
	if plain(raw) {
		return raw, nil
	}
	if !allChars(raw) || where == inText && strings.Contains(raw, "]]>") ||
		where == inAttribute && strings.Contains(raw, "<") {
		return "", p.fail("a character that XML forbids here")
	}
	if where == inAttribute {
		raw = attributeSpaces.Replace(raw)
	} else {
		raw = strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n")
	}
	if where == inCDATA || !strings.Contains(raw, "&") {
		return raw, nil
	}
	return p.resolve(raw)
}

func (p *parser) resolve(raw string) (string, error) {
	text := make([]byte, 0, len(raw))
	for {
		before, after, found := strings.Cut(raw, "&")
		if text = append(text, before...); !found {
			return string(text), nil
		}
		name, rest, closed := strings.Cut(after, ";")
		r := referent(name)
		if !closed || !isChar(r) {
			return "", p.fail("unknown entity or character reference")
		}
		text, raw = utf8.AppendRune(text, r), rest
	}
}

var predefined = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// referent returns the character that &name; stands for, or NUL.
func referent(name string) rune {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return predefined[name]
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	if err != nil {
		return 0
	}
	return rune(code)
}

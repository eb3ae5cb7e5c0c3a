package dconf

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// value is a parsed value in its serialised form.
type value struct {
	t    *gtype
	data []byte
}

// parser reads GVariant text. It infers the type of an array from its first
// element alone, which is enough for all that dconf prints.
type parser struct {
	rest   string
	failed bool
}

var word = regexp.MustCompile(`^[\w.+-]+`)

// parseVariant serialises the value that text spells, followed by its type.
func parseVariant(text string) ([]byte, bool) {
	p := parser{rest: text}
	v := p.value(nil, 0)
	if p.failed || strings.TrimSpace(p.rest) != "" {
		return nil, false
	}
	return boxed(v).data, true
}

// fail ends the input, so that every loop stops, and returns a harmless value.
func (p *parser) fail() value {
	p.rest, p.failed = "", true
	return value{parseType("b"), []byte{0}}
}

func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail()
	}
}

// value reads a value of type want, or of the type that it tells if want is nil.
func (p *parser) value(want *gtype, depth int) value {
	t := p.annotation()
	if t == nil {
		t = want
	}
	if depth > maxDepth {
		return p.fail()
	}
	v := p.bare(t, depth)
	if p.failed || v.t == nil || t != nil && v.t.code != t.code || want != nil && v.t.code != want.code {
		return p.fail()
	}
	return v
}

func (p *parser) annotation() *gtype {
	if p.accept("@") {
		t := leadingType(p.rest, 0)
		if t == nil {
			return p.fail().t
		}
		p.rest = p.rest[len(t.code):]
		return t
	}
	for kind, keyword := range keywords {
		if p.accept(keyword + " ") {
			return parseType(string(rune(kind)))
		}
	}
	return nil
}

func (p *parser) bare(t *gtype, depth int) value {
	switch {
	case t != nil && t.kind() == 'm':
		if p.accept("nothing") {
			return value{t: t}
		}
		p.accept("just ")
		return just(p.value(t.members[0], depth+1))
	case p.accept("<"):
		v := p.value(nil, depth+1)
		p.expect(">")
		return boxed(v)
	case p.accept("["):
		return p.array(t, "]", func(element *gtype) value { return p.value(element, depth+1) })
	case p.accept("("):
		return p.tuple(t, depth)
	case p.accept("{"):
		return p.braces(t, depth)
	}
	return p.basic(t)
}

// member returns the type of a container's i-th member, if it is known.
func (t *gtype) member(i int) *gtype {
	if t == nil || i >= len(t.members) {
		return nil
	}
	return t.members[i]
}

func (p *parser) array(t *gtype, closer string, next func(*gtype) value, elements ...value) value {
	element := t.member(0)
	for !p.failed && !p.accept(closer) {
		if len(elements) > 0 {
			p.expect(",")
			element = elements[0].t
		}
		elements = append(elements, next(element))
	}
	if len(elements) > 0 {
		element = elements[0].t
	}
	if p.failed || element == nil {
		return p.fail()
	}
	return arrayOf(element, elements)
}

func (p *parser) tuple(t *gtype, depth int) value {
	var members []value
	for !p.failed && !p.accept(")") {
		members = append(members, p.value(t.member(len(members)), depth+1))
		if !p.accept(",") {
			p.expect(")")
			break
		}
	}
	return tupleOf("(", members, ")")
}

// braces reads a dictionary, {k: v, ...}, or one entry, {k, v}.
func (p *parser) braces(t *gtype, depth int) value {
	entry := t
	if t != nil && t.kind() == 'a' {
		entry = t.members[0]
	}
	rest := func(entry *gtype, key value) value {
		pair := tupleOf("{", []value{key, p.value(entry.member(1), depth+2)}, "}")
		if pair.t == nil {
			return p.fail()
		}
		return pair
	}
	next := func(entry *gtype) value {
		key := p.value(entry.member(0), depth+2)
		p.expect(":")
		return rest(entry, key)
	}
	if entry != t {
		return p.array(t, "}", next)
	}
	key := p.value(entry.member(0), depth+1)
	if p.accept(":") {
		return p.array(nil, "}", next, rest(nil, key))
	}
	p.expect(",")
	defer p.expect("}")
	return rest(entry, key)
}

func (p *parser) basic(t *gtype) value {
	if strings.HasPrefix(p.rest, `b'`) || strings.HasPrefix(p.rest, `b"`) {
		p.accept("b")
		return value{parseType("ay"), p.quoted()}
	}
	if strings.HasPrefix(p.rest, `'`) || strings.HasPrefix(p.rest, `"`) {
		if t == nil || t.code != "o" && t.code != "g" {
			t = parseType("s")
		}
		data := p.quoted()
		if _, ok := printBasic('s', data); !ok {
			return p.fail()
		}
		return value{t, data}
	}
	literal := word.FindString(p.rest)
	p.rest = p.rest[len(literal):]
	switch {
	case literal == "true":
		return value{parseType("b"), []byte{1}}
	case literal == "false":
		return value{parseType("b"), []byte{0}}
	case t == nil && !strings.HasPrefix(literal, "0x") && strings.ContainsAny(literal, ".en"):
		t = parseType("d")
	case t == nil:
		t = parseType("i")
	}
	return p.number(t, literal)
}

func (p *parser) number(t *gtype, literal string) value {
	var bits uint64
	var err error
	switch t.kind() {
	case 'd':
		var number float64
		number, err = strconv.ParseFloat(literal, 64)
		bits = math.Float64bits(number)
	case 'y', 'q', 'u', 't':
		bits, err = strconv.ParseUint(literal, 0, 8*t.size)
	case 'n', 'i', 'h', 'x':
		var number int64
		number, err = strconv.ParseInt(literal, 0, 8*t.size)
		bits = uint64(number)
	default:
		return p.fail()
	}
	if err != nil {
		return p.fail()
	}
	return value{t, le.AppendUint64(nil, bits)[:t.size]}
}

// quoted reads a string, and ends it with a NUL. Its escapes are Go's, but
// for either quote being one.
func (p *parser) quoted() []byte {
	quote, rest := p.rest[0], p.rest[1:]
	var data []byte
	for rest != "" && rest[0] != quote {
		if strings.HasPrefix(rest, `\'`) || strings.HasPrefix(rest, `\"`) {
			data, rest = append(data, rest[1]), rest[2:]
			continue
		}
		r, wide, tail, err := strconv.UnquoteChar(rest, quote)
		if rest = tail; err != nil {
			return p.fail().data
		}
		if wide {
			data = utf8.AppendRune(data, r)
		} else {
			data = append(data, byte(r))
		}
	}
	p.rest = rest
	p.expect(string(rune(quote)))
	return append(data, 0)
}

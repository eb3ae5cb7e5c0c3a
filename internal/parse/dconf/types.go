package dconf

import "strings"

// maxDepth bounds the nesting of a value, as GLib does.
const maxDepth = 128

// gtype is a GVariant type, with what its serialised form needs.
type gtype struct {
	code    string   // such as "a{sv}"
	members []*gtype // of a tuple or a dictionary entry; the element of an array or a maybe
	align   int
	size    int // 0 unless every value has the same
}

var (
	fixedSizes = map[byte]int{'b': 1, 'y': 1, 'n': 2, 'q': 2, 'i': 4, 'u': 4, 'h': 4, 'x': 8, 't': 8, 'd': 8}

	// keywords mark the types that a bare literal would not be read as.
	keywords = map[byte]string{
		'y': "byte", 'n': "int16", 'q': "uint16", 'u': "uint32", 'h': "handle",
		'x': "int64", 't': "uint64", 'o': "objectpath", 'g': "signature",
	}
)

func (t *gtype) kind() byte { return t.code[0] }

func (t *gtype) basic() bool { return len(t.code) == 1 && t.code != "v" }

func alignUp(offset, align int) int { return (offset + align - 1) / align * align }

// parseType returns the type that code spells, or nil.
func parseType(code string) *gtype {
	if t := leadingType(code, 0); t != nil && t.code == code && len(code) <= 255 {
		return t
	}
	return nil
}

func leadingType(code string, depth int) *gtype {
	if code == "" || depth > maxDepth {
		return nil
	}
	switch kind := code[0]; {
	case fixedSizes[kind] > 0:
		return &gtype{code: code[:1], align: fixedSizes[kind], size: fixedSizes[kind]}
	case kind == 's' || kind == 'o' || kind == 'g':
		return &gtype{code: code[:1], align: 1}
	case kind == 'v':
		return &gtype{code: "v", align: 8}
	case kind == 'a' || kind == 'm':
		if element := leadingType(code[1:], depth+1); element != nil {
			return &gtype{code: code[:1+len(element.code)], members: []*gtype{element}, align: element.align}
		}
	case kind == '(':
		return tupleType(code, ")", depth)
	case kind == '{':
		if t := tupleType(code, "}", depth); t != nil && len(t.members) == 2 && t.members[0].basic() {
			return t
		}
	}
	return nil
}

func tupleType(code, closer string, depth int) *gtype {
	t, length, fixed := &gtype{align: 1}, 1, true
	for !strings.HasPrefix(code[length:], closer) {
		member := leadingType(code[length:], depth+1)
		if member == nil {
			return nil
		}
		t.members = append(t.members, member)
		t.align = max(t.align, member.align)
		t.size = alignUp(t.size, member.align) + member.size
		length, fixed = length+len(member.code), fixed && member.size > 0
	}
	t.code, t.size = code[:length+1], max(1, alignUp(t.size, t.align))
	if !fixed {
		t.size = 0
	}
	return t
}

// offsetWidth is the size of each framing offset in a container of that many bytes.
func offsetWidth(size int) int {
	switch {
	case size <= 0xff:
		return 1
	case size <= 0xffff:
		return 2
	}
	return 4
}

func readUint(data []byte) uint64 {
	var wide [8]byte
	copy(wide[:], data)
	return le.Uint64(wide[:])
}

// splitArray returns the bytes of each element.
func splitArray(element *gtype, data []byte) (parts [][]byte, ok bool) {
	if element.size > 0 || len(data) == 0 {
		for ; len(data) > 0 && len(data) >= element.size; data = data[element.size:] {
			parts = append(parts, data[:element.size])
		}
		return parts, len(data) == 0
	}
	width := offsetWidth(len(data))
	body, ok := span(data, 0, int(readUint(data[len(data)-width:])))
	if !ok || len(body) == len(data) || (len(data)-len(body))%width != 0 {
		return nil, false
	}
	for at, end := len(body), 0; at < len(data); at += width {
		start := alignUp(end, element.align)
		end = int(readUint(data[at : at+width]))
		part, ok := span(body, start, end)
		if !ok {
			return nil, false
		}
		parts = append(parts, part)
	}
	return parts, true
}

// splitTuple returns the bytes of each member. The ends of those that vary
// in size are stored backwards from the end of the tuple, the last one excepted.
func splitTuple(t *gtype, data []byte) (parts [][]byte, ok bool) {
	width, end := offsetWidth(len(data)), 0
	for i, member := range t.members {
		start := alignUp(end, member.align)
		switch {
		case member.size > 0:
			end = start + member.size
		case i == len(t.members)-1:
			end = len(data)
		case len(data) < width:
			return nil, false
		default:
			end, data = int(readUint(data[len(data)-width:])), data[:len(data)-width]
		}
		part, ok := span(data, start, end)
		if !ok {
			return nil, false
		}
		parts = append(parts, part)
	}
	return parts, true
}

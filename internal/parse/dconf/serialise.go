package dconf

import (
	"slices"
	"strings"
)

// These build a container from its members. Its type is nil if GVariant has no such type.

func boxed(v value) value {
	return value{parseType("v"), slices.Concat(v.data, []byte{0}, []byte(v.t.code))}
}

func just(v value) value {
	if v.t.size == 0 {
		v.data = append(v.data, 0)
	}
	return value{parseType("m" + v.t.code), v.data}
}

func arrayOf(element *gtype, elements []value) value {
	var data []byte
	var ends []int
	for _, v := range elements {
		if data = append(padded(data, element.align), v.data...); element.size == 0 {
			ends = append(ends, len(data))
		}
	}
	return value{parseType("a" + element.code), framed(data, ends)}
}

func tupleOf(opener string, members []value, closer string) value {
	var code strings.Builder
	var data []byte
	var ends []int
	for i, v := range members {
		code.WriteString(v.t.code)
		if data = append(padded(data, v.t.align), v.data...); v.t.size == 0 && i < len(members)-1 {
			ends = append(ends, len(data))
		}
	}
	t := parseType(opener + code.String() + closer)
	if t != nil && t.size > 0 {
		return value{t, append(data, make([]byte, t.size-len(data))...)}
	}
	slices.Reverse(ends)
	return value{t, framed(data, ends)}
}

func padded(data []byte, align int) []byte {
	return append(data, make([]byte, alignUp(len(data), align)-len(data))...)
}

// framed appends offsets in the smallest width that can address the result.
func framed(data []byte, offsets []int) []byte {
	width := 1
	for offsetWidth(len(data)+width*len(offsets)) > width {
		width *= 2
	}
	for _, offset := range offsets {
		data = append(data, le.AppendUint32(nil, uint32(offset))[:width]...)
	}
	return data
}

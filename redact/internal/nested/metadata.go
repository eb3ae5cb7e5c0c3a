package nested

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// metadata edits a picture's block of Exif, IPTC or XMP.
func (w *walker) metadata(at Place, block []byte) []byte {
	for _, label := range []string{"Exif\x00\x00", "http://ns.adobe.com/xap/1.0/\x00", "Photoshop 3.0\x00"} {
		if rest, labelled := bytes.CutPrefix(block, []byte(label)); labelled {
			return slices.Concat([]byte(label), w.metadata(at, rest))
		}
	}
	switch {
	case isTIFF(block):
		return w.tags(at, block)
	case bytes.HasPrefix(block, []byte("8BIM")):
		return w.resources(at, block)
	case len(block) > 0 && block[0] == iptcMark:
		return w.iptc(at, block)
	}
	return w.terminated(at, block)
}

// terminated edits a text that zeros may follow.
func (w *walker) terminated(at Place, value []byte) []byte {
	end := len(bytes.TrimRight(value, "\x00"))
	if end > 1 && value[1] == 0 && end%2 == 1 && end < len(value) { // UTF-16, whose last letter ends in a zero
		end++
	}
	return slices.Concat(w.leaf(at, value[:end]), value[end:])
}

// resources edits the IPTC among Photoshop's resources. Each is "8BIM", an id,
// a name, a length and its bytes; the name and the bytes are padded to an even length.
func (w *walker) resources(at Place, block []byte) (out []byte) {
	const nameAt, iptcID = 6, 0x0404
	for len(block) > nameAt && bytes.HasPrefix(block, []byte("8BIM")) {
		start := nameAt + (int(block[nameAt])+2)&^1 + 4
		if start > len(block) || int(binary.BigEndian.Uint32(block[start-4:])) > len(block)-start {
			break
		}
		body := block[start : start+int(binary.BigEndian.Uint32(block[start-4:]))]
		next := min(start+(len(body)+1)&^1, len(block))
		edited := body
		if binary.BigEndian.Uint16(block[4:]) == iptcID {
			edited = w.iptc(at, body)
		} else {
			w.editor.Binary(at, body)
		}
		if bytes.Equal(edited, body) {
			out = append(out, block[:next]...)
		} else {
			out = binary.BigEndian.AppendUint32(append(out, block[:start-4]...), uint32(len(edited)))
			out = slices.Concat(out, edited, make([]byte, len(edited)%2))
		}
		block = block[next:]
	}
	w.editor.Binary(at, block)
	return append(out, block...)
}

const iptcMark = 0x1c

// iptc edits a list of fields, each a mark, two bytes that name it, a length and its text.
func (w *walker) iptc(at Place, block []byte) (out []byte) {
	const header, byline = 5, "\x02\x50"
	for len(block) >= header && block[0] == iptcMark {
		end := header + int(binary.BigEndian.Uint16(block[3:]))
		if end > min(len(block), math.MaxInt16) {
			break
		}
		name := fmt.Sprintf("IPTC %d:%d", block[1], block[2])
		if string(block[1:3]) == byline {
			name = "Author"
		}
		edited := w.leaf(at.field(name), block[header:end])
		out = append(binary.BigEndian.AppendUint16(append(out, block[:3]...), uint16(len(edited))), edited...)
		block = block[end:]
	}
	w.editor.Binary(at, block)
	return append(out, block...)
}

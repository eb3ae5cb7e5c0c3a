package nested

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

var errCutShort = errors.New("it is cut short")

func isPNG(data []byte) bool { return bytes.HasPrefix(data, []byte(pngMagic)) }

// png edits the text and the Exif of a PNG file. Its pixels keep their bytes.
func (w *walker) png(at Place, data []byte) ([]byte, error) {
	const frame = 12 // a chunk's length, kind and checksum
	w.editor.Unseen(at, "a picture")
	out, rest := []byte(pngMagic), data[len(pngMagic):]
	for kind := ""; kind != "IEND"; {
		if len(rest) < frame || int(binary.BigEndian.Uint32(rest)) > len(rest)-frame {
			return nil, errCutShort
		}
		size := int(binary.BigEndian.Uint32(rest))
		kind = string(rest[4:8])
		// A checksum covers the kind and the body together.
		if edited := w.pngChunk(at, rest[4:8+size]); bytes.Equal(edited, rest[4:8+size]) {
			out = append(out, rest[:frame+size]...)
		} else {
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(edited)-4)), edited...)
			out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(edited))
		}
		rest = rest[frame+size:]
	}
	w.binary(at, rest)
	return append(out, rest...), nil
}

// pngChunk edits a chunk's kind and body.
func (w *walker) pngChunk(at Place, chunk []byte) []byte {
	kind, body := string(chunk[:4]), chunk[4:]
	switch kind {
	case "IDAT", "fdAT", "iCCP":
	case "eXIf":
		return slices.Concat(chunk[:4], w.metadata(at, body))
	case "tEXt", "zTXt", "iTXt":
		keyword, text, err := w.pngText(kind, body)
		if err != nil {
			w.binary(at, body)
			break
		}
		edited := w.pngValue(at.field(keyword), text)
		if bytes.Equal(edited, text) {
			break
		}
		if kind == "iTXt" || utf8.Valid(edited) && utf8.RuneCount(edited) < len(edited) {
			return slices.Concat([]byte("iTXt"+keyword+"\x00\x00\x00\x00\x00"), edited)
		}
		return slices.Concat([]byte("tEXt"+keyword+"\x00"), edited)
	default:
		w.binary(at, body)
	}
	return chunk
}

func (w *walker) pngText(kind string, body []byte) (keyword string, text []byte, err error) {
	name, text, _ := bytes.Cut(body, []byte{0})
	packed := kind == "zTXt"
	switch {
	case kind != "tEXt" && len(text) < 2:
		return "", nil, errCutShort
	case kind == "zTXt":
		text = text[1:]
	case kind == "iTXt": // two flags, a language and a translated keyword come first
		fields := bytes.SplitN(text[2:], []byte{0}, 3)
		packed, text = text[0] == 1, fields[len(fields)-1]
	}
	if packed {
		text, _, err = w.inflate(text)
	}
	return string(name), text, err
}

// pngValue edits a text. A "raw profile" is a block of Exif, IPTC or XMP, written as its name, its length and hex.
func (w *walker) pngValue(at Place, text []byte) []byte {
	const lineWidth = 72
	fields := bytes.Fields(text)
	if !strings.HasPrefix(at.Field, "Raw profile type") || len(fields) < 3 {
		return w.leaf(at, text)
	}
	block, err := hex.AppendDecode(nil, bytes.Join(fields[2:], nil))
	if err != nil {
		return w.leaf(at, text)
	}
	edited := w.metadata(at, block)
	if bytes.Equal(edited, block) {
		return text
	}
	lines := slices.Collect(slices.Chunk(hex.AppendEncode(nil, edited), lineWidth))
	return fmt.Appendf(nil, "\n%s\n%8d\n%s\n", fields[0], len(edited), bytes.Join(lines, []byte("\n")))
}

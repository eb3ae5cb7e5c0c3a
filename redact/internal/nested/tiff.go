package nested

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// A TIFF file, and a picture's Exif, is a chain of directories. An entry has a
// tag, a type, a count, and its value or the value's offset.
const (
	tiffHeader, tiffEntry, tiffInline = 8, 12, 4

	tiffASCII = 2

	tagArtist, tagXMP, tagUserComment                 = 0x013b, 0x02bc, 0x9286
	tagExif, tagGPS                                   = 0x8769, 0x8825
	firstWindowsTag, tagWindowsAuthor, lastWindowsTag = 0x9c9b, 0x9c9d, 0x9c9f
)

func isTIFF(data []byte) bool {
	return len(data) >= tiffHeader && (bytes.HasPrefix(data, []byte("II*\x00")) || bytes.HasPrefix(data, []byte("MM\x00*")))
}

func (w *walker) tiff(at Place, data []byte) ([]byte, error) {
	w.editor.Unseen(at, "a picture")
	return w.tags(at, data), nil
}

// tags edits the tags that hold text. A new value goes to the end and the old
// one is zeroed, so that every other offset stays right.
func (w *walker) tags(at Place, data []byte) []byte {
	t := tiffFile{data: bytes.Clone(data), order: binary.LittleEndian}
	if data[0] == 'M' {
		t.order = binary.BigEndian
	}
	seen, entriesLeft := map[int]bool{0: true}, len(data)/tiffEntry
	for queue := []int{t.u32(4)}; len(queue) > 0; queue = queue[1:] {
		directory := queue[0]
		if seen[directory] || directory+2 > len(data) {
			continue
		}
		seen[directory] = true
		end := directory + 2 + tiffEntry*t.u16(directory)
		if entriesLeft -= t.u16(directory); end+4 > len(data) || entriesLeft < 0 {
			continue
		}
		for entry := directory + 2; entry < end; entry += tiffEntry {
			if tag := t.u16(entry); tag == tagExif || tag == tagGPS {
				queue = append(queue, t.u32(entry+8))
			} else {
				w.tag(at, &t, entry)
			}
		}
		queue = append(queue, t.u32(end))
	}
	w.editor.Binary(at, t.data) // A camera maker's own notes are among the rest.
	return t.data
}

type tiffFile struct {
	data  []byte
	order binary.ByteOrder
}

func (t *tiffFile) u16(at int) int { return int(t.order.Uint16(t.data[at:])) }
func (t *tiffFile) u32(at int) int { return int(t.order.Uint32(t.data[at:])) }

func (w *walker) tag(at Place, t *tiffFile, entry int) {
	tag, size, start := t.u16(entry), t.u32(entry+4), entry+8
	if size > tiffInline {
		start = t.u32(entry + 8)
	}
	isText := t.u16(entry+2) == tiffASCII || tag == tagXMP || tag == tagUserComment || firstWindowsTag <= tag && tag <= lastWindowsTag
	if w.budget -= size; !isText || start+size > len(t.data) || w.budget < 0 {
		w.budget += size
		return
	}
	name, value, label := fmt.Sprintf("Exif %#04x", tag), t.data[start:start+size], 0
	switch tag {
	case tagArtist, tagWindowsAuthor:
		name = "Author"
	case tagUserComment: // Its first eight bytes name its encoding.
		label = min(8, size)
	}
	edited := slices.Concat(value[:label], w.terminated(at.field(name), value[label:]))
	if bytes.Equal(edited, value) {
		return
	}
	clear(value)
	t.order.PutUint32(t.data[entry+4:], uint32(len(edited)))
	if len(edited) <= tiffInline {
		copy(t.data[entry+8:entry+tiffEntry], append(edited, make([]byte, tiffInline)...))
		return
	}
	t.data = append(t.data, make([]byte, len(t.data)%2)...)
	t.order.PutUint32(t.data[entry+8:], uint32(len(t.data)))
	t.data = append(t.data, edited...)
}

package nested

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

// The JPEG markers that matter here.
const (
	jpegScan     = 0xda
	jpegMetadata = 0xe1 // Exif or XMP
	jpegIPTC     = 0xed
	jpegComment  = 0xfe
)

func isJPEG(data []byte) bool { return bytes.HasPrefix(data, []byte("\xff\xd8\xff")) }

// jpeg edits the comment and the metadata of a JPEG file. Its pixels keep their bytes.
func (w *walker) jpeg(at Place, data []byte) ([]byte, error) {
	w.editor.Unseen(at, "a picture")
	out, rest := bytes.Clone(data[:2]), data[2:]
	for len(rest) >= 4 && rest[0] == 0xff && rest[1] != jpegScan {
		marker, end := rest[1], 2+int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return nil, errCutShort
		}
		body := rest[4:end]
		switch marker {
		case jpegComment:
			body = w.terminated(at.field("comment"), body)
		case jpegMetadata, jpegIPTC:
			body = w.metadata(at, body)
		default:
			w.editor.Binary(at, body)
		}
		if len(body)+2 > math.MaxUint16 {
			return nil, errors.New("its metadata has no room for the respelled text")
		}
		out = append(binary.BigEndian.AppendUint16(append(out, rest[:2]...), uint16(len(body)+2)), body...)
		rest = rest[end:]
	}
	w.editor.Binary(at, rest)
	return append(out, rest...), nil
}

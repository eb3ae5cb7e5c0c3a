package drawing

import (
	"bytes"
	"image/png"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/pixels"
)

// Repaint does an edit that gives a picture other pixels, if that is what some changes are. The
// entry of the zip that holds the picture becomes a PNG of the new value.
func Repaint(f *content.File, ops []content.Op) (data []byte, done bool, err error) {
	if len(ops) != 1 || ops[0].Verb != content.Set || ops[0].At.Last().Type != content.Picture {
		return nil, false, nil
	}
	picture := content.PictureOf(ops[0].Text)
	var painted bytes.Buffer
	if picture == nil || png.Encode(&painted, picture) != nil {
		return nil, true, content.ErrUnsupported
	}
	data, err = reading.Substitute(f.Data, func(entry string) bool { return f.Parts[entry] == nil }, func(old []byte) []byte {
		if _, ok := pixels.Count(old); ok && valueOf(old) == ops[0].At.Last().Text {
			return painted.Bytes()
		}
		return old
	})
	return data, true, err
}

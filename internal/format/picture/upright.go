package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"

	"rea/internal/parse/pixels"
)

// decode returns a picture as a viewer shows it. Cameras, and some viewers, turn a JPEG by a tag alone.
func decode(data []byte) (image.Image, error) {
	picture, err := pixels.Decode(data)
	if tag := orientation(data); err == nil && tag > 1 && tag <= 8 {
		return turned{picture, tag}, nil
	}
	return picture, err
}

// orientation returns that tag of a JPEG's Exif, or 0.
func orientation(data []byte) int {
	const (
		reach                 = 1 << 16
		entrySize, orientated = 12, 0x0112
	)
	_, exif, _ := bytes.Cut(data[:min(len(data), reach)], []byte("Exif\x00\x00"))
	if !bytes.HasPrefix(data, []byte("\xff\xd8")) || len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.LittleEndian
	if exif[0] == 'M' {
		order = binary.BigEndian
	}
	directory := exif[min(int(order.Uint32(exif[4:])), len(exif)-2):]
	entries := directory[2:min(len(directory), 2+entrySize*int(order.Uint16(directory)))]
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		if order.Uint16(entries) == orientated {
			return int(order.Uint16(entries[8:]))
		}
	}
	return 0
}

// turned is a picture under an orientation: 2 to 4 mirror it, and 5 to 8 also exchange its sides.
type turned struct {
	image.Image
	orientation int
}

func (turned) Opaque() bool { return true }

func (t turned) Bounds() image.Rectangle {
	size := t.Image.Bounds().Size()
	if t.orientation >= 5 {
		return image.Rect(0, 0, size.Y, size.X)
	}
	return image.Rectangle{Max: size}
}

func (t turned) At(x, y int) color.Color {
	if t.orientation >= 5 {
		x, y = y, x
	}
	size, o := t.Image.Bounds().Size(), t.orientation
	if o == 2 || o == 3 || o == 7 || o == 8 {
		x = size.X - 1 - x
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		y = size.Y - 1 - y
	}
	return t.Image.At(x, y)
}

// Package pixels decodes a PNG, JPEG, GIF, BMP, TIFF or WebP picture within a limit.
package pixels

import (
	"bytes"
	"image"
	_ "image/gif" // Each of these registers its decoder.
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp" // So does each of these.
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"rea/internal/parse/limit"
)

// Most bounds the pixels of a picture, each of which takes up to 8 bytes once it is decoded.
const Most = 64 << 20

// Count returns how many pixels data says that it has, or false if it does not open as a picture.
func Count(data []byte) (int, bool) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	return config.Width * config.Height, err == nil
}

// Decode returns a picture. Its error is one of package limit's.
func Decode(data []byte) (image.Image, error) {
	if count, _ := Count(data); count > Most {
		return nil, limit.CannotGrade("the picture has more than %d pixels", Most)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, limit.Damaged("the picture is cut short or corrupt")
	}
	return picture, nil
}

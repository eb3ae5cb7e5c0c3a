package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"rea/internal/content"
)

// apply sets the pixels to those that a value spells, or removes them, which leaves a white picture of the same size.
func apply(f *content.File, ops []content.Op) ([]byte, error) {
	op := ops[0].AsSet(2)
	if len(ops) > 1 || op.Verb != content.Set || op.At.Last().Name != "pixels" {
		return nil, content.ErrUnsupported
	}
	picture, ok := spelled(op.Text)
	if op.Text == "" {
		if picture, ok = spelled(op.At.Last().Text); ok {
			draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
		}
	}
	if !ok {
		return nil, content.ErrUnsupported
	}
	return encode(picture, kindOf(f.Data))
}

// spelled returns a picture that has a value: each square of its grid is one colour.
func spelled(value string) (*image.RGBA, bool) {
	var width, height int
	var digits string
	_, errSize := fmt.Sscanf(strings.ReplaceAll(value, ":", " "), "pixels %dx%d %s", &width, &height, &digits)
	grid, errGrid := base64.StdEncoding.DecodeString(digits)
	side := int(math.Sqrt(float64(len(grid) / 3)))
	if errSize != nil || errGrid != nil || side == 0 {
		return nil, false
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			square := grid[3*(y*side/height*side+x*side/width):]
			picture.SetRGBA(x, y, color.RGBA{square[0], square[1], square[2], 255})
		}
	}
	return picture, true
}

// respell passes the pixels through another encoder, which also drops the metadata.
func respell(f *content.File) ([]byte, error) {
	picture, err := decode(f.Data)
	if err != nil || f.Root.Child("frames") != nil {
		return nil, content.ErrUnsupported
	}
	return encode(picture, kindOf(f.Data))
}

func encode(picture image.Image, kind string) ([]byte, error) {
	var out bytes.Buffer
	err := content.ErrUnsupported
	switch kind {
	case "png":
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	case "jpeg":
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: 90})
	case "gif":
		err = gif.Encode(&out, picture, nil)
	case "bmp":
		err = bmp.Encode(&out, picture)
	case "tiff":
		err = tiff.Encode(&out, picture, nil)
	}
	return out.Bytes(), err
}

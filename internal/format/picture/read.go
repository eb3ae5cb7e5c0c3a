// Package picture reads a PNG, JPEG, GIF, BMP, TIFF or WebP file as its size and its pixels.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"strconv"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/pixels"
	"rea/internal/parse/sniff"
)

// Format is a picture.
var Format = reading.Format{
	Name:   "picture",
	Nature: content.Written,
	Unless: content.AsBytes,
	Detect: func(s *reading.Source) bool { return s.Sniffed.Format == sniff.Binary && kindOf(s.Data) != "" },
	Read:   read,
	Editor: content.Editor{Apply: apply, Respell: respell},
}

func kindOf(data []byte) string {
	_, kind, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return ""
	}
	return kind
}

func read(s *reading.Source, root *content.Node) {
	picture, err := decode(s.Data)
	if s.Fail(err); err != nil {
		return
	}
	kind := kindOf(s.Data)
	reading.AddFact(root, "kind", kind, 0)
	root.Add(&content.Node{Name: "pixels", Text: Value(picture, kind != "jpeg" && kind != "webp"), Type: content.Picture})
	// The pixels are taken over white, and so would not show that a white background was cut away.
	if opaque, knows := picture.(interface{ Opaque() bool }); !knows || !opaque.Opaque() {
		root.Add(&content.Node{Name: "opacity", Text: Value(alphaOf{picture}, false), Type: content.Picture})
	}
	// Encoders choose a palette or grey by themselves, so this counts only where a prompt asks for it.
	if _, indexed := picture.ColorModel().(color.Palette); indexed {
		root.AddIn(content.Names, "mode", "indexed")
	}
	if kind == "gif" {
		s.Fail(addFrames(root, s.Data, picture.Bounds().Dx()*picture.Bounds().Dy()))
	}
}

// Value spells a picture on as fine a grid as another encoder would agree with. A lossy one
// smears colour over 16 pixels, so only an exact picture gets smaller squares than that.
func Value(picture image.Image, exact bool) string {
	const coarsest, finest = 4, 64
	side := min(picture.Bounds().Dx(), picture.Bounds().Dy())
	squares := max(side/32, min(side/16, 8))
	if exact {
		squares = side / 6
	}
	return content.PictureValue(picture, max(1, min(max(squares, coarsest), finest, side)))
}

// alphaOf shows how opaque each pixel of a picture is, as grey.
type alphaOf struct{ image.Image }

func (alphaOf) ColorModel() color.Model { return color.Gray16Model }

func (a alphaOf) At(x, y int) color.Color {
	_, _, _, alpha := a.Image.At(x, y).RGBA()
	return color.Gray16{uint16(alpha)}
}

// addFrames counts the frames of an animation. Only the first is compared, since encoders store the others as differences.
func addFrames(root *content.Node, data []byte, area int) error {
	const frameControl = "\x21\xf9\x04"
	if frames := bytes.Count(data, []byte(frameControl)); frames < 2 {
		return nil
	} else if frames*area > 8*pixels.Most {
		return limit.CannotGrade("the animation has more than %d pixels", 8*pixels.Most)
	}
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return limit.Damaged("the animation is cut short or corrupt")
	}
	if len(animation.Image) > 1 {
		reading.AddFact(root, "frames", strconv.Itoa(len(animation.Image)), 0)
	}
	return nil
}

// Levels spells 64 levels as a picture of 8 by 8 pixels, which gives them a picture's tolerance.
func Levels(levels []byte) string {
	const side = 8
	return content.PictureValue(&image.Gray{Pix: levels, Stride: side, Rect: image.Rect(0, 0, side, side)}, side)
}

package video

import (
	"image"
	"image/color"
	"image/draw"
)

// arrow is the pointer, which the X server leaves out of its pictures.
var arrow = []string{
	"o",
	"oo",
	"o#o",
	"o##o",
	"o###o",
	"o####o",
	"o#####o",
	"o######o",
	"o#######o",
	"o########o",
	"o#########o",
	"o######ooooo",
	"o###o##o",
	"o##o o##o",
	"o#o  o##o",
	"oo    o##o",
	"      o##o",
	"       oo",
}

func paint(frame *image.RGBA, picture image.Image, source Source) {
	draw.Draw(frame, frame.Rect, picture, picture.Bounds().Min, draw.Src)
	pointing, ok := source.(interface{ Pointer() (image.Point, error) })
	if !ok {
		return
	}
	at, err := pointing.Pointer()
	if err != nil {
		return
	}
	for y, row := range arrow {
		for x, dot := range row {
			switch dot {
			case 'o':
				frame.Set(at.X+x, at.Y+y, color.White)
			case '#':
				frame.Set(at.X+x, at.Y+y, color.Black)
			}
		}
	}
}

package content

import (
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
)

// IsPicture reports whether a text is spelled as a [PictureValue].
func IsPicture(text string) bool { return strings.HasPrefix(text, "pixels:") }

// PictureValue makes a picture small: "pixels:640x480:" and, in base64, the mean red, green
// and blue of each square of a grid with so many squares a side. What is transparent counts as white.
func PictureValue(picture image.Image, side int) string {
	bounds := picture.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	sums, counts := make([]int, 3*side*side), make([]int, side*side)
	line := image.NewRGBA(image.Rect(0, 0, width, 1))
	for y := range height {
		draw.Draw(line, line.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range width {
			square, pixel := y*side/height*side+x*side/width, line.Pix[4*x:]
			counts[square]++
			for channel := range 3 {
				sums[3*square+channel] += int(pixel[channel]) + 255 - int(pixel[3])
			}
		}
	}
	means := make([]byte, len(sums))
	for i, sum := range sums {
		means[i] = byte(sum / max(1, counts[i/3]))
	}
	return fmt.Sprintf("pixels:%dx%d:%s", width, height, base64.StdEncoding.EncodeToString(means))
}

func pictureDistance(a, b string) float64 {
	sizeA, a, _ := strings.Cut(strings.TrimPrefix(a, "pixels:"), ":")
	sizeB, b, _ := strings.Cut(strings.TrimPrefix(b, "pixels:"), ":")
	gridA, errA := base64.StdEncoding.DecodeString(a)
	gridB, errB := base64.StdEncoding.DecodeString(b)
	if errA != nil || errB != nil || sizeA != sizeB || len(gridA) != len(gridB) {
		return math.Inf(1)
	}
	return levelsDistance(gridA, gridB)
}

// PictureOf returns a picture that has a value, or nil if the text is none or its picture would be huge.
func PictureOf(value string) image.Image {
	const mostPixels = 16 << 20
	var width, height int
	var spelled string
	_, err := fmt.Sscanf(value, "pixels:%dx%d:%s", &width, &height, &spelled)
	grid, errGrid := base64.StdEncoding.DecodeString(spelled)
	side := int(math.Sqrt(float64(len(grid) / 3)))
	if err != nil || errGrid != nil || side == 0 || min(width, height) < 1 || float64(width)*float64(height) > mostPixels {
		return nil
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			square := grid[3*(y*side/height*side+x*side/width):]
			picture.SetRGBA(x, y, color.RGBA{square[0], square[1], square[2], 255})
		}
	}
	return picture
}

// OtherPicture returns the value of a picture of the same size that nobody would take for the first.
func OtherPicture(value string) string {
	cut := strings.LastIndexByte(value, ':') + 1
	grid, _ := base64.StdEncoding.DecodeString(value[cut:]) // What is no picture stays none.
	for i := range grid {
		grid[i] ^= 0x80
	}
	return value[:cut] + base64.StdEncoding.EncodeToString(grid)
}

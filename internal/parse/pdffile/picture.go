package pdffile

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// maxPixels is the size of the largest picture that is decoded: an A3 page scanned at 600 dpi.
const maxPixels = 70_000_000

// A Picture is a raster image on a page.
type Picture struct {
	// Stored is the picture as the file holds it.
	Stored []byte

	file   *File
	stream types.StreamDict
}

func (f *File) picture(object types.Object) Picture {
	stream, _ := f.resolve(object).(types.StreamDict)
	return Picture{Stored: stream.Raw, file: f, stream: stream}
}

// Decode returns the picture's pixels, or nil for a kind that the package does not decode, such as JPEG 2000.
func (p Picture) Decode() (decoded image.Image, err error) {
	defer contain(&err)
	if p.file == nil {
		return nil, nil
	}
	f, entries := p.file, p.stream.Dict
	samples := p.Stored
	if !p.stream.HasSoleFilterNamed("DCTDecode") {
		samples = f.content(p.stream)
	}
	if config, err := jpeg.DecodeConfig(bytes.NewReader(samples)); err == nil && config.Width*config.Height <= maxPixels {
		decoded, _ = jpeg.Decode(bytes.NewReader(samples)) // A broken picture is compared as it is stored.
		return decoded, nil
	}
	r := &raster{
		samples: samples, width: int(f.number(entries["Width"])), height: int(f.number(entries["Height"])),
		bits: max(int(f.number(entries["BitsPerComponent"])), 1), channels: f.channels(entries["ColorSpace"]),
	}
	if space := f.array(entries["ColorSpace"]); len(space) == 4 && f.name(space[0]) == "Indexed" {
		r.palette = &raster{samples: f.bytesOf(space[3]), width: int(f.number(space[2])) + 1, height: 1, bits: 8, channels: f.channels(space[1])}
	}
	if decode := f.numbers(entries["Decode"]); len(decode) >= 2 {
		r.inverted = decode[0] > decode[1]
	}
	if !r.whole() || r.palette != nil && !r.palette.whole() {
		return nil, nil
	}
	return r, nil
}

func (f *File) bytesOf(object types.Object) (data []byte) {
	switch literal := f.resolve(object).(type) {
	case types.StringLiteral:
		data, _ = types.Unescape(string(literal))
	case types.HexLiteral:
		data, _ = literal.Bytes()
	default:
		data = f.content(object)
	}
	return data
}

// channels counts the samples of a pixel in a colour space.
func (f *File) channels(space types.Object) int {
	name := f.name(space)
	if parts := f.array(space); len(parts) >= 2 {
		if name = f.name(parts[0]); name == "ICCBased" {
			return int(f.number(f.dict(parts[1])["N"]))
		}
	}
	switch name {
	case "DeviceRGB", "CalRGB", "Lab":
		return 3
	case "DeviceCMYK":
		return 4
	}
	return 1
}

// A raster is a picture's samples, packed row by row.
type raster struct {
	samples                       []byte
	width, height, bits, channels int
	inverted                      bool
	palette                       *raster
}

func (r *raster) stride() int { return (r.width*r.channels*r.bits + 7) / 8 }

func (r *raster) whole() bool {
	return min(r.width, r.height, r.channels) > 0 && max(r.width, r.height) <= maxPixels && r.width*r.height <= maxPixels &&
		r.channels <= 4 && 16%r.bits == 0 && len(r.samples) >= r.stride()*r.height
}

func (r *raster) ColorModel() color.Model { return color.RGBAModel }
func (r *raster) Bounds() image.Rectangle { return image.Rect(0, 0, r.width, r.height) }

func (r *raster) At(x, y int) color.Color {
	var level [4]uint8
	kept := min(r.bits, 8)
	for channel := range r.channels {
		bit := (x*r.channels + channel) * r.bits
		sample := int(r.samples[y*r.stride()+bit/8]) >> (8 - kept - bit%8) & (1<<kept - 1)
		if r.palette != nil {
			return r.palette.At(min(sample, r.palette.width-1), 0)
		}
		if level[channel] = uint8(sample * 255 / (1<<kept - 1)); r.inverted {
			level[channel] = ^level[channel]
		}
	}
	switch r.channels {
	case 3:
		return color.RGBA{level[0], level[1], level[2], 255}
	case 4:
		return color.CMYK{level[0], level[1], level[2], level[3]}
	}
	return color.Gray{level[0]}
}

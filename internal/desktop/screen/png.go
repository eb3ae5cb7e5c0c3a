package screen

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"sync"

	"github.com/klauspost/compress/zlib"
)

var deflaters = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // Only a wrong level fails.
	return w
}}

// encodePNG is several times as fast as image/png, which tries five filters on every row.
// A screen is mostly rows like the one above, so the "up" filter alone does about as well.
func encodePNG(picture *image.RGBA) []byte {
	const bitDepth, trueColour, filterUp = 8, 2, 2
	bounds := picture.Bounds()
	width := bounds.Dx()

	var data bytes.Buffer
	deflater := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&data)
	above, line, blank := make([]byte, 4*width), make([]byte, 1+3*width+1), make([]byte, 1+3*width)
	line[0], blank[0] = filterUp, filterUp
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		row := picture.Pix[picture.PixOffset(bounds.Min.X, y):][:4*width]
		filtered := blank
		if !bytes.Equal(row, above) {
			subtract(line[1:], row, above)
			filtered = line[:len(blank)]
		}
		_, _ = deflater.Write(filtered) // A buffer takes everything.
		above = row
	}
	_ = deflater.Close()

	header := binary.BigEndian.AppendUint32(nil, uint32(width))
	header = binary.BigEndian.AppendUint32(header, uint32(bounds.Dy()))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, bitDepth, trueColour, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil)
}

// subtract writes the RGB differences of two RGBA rows. It works a pixel at a time, so out needs a spare byte.
func subtract(out, row, above []byte) {
	const high = 0x80808080
	for ; len(row) >= 4 && len(above) >= 4 && len(out) >= 4; out, row, above = out[3:], row[4:], above[4:] {
		a, b := binary.LittleEndian.Uint32(row), binary.LittleEndian.Uint32(above)
		// Setting each byte's high bit first keeps a borrow from crossing into the next byte.
		binary.LittleEndian.PutUint32(out, ((a|high)-(b&^high))^((a^^b)&high))
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// toRGBA converts the X server's pixels, two at a time.
func toRGBA(out, bgrx []byte) {
	const green, blue, opaque = 0x0000ff000000ff00, 0x000000ff000000ff, 0xff000000ff000000
	for ; len(bgrx) >= 8 && len(out) >= 8; out, bgrx = out[8:], bgrx[8:] {
		p := binary.LittleEndian.Uint64(bgrx)
		binary.LittleEndian.PutUint64(out, p&green|p&blue<<16|p>>16&blue|opaque)
	}
	if len(bgrx) >= 4 {
		copy(out, []byte{bgrx[2], bgrx[1], bgrx[0], 0xff})
	}
}

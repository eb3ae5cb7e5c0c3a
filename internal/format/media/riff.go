package media

import (
	"cmp"
	"fmt"
	"math"
)

var infoNames = map[string]string{"INAM": "title", "IART": "artist", "IPRD": "album", "IGNR": "genre", "ICRD": "year", "ICMT": "comment"}

// readRIFF reads WAV and AVI.
func readRIFF(r *recording, data block) {
	r.kind = map[bool]string{true: "wav", false: "avi"}[data.has(8, "WAVE")]
	var format block
	var visit func(chunks block, depth int)
	visit = func(chunks block, depth int) {
		for len(chunks) >= 8 {
			name, body := string(chunks[:4]), chunks.part(8, chunks.little(4, 4))
			switch last := len(r.streams) - 1; {
			case name == "LIST" && !body.has(0, "movi") && depth < 4:
				visit(body.from(4), depth+1)
			case infoNames[name] != "":
				r.tags = append(r.tags, [2]string{infoNames[name], string(body)})
			case name == "fmt ":
				format, r.streams = body, append(r.streams, waveStream(body))
			case name == "data":
				r.seconds, r.loudness = ratio(len(body), format.little(8, 4)), loudness(format, body)
			case name == "avih":
				r.seconds = ratio(body.little(0, 4), 1e6) * float64(body.little(16, 4))
			case name == "strh":
				r.streams = append(r.streams, stream{kind: cmp.Or(map[string]string{"vids": "video", "auds": "audio"}[string(body.part(0, 4))], "subtitles")})
			case name == "strf" && last >= 0 && r.streams[last].kind == "audio":
				r.streams[last] = waveStream(body)
			case name == "strf" && last >= 0:
				r.streams[last].codec, r.streams[last].width, r.streams[last].height = string(body.part(16, 4)), body.little(4, 4), body.little(8, 4)
			}
			chunks = chunks.from(8 + len(body) + len(body)%2)
		}
	}
	visit(data.from(12), 0)
}

// The codes of the encodings of WAV that are not compressed.
const wholeSamples, floatSamples = 1, 3

func waveCode(format block) int {
	const extensible = 0xfffe
	if code := format.little(0, 2); code != extensible {
		return code
	}
	return format.little(24, 2)
}

func waveStream(format block) stream {
	code := waveCode(format)
	codec := cmp.Or(map[int]string{wholeSamples: "pcm", floatSamples: "pcm", 0x55: "mp3"}[code], fmt.Sprintf("%#x", code))
	return stream{kind: "audio", codec: codec, channels: format.little(2, 2), rate: format.little(4, 4)}
}

// loudness gives the root mean square of each 64th of some samples, at four levels to the decibel.
func loudness(format, samples block) []byte {
	const stretches, levelsPerDecibel = 64, 4
	code, width := waveCode(format), format.little(14, 2)/8
	if code != wholeSamples && (code != floatSamples || width != 4) || width < 1 || width > 4 || len(samples)/width < stretches {
		return nil
	}
	levels, count := make([]byte, stretches), len(samples)/width/stretches
	for stretch := range levels {
		sum := 0.0
		for i := stretch * count; i < (stretch+1)*count; i++ {
			bits := uint32(samples.little(i*width, width)) << (32 - 8*width)
			sample := float64(int32(bits)) / (1 << 31)
			if code == floatSamples {
				sample = float64(math.Float32frombits(bits))
			} else if width == 1 { // These alone have no sign.
				sample = float64(bits)/(1<<31) - 1
			}
			sum += sample * sample
		}
		if level := 255 + levelsPerDecibel*10*math.Log10(sum/float64(count)); level > 0 {
			levels[stretch] = byte(min(level, 255))
		}
	}
	return levels
}

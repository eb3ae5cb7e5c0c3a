package media

import (
	"bytes"
	"math"
)

func readFLAC(r *recording, data block) {
	// The first block packs the rate in 20 bits, the channels in 3, the depth in 5 and the samples in 36.
	packed := uint64(data.big(18, 8))
	rate := int(packed >> 44)
	r.kind, r.seconds = "flac", ratio(int(packed&(1<<36-1)), rate)
	r.streams = []stream{{kind: "audio", codec: "flac", channels: int(packed>>41&7) + 1, rate: rate}}
}

func readOgg(r *recording, data block) {
	const header, firstOfStream = 27, 2
	r.kind = "ogg"
	// The length is that of the first stream of sound, whose pages count its samples.
	timed, perSecond, skipped := -1, 0, 0
	for data.has(0, "OggS") {
		segments := data.big(header-1, 1)
		size := 0
		for _, each := range data.part(header, segments) {
			size += int(each)
		}
		body, serial := data.part(header+segments, size), data.little(14, 4)
		if data.big(5, 1)&firstOfStream != 0 {
			s, rate, skip := oggStream(body)
			if s.kind != "" {
				r.streams = append(r.streams, s)
			}
			if timed < 0 && rate > 0 {
				timed, perSecond, skipped = serial, rate, skip
			}
		}
		if serial == timed {
			r.seconds = max(r.seconds, ratio(data.little(6, 8)-skipped, perSecond))
		}
		data = data.from(header + segments + size)
	}
}

func oggStream(first block) (s stream, perSecond, skipped int) {
	switch {
	case first.has(0, "\x01vorbis"):
		s = stream{kind: "audio", codec: "vorbis", channels: first.big(11, 1), rate: first.little(12, 4)}
	case first.has(0, "OpusHead"):
		s, skipped = stream{kind: "audio", codec: "opus", channels: first.big(9, 1), rate: 48_000}, first.little(10, 2)
	case first.has(0, "\x7fFLAC"):
		var inner recording
		readFLAC(&inner, first.from(9))
		s = inner.streams[0]
	case first.has(0, "\x80theora"):
		s = stream{kind: "video", codec: "theora", width: first.big(14, 3), height: first.big(17, 3)}
	}
	return s, s.rate, skipped
}

// The bit rates of MPEG's third layer in kbit/s, in version 1 and in the later ones.
var (
	firstBitRates = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	laterBitRates = [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}
)

// readMP3 adds up the frames, since nothing else states the length.
func readMP3(r *recording, data block) {
	if r.kind = "mp3"; data.has(0, "ID3") {
		size := 0
		for _, each := range data.part(6, 4) {
			size = size<<7 | int(each)
		}
		data = data.from(10 + size)
	}
	for at := bytes.IndexByte(data, 0xff); at >= 0; at = bytes.IndexByte(data, 0xff) {
		header := data.big(at, 4)
		version, bitRate := header>>19&3, header>>12&15
		rate := [4]int{44_100, 48_000, 32_000}[header>>10&3] / [4]int{4, math.MaxInt, 2, 1}[version]
		samples, bits := 576, laterBitRates[bitRate]
		if version == 3 {
			samples, bits = 1152, firstBitRates[bitRate]
		}
		if header>>21 != 0x7ff || header>>17&3 != 1 || rate == 0 || bits == 0 {
			data = data.from(at + 1)
			continue
		}
		if r.seconds += ratio(samples, rate); r.streams == nil {
			r.streams = []stream{{kind: "audio", codec: "mp3", channels: [4]int{2, 2, 2, 1}[header>>6&3], rate: rate}}
		}
		data = data.from(at + samples*bits*125/rate + header>>9&1)
	}
}

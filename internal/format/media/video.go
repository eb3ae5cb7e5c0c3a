package media

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// mostDepth bounds the nesting of a container's boxes.
const mostDepth = 8

// readMP4 reads MP4, M4A and QuickTime.
func readMP4(r *recording, data block) {
	r.kind = "mp4"
	var track stream
	var visit func(boxes block, depth int)
	visit = func(boxes block, depth int) {
		for len(boxes) >= 8 && depth < mostDepth {
			name, start, end := string(boxes[4:8]), 8, cmp.Or(boxes.big(0, 4), len(boxes))
			if end == 1 {
				start, end = 16, boxes.big(8, 8)
			}
			body := boxes.part(start, end-start)
			// In version 1 of a box, each time takes four bytes more.
			longer := 4 * min(body.big(0, 1), 1)
			switch name {
			case "moov", "mdia", "minf", "stbl":
				visit(body, depth+1)
			case "trak":
				track = stream{}
				if visit(body, depth+1); track.kind != "" {
					r.streams = append(r.streams, track)
				}
			case "mvhd":
				r.seconds = ratio(body.big(16+2*longer, 4+longer), body.big(12+2*longer, 4))
			case "tkhd":
				cos, sin := int32(body.big(40+3*longer, 4)), int32(body.big(44+3*longer, 4))
				track.rotation = (int(math.Round(math.Atan2(float64(sin), float64(cos))*180/math.Pi)) + 360) % 360
			case "hdlr":
				track.kind = cmp.Or(track.kind, map[string]string{"vide": "video", "soun": "audio", "sbtl": "subtitles"}[string(body.part(8, 4))])
			case "stsd":
				track.describe(body.from(8))
			}
			boxes = boxes.from(start + len(body))
		}
	}
	visit(data, 0)
}

func (s *stream) describe(entry block) {
	switch s.codec = string(entry.part(4, 4)); s.kind {
	case "video":
		s.width, s.height = entry.big(32, 2), entry.big(34, 2)
	case "audio":
		s.channels, s.rate = entry.big(24, 2), entry.big(32, 2)
		// For AAC that count is always 2. The true one is in the decoder's settings, whose length is spelled in one byte or in four.
		_, settings, _ := bytes.Cut(entry, []byte("esds"))
		if _, long, ok := bytes.Cut(settings, []byte("\x05\x80\x80\x80")); ok {
			s.channels = block(long).big(2, 1) >> 3 & 15
		} else if _, short, ok := bytes.Cut(settings, []byte("\x05\x02")); ok {
			s.channels = block(short).big(1, 1) >> 3 & 15
		}
	}
}

// The ids of Matroska's elements.
const (
	mkvDocType, mkvTimeScale, mkvDuration, mkvTitle = 0x4282, 0x2ad7b1, 0x4489, 0x7ba9
	mkvTrack, mkvTrackType, mkvCodec                = 0xae, 0x83, 0x86
	mkvWidth, mkvHeight, mkvChannels, mkvRate       = 0xb0, 0xba, 0x9f, 0xb5
	mkvTagName, mkvTagText                          = 0x45a3, 0x4487
)

// mkvParents are the header, the segment, its information, its tracks, their video and audio, and its tags.
var mkvParents = []int{0x1a45dfa3, 0x18538067, 0x1549a966, 0x1654ae6b, mkvTrack, 0xe0, 0xe1, 0x1254c367, 0x7373, 0x67c8}

// readMatroska reads Matroska and WebM. It steps into each parent, so that the elements come as one list.
func readMatroska(r *recording, data block) {
	track, scale, ticks, tagName := &stream{}, 1_000_000, 0.0, ""
	for len(data) > 0 {
		idLength := bits.LeadingZeros8(data[0]) + 1
		sizeLength := bits.LeadingZeros8(uint8(data.big(idLength, 1))) + 1
		id, size := data.big(0, idLength), data.big(idLength, sizeLength)&(1<<(7*min(sizeLength, 8))-1)
		body := data.part(idLength+sizeLength, size)
		if data = data.from(idLength + sizeLength); !slices.Contains(mkvParents, id) {
			data = data.from(size)
		}
		switch id {
		case mkvDocType:
			r.kind = string(body)
		case mkvTimeScale:
			scale = body.big(0, len(body))
		case mkvDuration:
			ticks = body.float()
		case mkvTitle:
			r.tags = append(r.tags, [2]string{"title", string(body)})
		case mkvTagName:
			tagName = strings.ToLower(string(body))
		case mkvTagText:
			if slices.Contains([]string{"artist", "album", "genre", "comment"}, tagName) {
				r.tags = append(r.tags, [2]string{tagName, string(body)})
			}
		case mkvTrack:
			r.streams = append(r.streams, stream{kind: "subtitles"})
			track = &r.streams[len(r.streams)-1]
		default:
			track.set(id, body)
		}
	}
	r.seconds = ticks * float64(scale) / 1e9
}

func (s *stream) set(id int, body block) {
	switch whole := body.big(0, len(body)); id {
	case mkvTrackType:
		s.kind = cmp.Or(map[int]string{1: "video", 2: "audio"}[whole], s.kind)
	case mkvCodec:
		s.codec = string(body.from(len("V_")))
	case mkvWidth:
		s.width = whole
	case mkvHeight:
		s.height = whole
	case mkvChannels:
		s.channels = whole
	case mkvRate:
		s.rate = int(body.float())
	}
}

func (b block) float() float64 {
	if len(b) == 4 {
		return float64(math.Float32frombits(uint32(b.big(0, 4))))
	}
	return math.Float64frombits(uint64(b.big(0, 8)))
}

// Package media reads sound and video as their kind, length, streams and tags. It decodes
// no compressed stream, so it cannot tell two recordings apart that agree in all of those.
package media

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/dhowden/tag"

	"rea/internal/content"
	"rea/internal/format/picture"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/sniff"
)

// Format is a recording.
var Format = reading.Format{
	Name:   "recording",
	Nature: content.Written | content.Outlined,
	Unless: content.AsBytes,
	Detect: func(s *reading.Source) bool { return s.Sniffed.Format == sniff.Binary && readerFor(s) != nil },
	Read:   read,
	Editor: content.Editor{Apply: apply},
}

// A recording is what a container says of itself.
type recording struct {
	kind    string
	seconds float64
	streams []stream
	tags    [][2]string
	// loudness has a level for each stretch of sound that is not compressed.
	loudness []byte
}

type stream struct {
	kind, codec                             string
	width, height, rotation, channels, rate int
}

func readerFor(s *reading.Source) func(*recording, block) {
	switch data := block(s.Data); {
	case data.has(0, "RIFF") && (data.has(8, "WAVE") || data.has(8, "AVI ")):
		return readRIFF
	case data.has(4, "ftyp") && !s.HasExtension(".heic", ".heif", ".avif"):
		return readMP4
	case data.has(0, "\x1a\x45\xdf\xa3"):
		return readMatroska
	case data.has(0, "OggS"):
		return readOgg
	case data.has(0, "fLaC"):
		return readFLAC
	case data.has(0, "ID3") || s.HasExtension(".mp3"):
		return readMP3
	}
	return nil
}

func read(s *reading.Source, root *content.Node) {
	var r recording
	if readerFor(s)(&r, s.Data); len(r.streams) == 0 || len(r.streams)+len(r.tags) > limit.Members {
		s.Fail(limit.Damaged("the recording has no stream that can be read"))
		return
	}
	r.readTags(s.Data)
	reading.AddFact(root, "kind", r.kind, 0)
	// Encoders pad a recording by up to a tenth of a second. People cut at whole and half seconds, which lie far from these boundaries.
	reading.AddFact(root, "seconds", content.SpellFloat(math.Floor(2*r.seconds+0.35)/2), 0)
	for _, each := range r.streams {
		root.Add(each.node())
	}
	if r.loudness != nil {
		root.Add(&content.Node{Name: "loudness", Text: picture.Levels(r.loudness), Type: content.Picture})
	}
	tags := &content.Node{Name: "tags", Traits: content.Group}
	for _, each := range r.tags {
		tags.AddText(each[0], strings.Trim(each[1], "\x00 "))
	}
	root.Add(tags)
}

func (s stream) node() *content.Node {
	node := &content.Node{Name: s.kind, Traits: content.Record}
	add := func(name string, value int, traits content.Traits) {
		if value > 0 {
			reading.AddFact(node, name, strconv.Itoa(value), traits)
		}
	}
	reading.AddFact(node, "codec", strings.ToLower(strings.Trim(s.codec, "\x00 ")), 0)
	add("width", s.width, 0)
	add("height", s.height, 0)
	add("rotation", s.rotation, 0)
	add("channels", s.channels, 0)
	add("rate", s.rate, content.Chosen)
	return node
}

// readTags reads those of MP3, MP4, FLAC and Ogg.
func (r *recording) readTags(data []byte) {
	defer func() { _ = recover() }() // The library trusts lengths, and a broken tag is no tag.
	tags, err := tag.ReadFrom(bytes.NewReader(data))
	if err != nil {
		return
	}
	track, _ := tags.Track()
	count := func(n int) string { return strings.TrimPrefix(strconv.Itoa(n), "0") }
	r.tags = append(r.tags, [][2]string{
		{"title", tags.Title()}, {"artist", tags.Artist()}, {"album", tags.Album()}, {"album-artist", tags.AlbumArtist()},
		{"genre", tags.Genre()}, {"year", count(tags.Year())}, {"track", count(track)}, {"comment", tags.Comment()},
	}...)
	if composer := tags.Composer(); composer != tags.Artist() { // The library takes the artist where there is none.
		r.tags = append(r.tags, [2]string{"composer", composer})
	}
	if cover := tags.Picture(); cover != nil {
		r.tags = append(r.tags, [2]string{"cover", content.BytesDigest(cover.Data)})
	}
}

// apply silences a WAV file, or writes another text over a tag's. That is cut or padded to the same length, so that no offset changes.
func apply(f *content.File, ops []content.Op) ([]byte, error) {
	data := f.Data
	for _, op := range ops {
		if op.Verb == content.Remove && op.At.Last().Name == "loudness" {
			data = bytes.Clone(data)
			_, chunk, _ := bytes.Cut(data, []byte("data"))
			clear(block(chunk).part(4, block(chunk).little(0, 4)))
			continue
		}
		op = op.AsSet(3)
		old := []byte(op.At.Last().Text)
		if op.Verb != content.Set || len(op.At) != 3 || op.At[1].Name != "tags" || len(old) < 4 {
			return nil, content.ErrUnsupported
		}
		data = bytes.ReplaceAll(data, old, []byte(op.Text + strings.Repeat(" ", len(old)))[:len(old)])
	}
	return data, nil
}

// A block is bytes of a container. Past its end, it reads as zeros.
type block []byte

func (b block) from(at int) block       { return b[min(max(at, 0), len(b)):] }
func (b block) part(at, size int) block { return b.from(at)[:min(max(size, 0), len(b.from(at)))] }

func (b block) has(at int, text string) bool { return string(b.part(at, len(text))) == text }

// big reads a number of up to eight bytes, the highest first.
func (b block) big(at, size int) int {
	var padded [8]byte
	copy(padded[8-min(size, 8):], b.part(at, size))
	return int(binary.BigEndian.Uint64(padded[:]))
}

// little reads a number of up to eight bytes, the lowest first.
func (b block) little(at, size int) int {
	var padded [8]byte
	copy(padded[:], b.part(at, size))
	return int(binary.LittleEndian.Uint64(padded[:]))
}

func ratio(count, perSecond int) float64 { return float64(max(count, 0)) / float64(max(perSecond, 1)) }

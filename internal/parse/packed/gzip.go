// Package packed unpacks gzip and zip files within limits.
//
// It reads both containers itself. Go's and Python's own readers forgive
// different damage, and the two graders must agree on every file.
package packed

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"rea/internal/parse/limit"
)

// trustedBytes is how much of a gzip stream is kept before its size is
// known. A longer one is measured first, so that a bomb costs no memory.
const trustedBytes = 32 << 20

var (
	le          = binary.LittleEndian
	errBadGzip  = limit.Damaged("the gzip stream is cut short or corrupt")
	gzipOpening = []byte("\x1f\x8b")
)

// IsGzip reports whether data opens as a gzip file does.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, gzipOpening) }

// allowance is the most that so many packed bytes may unpack to.
func allowance(packedBytes int, policy limit.Policy) int {
	return min(policy.ZipEntryBytes, max(policy.ZipRatioFloor, policy.ZipRatio*packedBytes))
}

// Gunzip unpacks every member of a gzip file.
func Gunzip(data []byte, policy limit.Policy) ([]byte, error) {
	out := &sink{keep: trustedBytes, most: allowance(len(data), policy.Filled())}
	err := out.members(data)
	if err == nil && out.size > out.keep {
		out = &sink{kept: make([]byte, 0, out.size), keep: out.size, most: out.most}
		err = out.members(data)
	}
	if err != nil {
		return nil, err
	}
	return out.kept, nil
}

// sink counts unpacked bytes up to most, and keeps them up to keep.
type sink struct {
	kept             []byte
	size, keep, most int
	crc              uint32
}

func (s *sink) Write(chunk []byte) (int, error) {
	if s.size += len(chunk); s.size > s.most {
		return 0, io.ErrShortWrite
	}
	if s.size <= s.keep {
		s.kept = append(s.kept, chunk...)
	}
	s.crc = crc32.Update(s.crc, crc32.IEEETable, chunk)
	return len(chunk), nil
}

func (s *sink) members(data []byte) error {
	for first := true; first || IsGzip(data); first = false {
		body, ok := skipGzipHeader(data)
		if !ok {
			return errBadGzip
		}
		start := s.size
		s.crc = 0
		rest, ok := inflate(s, body)
		if s.size > s.most {
			return limit.CannotGrade("the gzip stream unpacks to more than %d bytes", s.most)
		}
		if !ok || len(rest) < 8 || le.Uint32(rest) != s.crc || le.Uint32(rest[4:]) != uint32(s.size-start) {
			return errBadGzip
		}
		data = rest[8:]
	}
	// Tape-era tools pad with zeros.
	if len(bytes.TrimLeft(data, "\x00")) > 0 {
		return errBadGzip
	}
	return nil
}

func skipGzipHeader(data []byte) (body []byte, ok bool) {
	const hasCRC, hasExtra, hasName, hasComment, reserved = 2, 4, 8, 16, 0xe0
	if len(data) < 12 || !IsGzip(data) || data[2] != deflated || data[3]&reserved != 0 {
		return nil, false
	}
	flags, body := data[3], data[10:]
	if flags&hasExtra != 0 {
		body = body[min(len(body), 2+int(le.Uint16(body))):]
	}
	for _, field := range []byte{hasName, hasComment} {
		if flags&field != 0 {
			_, body, _ = bytes.Cut(body, []byte{0})
		}
	}
	if flags&hasCRC == 0 {
		return body, true
	}
	if len(body) < 2 || le.Uint16(body) != uint16(crc32.ChecksumIEEE(data[:len(data)-len(body)])) {
		return nil, false
	}
	return body[2:], true
}

// inflaters keep their windows from one deflate stream to the next.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// inflate unpacks the stream that opens data, and returns what follows it.
func inflate(out io.Writer, data []byte) (rest []byte, ok bool) {
	in, stream := bytes.NewReader(data), inflaters.Get().(io.Reader)
	defer inflaters.Put(stream)
	err := stream.(flate.Resetter).Reset(in, nil)
	if err == nil {
		_, err = io.Copy(out, stream)
	}
	return data[len(data)-in.Len():], err == nil
}

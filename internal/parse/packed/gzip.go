// Package packed unpacks gzip and zip files within limits, and packs them again.
package packed

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"

	"rea/internal/parse/limit"
)

// trustedBytes is how much of a gzip stream is kept before its size is
// known. A longer one is measured first, so that a bomb costs no memory.
const trustedBytes = 32 << 20

var errBadGzip = limit.Damaged("the gzip stream is cut short or corrupt")

// IsGzip reports whether data opens as a gzip file does.
func IsGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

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
}

func (s *sink) Write(chunk []byte) (int, error) {
	if s.size += len(chunk); s.size > s.most {
		return 0, io.ErrShortWrite
	}
	if s.size <= s.keep {
		s.kept = append(s.kept, chunk...)
	}
	return len(chunk), nil
}

// members reads one member at a time, since tape-era tools pad the last with zeros.
func (s *sink) members(data []byte) error {
	var member gzip.Reader
	for len(bytes.TrimLeft(data, "\x00")) > 0 {
		in := bytes.NewReader(data)
		err := member.Reset(in)
		if err == nil {
			member.Multistream(false)
			_, err = io.Copy(s, &member)
		}
		if s.size > s.most {
			return limit.CannotGrade("the gzip stream unpacks to more than %d bytes", s.most)
		}
		if err != nil {
			return errBadGzip
		}
		data = data[len(data)-in.Len():]
	}
	return nil
}

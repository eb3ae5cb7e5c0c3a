package packed

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"rea/internal/parse/limit"
)

const (
	stored   = 0
	deflated = 8

	localOpening   = "PK\x03\x04"
	centralOpening = "PK\x01\x02"
	endOpening     = "PK\x05\x06"
	end64Opening   = "PK\x06\x06"
	locatorOpening = "PK\x06\x07"

	localSize, centralSize, endSize, end64Size, locatorSize = 30, 46, 22, 56, 20
)

var (
	errBadZip   = limit.Damaged("the zip's directory is missing or corrupt")
	errBadEntry = limit.Damaged("the entry is cut short or corrupt")
)

// IsZip reports whether data opens as a zip file does.
func IsZip(data []byte) bool { return bytes.HasPrefix(data, []byte(localOpening)) }

// Entry is a file in a zip.
type Entry struct {
	Name string
	Size int // unpacked, as the directory states it

	archive                  []byte
	offset, packedSize, most int
	method                   uint16
	crc                      uint32
	encrypted                bool
}

// OpenZip lists the files of a zip in archive order, without its folders.
func OpenZip(data []byte, policy limit.Policy) ([]Entry, error) {
	policy = policy.Filled()
	offset, count, ok := findDirectory(data)
	if !ok {
		return nil, errBadZip
	}
	if count > limit.Members {
		return nil, limit.CannotGrade("the zip has more than %d entries", limit.Members)
	}
	// Each entry has its floor, so the whole has an allowance too.
	most := min(policy.ZipBytes, max(4*policy.ZipRatioFloor, policy.ZipRatio*len(data)))
	entries, total, packed := []Entry{}, 0, 0
	for range count {
		var entry Entry
		if entry, offset, ok = readCentral(data, offset); !ok {
			return nil, errBadZip
		}
		if strings.HasSuffix(entry.Name, "/") {
			continue
		}
		if entry.most = allowance(min(entry.packedSize, len(data)), policy); entry.Size <= entry.most {
			total += entry.Size
		}
		if entry.packedSize <= len(data) {
			packed += entry.packedSize
		}
		entries = append(entries, entry)
	}
	// Entries that share their packed bytes could take hours, and unpack to nothing.
	if packed > 2*len(data) {
		return nil, errBadZip
	}
	if total > most {
		return nil, limit.CannotGrade("the zip unpacks to more than %d bytes", most)
	}
	return entries, nil
}

// record returns the size bytes at offset, if they are there and start with opening.
func record(data []byte, offset, size int, opening string) ([]byte, bool) {
	if offset < 0 || offset+size > len(data) || !bytes.HasPrefix(data[offset:], []byte(opening)) {
		return nil, false
	}
	return data[offset : offset+size], true
}

func u16(b []byte, at int) int { return int(le.Uint16(b[at:])) }
func u32(b []byte, at int) int { return int(le.Uint32(b[at:])) }

// u64 saturates where a double stops being exact, which also keeps sums from overflowing.
func u64(b []byte, at int) int { return int(min(le.Uint64(b[at:]), 1<<53)) }

func findDirectory(data []byte) (offset, count int, ok bool) {
	at := bytes.LastIndex(data, []byte(endOpening))
	end, ok := record(data, at, endSize, endOpening)
	if !ok {
		return 0, 0, false
	}
	if locator, ok := record(data, at-locatorSize, locatorSize, locatorOpening); ok {
		if end64, ok := record(data, u64(locator, 8), end64Size, end64Opening); ok {
			offset, count = u64(end64, 48), u64(end64, 32)
			return offset, count, count*centralSize <= len(data)
		}
	}
	return u32(end, 16), u16(end, 10), true
}

func readCentral(data []byte, offset int) (entry Entry, next int, ok bool) {
	header, ok := record(data, offset, centralSize, centralOpening)
	if !ok {
		return Entry{}, 0, false
	}
	name := offset + centralSize
	extra := name + u16(header, 28)
	comment := extra + u16(header, 30)
	if comment > len(data) {
		return Entry{}, 0, false
	}
	entry = Entry{
		Name: decodeName(data[name:extra]), Size: u32(header, 24),
		archive: data, offset: u32(header, 42), packedSize: u32(header, 20),
		method: le.Uint16(header[10:]), crc: le.Uint32(header[16:]), encrypted: header[8]&1 != 0,
	}
	wide := zip64Field(data[extra:comment])
	for _, field := range []*int{&entry.Size, &entry.packedSize, &entry.offset} {
		if *field == math.MaxUint32 && len(wide) >= 8 {
			*field, wide = u64(wide, 0), wide[8:]
		}
	}
	return entry, comment + u16(header, 32), true
}

func zip64Field(extra []byte) []byte {
	for len(extra) >= 4 {
		end := min(len(extra), 4+u16(extra, 2))
		if u16(extra, 0) == 1 {
			return extra[4:end]
		}
		extra = extra[end:]
	}
	return nil
}

// decodeName ignores the flag for UTF-8, which many writers forget to set.
func decodeName(name []byte) string {
	if utf8.Valid(name) {
		return string(name)
	}
	runes := make([]rune, len(name))
	for i, b := range name {
		runes[i] = charmap.CodePage437.DecodeByte(b)
	}
	return string(runes)
}

// Read unpacks the entry, and checks its size and checksum. The result may be a part
// of the archive, and so must not be changed.
func (e Entry) Read() ([]byte, error) {
	switch {
	case e.encrypted:
		return nil, limit.CannotGrade("the entry is encrypted")
	case e.method != stored && e.method != deflated:
		return nil, limit.CannotGrade("the entry uses compression method %d", e.method)
	case e.Size > e.most:
		return nil, limit.CannotGrade("the entry unpacks to more than %d bytes", e.most)
	}
	header, ok := record(e.archive, e.offset, localSize, localOpening)
	if !ok {
		return nil, errBadEntry
	}
	body, ok := record(e.archive, e.offset+localSize+u16(header, 26)+u16(header, 28), e.packedSize, "")
	if !ok {
		return nil, errBadEntry
	}
	if e.method == stored {
		if len(body) != e.Size || crc32.ChecksumIEEE(body) != e.crc {
			return nil, errBadEntry
		}
		return slices.Clip(body), nil
	}
	out := &sink{kept: make([]byte, 0, e.Size), keep: e.Size, most: e.Size}
	if _, ok := inflate(out, body); !ok || out.size != e.Size || out.crc != e.crc {
		return nil, errBadEntry
	}
	return out.kept, nil
}

package packed

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"rea/internal/parse/limit"
)

var (
	errBadZip   = limit.Damaged("the zip's directory is missing or corrupt")
	errBadEntry = limit.Damaged("the entry is cut short or corrupt")
)

// IsZip reports whether data opens as a zip file does.
func IsZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Entry is a file in a zip.
type Entry struct {
	Name string
	Size int // unpacked, as the directory states it

	file    *zip.File
	archive []byte
	most    int
}

// OpenZip lists the files of a zip in archive order, without its folders.
func OpenZip(data []byte, policy limit.Policy) ([]Entry, error) {
	policy = policy.Filled()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No entry is ever written to disk.
		return nil, errBadZip
	}
	if len(archive.File) > limit.Members {
		return nil, limit.CannotGrade("the zip has more than %d entries", limit.Members)
	}
	// Each entry has its floor, so the whole has an allowance too.
	most := min(policy.ZipBytes, max(4*policy.ZipRatioFloor, policy.ZipRatio*len(data)))
	entries, total, packed := []Entry{}, 0, 0
	for _, file := range archive.File {
		if strings.HasSuffix(file.Name, "/") {
			continue
		}
		packedSize := int(min(file.CompressedSize64, uint64(len(data))))
		entry := Entry{decodeName(file.Name), int(min(file.UncompressedSize64, 1<<53)), file, data, allowance(packedSize, policy)}
		if entry.Size <= entry.most {
			total += entry.Size
		}
		entries, packed = append(entries, entry), packed+packedSize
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

// decodeName ignores the flag for UTF-8, which many writers forget to set.
func decodeName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte is a character there.
	}
	return name
}

// Read unpacks the entry, and checks its size and checksum. The result may be a part
// of the archive, and so must not be changed.
func (e Entry) Read() ([]byte, error) {
	const encrypted = 1
	switch method := e.file.Method; {
	case e.file.Flags&encrypted != 0:
		return nil, limit.CannotGrade("the entry is encrypted")
	case method != zip.Store && method != zip.Deflate:
		return nil, limit.CannotGrade("the entry uses compression method %d", method)
	case e.Size > e.most:
		return nil, limit.CannotGrade("the entry unpacks to more than %d bytes", e.most)
	}
	stream, err := e.file.Open()
	if err != nil {
		return nil, errBadEntry
	}
	defer stream.Close()
	var data []byte
	if at, _ := e.file.DataOffset(); e.file.Method == zip.Store && int(at)+e.Size <= len(e.archive) {
		data = e.archive[at:][:e.Size:e.Size]
	} else {
		data = make([]byte, e.Size)
		_, err = io.ReadFull(stream, data)
	}
	// The checksum is checked at the end of the stream.
	if _, end := io.Copy(io.Discard, stream); err != nil || end != nil {
		return nil, errBadEntry
	}
	return data, nil
}

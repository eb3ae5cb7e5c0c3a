package nested

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
)

// Bits of a zip entry's flags.
const (
	zipDataDescriptor = 0x8
	zipUTF8           = 0x800
)

var errZipDirectory = limit.Damaged("the zip's directory is inconsistent")

// An entry is a zip entry with what changed in it.
type entry struct {
	*zip.File
	name, comment string
	content       []byte
	edited        bool
}

func (e entry) isFolder() bool { return strings.HasSuffix(e.Name, "/") }

// zip rewrites only the entries that changed. The order and each entry's method
// stay, so an ODF's "mimetype" is still first and stored.
func (w *walker) zip(at Place, data []byte) ([]byte, error) {
	contents, err := packed.OpenZip(data, w.policy())
	if err != nil {
		return nil, err
	}
	// The bounded reader gives the contents, and this one the headers to keep.
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errZipDirectory
	}
	comment := w.editor.Label(at, archive.Comment)
	changed := comment != archive.Comment
	entries := make([]entry, len(archive.File))
	for i, file := range archive.File {
		e := entry{File: file, name: w.editor.Label(at, file.Name), comment: w.editor.Label(at, file.Comment)}
		if !e.isFolder() {
			if len(contents) == 0 || contents[0].Size != int(file.UncompressedSize64) {
				return nil, errZipDirectory
			}
			e.content, e.edited = w.entry(at.into(contents[0].Name), contents[0])
			contents = contents[1:]
		}
		changed = changed || e.edited || e.name != file.Name || e.comment != file.Comment
		entries[i] = e
	}
	if !changed {
		return data, nil
	}
	w.repacked = true
	blankThumbnails(entries)
	return writeZip(entries, comment)
}

func (w *walker) entry(at Place, file packed.Entry) (content []byte, edited bool) {
	content, err := file.Read()
	if err != nil {
		w.unread(at, err)
		return nil, false
	}
	w.budget -= len(content)
	out := w.part(at, content)
	return out, !bytes.Equal(out, content)
}

func writeZip(entries []entry, comment string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, e := range entries {
		if err := e.write(archive); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.SetComment(comment), archive.Close())
	return out.Bytes(), err
}

func (e entry) write(archive *zip.Writer) error {
	header := e.FileHeader
	header.Comment = e.comment
	if e.name != e.Name {
		// An extra field may hold a second copy of the old name.
		header.Name, header.Extra = e.name, nil
		if utf8.ValidString(e.name) {
			header.Flags |= zipUTF8
		}
	}
	stored, err := e.stored(&header)
	if err != nil {
		return err
	}
	body, err := archive.CreateRaw(&header)
	if err == nil && !e.isFolder() {
		_, err = body.Write(stored)
	}
	return err
}

// stored returns the entry's bytes as the archive holds them, and makes header
// describe them.
func (e entry) stored(header *zip.FileHeader) ([]byte, error) {
	var body bytes.Buffer
	if e.isFolder() {
		header.Method, header.CompressedSize64 = zip.Store, 0
		header.Flags &^= zipDataDescriptor
		return nil, nil
	}
	if !e.edited {
		raw, err := e.OpenRaw()
		if err == nil {
			_, err = body.ReadFrom(raw)
		}
		return body.Bytes(), err
	}
	stored := e.content
	if header.Method == zip.Deflate {
		deflater, err := flate.NewWriter(&body, flate.DefaultCompression)
		if err != nil {
			return nil, err
		}
		_, err = deflater.Write(e.content)
		if err := errors.Join(err, deflater.Close()); err != nil {
			return nil, err
		}
		stored = body.Bytes()
	}
	header.Flags &^= zipDataDescriptor
	header.CRC32 = crc32.ChecksumIEEE(e.content)
	header.CompressedSize64, header.UncompressedSize64 = uint64(len(stored)), uint64(len(e.content))
	return stored, nil
}

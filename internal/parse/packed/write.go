package packed

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"rea/internal/parse/limit"
)

// Gzip packs bytes quickly, and dates them on a day of its own.
func Gzip(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	w.ModTime = anotherDay
	_, _ = w.Write(data) // A buffer takes whatever it is given.
	_ = w.Close()
	return out.Bytes()
}

// Rezip returns a zip with new bytes in some of its entries.
func Rezip(archive []byte, entries map[string][]byte) ([]byte, error) {
	return rezip(archive, entries, nil)
}

// Shuffle returns a zip with its entries in another order, and dated anew.
func Shuffle(archive []byte) ([]byte, error) { return rezip(archive, nil, shuffle) }

// ReadEntry unpacks one entry of a zip, within the default limits.
func ReadEntry(archive []byte, name string) ([]byte, error) {
	entries, err := OpenZip(archive, limit.Policy{})
	if at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name }); at >= 0 {
		return entries[at].Read()
	}
	return nil, errors.Join(err, fs.ErrNotExist)
}

// storeAbove is the size from which a changed entry is stored, since packing it would cost more than grading it.
const storeAbove = 256 << 10

// anotherDay dates a file that is packed again.
var anotherDay = time.Date(2031, time.May, 17, 8, 30, 0, 0, time.UTC)

func shuffle(files []*zip.File) {
	for _, file := range files {
		file.Extra = nil         // It may repeat the date.
		file.ModifiedDate += 513 //nolint:staticcheck // A raw copy writes only this field. It adds a year and a day.
	}
	// ODF and EPUB are known by their first entry.
	if len(files) > 0 && files[0].Name == "mimetype" {
		files = files[1:]
	}
	slices.Reverse(files)
}

// rezip copies the entries that do not change without unpacking them.
func rezip(archive []byte, parts map[string][]byte, arrange func([]*zip.File)) ([]byte, error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	if arrange != nil {
		arrange(reader.File)
	}
	size := len(archive)
	for _, data := range parts {
		size += len(data)
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	w := zip.NewWriter(out)
	for _, file := range reader.File {
		if data, changed := parts[file.Name]; changed {
			err = writeEntry(w, file.FileHeader, data)
		} else {
			err = w.Copy(file)
		}
		if err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return out.Bytes(), err
}

// writeEntry gives the sizes before the bytes, as readers of stored entries need.
func writeEntry(w *zip.Writer, header zip.FileHeader, data []byte) error {
	const sizesFollow = 0x8
	header.Flags, header.Extra = header.Flags&^sizesFollow, nil
	header.CRC32, header.UncompressedSize64 = crc32.ChecksumIEEE(data), uint64(len(data))
	if len(data) > storeAbove {
		header.Method = zip.Store
	}
	if header.Method == zip.Deflate {
		var out bytes.Buffer
		if err := flate.StatelessDeflate(&out, data, true, nil); err != nil {
			return err
		}
		data = out.Bytes()
	}
	header.CompressedSize64 = uint64(len(data))
	entry, err := w.CreateRaw(&header)
	if err == nil {
		_, err = io.Copy(entry, bytes.NewReader(data))
	}
	return err
}

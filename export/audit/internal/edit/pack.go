package edit

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/textfile"
)

// policy bounds unpacking. The file was read within the same limits.
var policy limit.Policy

// storeAbove is the size from which a changed entry is stored, since packing it would cost more than grading it.
const storeAbove = 256 << 10

// anotherDay dates a file that is packed again.
var anotherDay = time.Date(2031, time.May, 17, 8, 30, 0, 0, time.UTC)

// unpacked returns the bytes of a zip's entry, or for "" of the file less its gzip layer.
func (f *File) unpacked(entry string) (data []byte, err error) {
	if data = f.Home[f.Name]; packed.IsGzip(data) {
		data, err = packed.Gunzip(data, policy)
	}
	if err != nil || entry == "" {
		return data, err
	}
	entries, err := packed.OpenZip(data, policy)
	if at := slices.IndexFunc(entries, func(e packed.Entry) bool { return e.Name == entry }); at >= 0 {
		return entries[at].Read()
	}
	return nil, errors.Join(err, ErrUnsupported)
}

// Entries names the files in a zip. Any other file has none.
func (f *File) Entries() []string {
	entries, _ := packed.OpenZip(f.Home[f.Name], policy)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

// encoded spells a part's new UTF-8 as its old text was spelled.
func (f *File) encoded(entry string, text []byte) ([]byte, error) {
	declaration, _, _ := bytes.Cut(text[:min(len(text), 100)], []byte("?>"))
	if entry != "" && bytes.Contains(bytes.ToLower(declaration), []byte("utf-8")) {
		return text, nil // This spares unpacking a large entry only to learn as much.
	}
	old, err := f.unpacked(entry)
	if err != nil {
		return nil, err
	}
	_, encoding, _ := textfile.Decode(old)
	return encoding.Encode(text)
}

// pack returns the home with new bytes in entries of the file, or under "" in the file itself.
func (f *File) pack(parts map[string][]byte) (memfs.Files, error) {
	data, whole := parts[""]
	if !whole {
		archive, err := f.unpacked("")
		if err != nil {
			return nil, err
		}
		if data, err = rezip(archive, parts, nil); err != nil {
			return nil, err
		}
	}
	return f.with(data), nil
}

func (f *File) with(data []byte) memfs.Files {
	if packed.IsGzip(f.Home[f.Name]) {
		var out bytes.Buffer
		w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		w.ModTime = anotherDay
		_, _ = w.Write(data) // A buffer takes whatever it is given.
		_ = w.Close()
		data = out.Bytes()
	}
	return f.Home.With(memfs.Files{f.Name: data})
}

// Repack returns the home with the same bytes packed in another way: a zip
// reordered and dated anew, a gzip file at another level, a database in fresh pages.
func (f *File) Repack() (memfs.Files, error) {
	if f.Format == content.SQLite {
		return f.applySQL(nil)
	}
	data, err := f.unpacked("")
	switch {
	case err != nil:
		return nil, err
	case packed.IsZip(data):
		if data, err = rezip(data, nil, shuffle); err != nil {
			return nil, err
		}
	case !packed.IsGzip(f.Home[f.Name]):
		return nil, ErrUnsupported
	}
	return f.with(data), nil
}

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

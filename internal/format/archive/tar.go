package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// Tar is a tar file, under any compression.
var Tar = reading.Format{
	Name:   "tar",
	Unless: content.AsBytes,
	Detect: func(s *reading.Source) bool {
		const magicAt = 257
		return s.Depth == 0 && len(s.Data) > magicAt && bytes.HasPrefix(s.Data[magicAt:], []byte("ustar"))
	},
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readTar(s, root)) },
	Editor: content.Editor{Apply: editing(writeTar), Repack: func(f *content.File) ([]byte, error) { return writeTar(membersOf(f, nil)) }},
}

var errBadTar = limit.Damaged("the tar file is cut short or corrupt")

// readTar reads what unpacking would leave: a later entry replaces an earlier one of its name.
func readTar(s *reading.Source, root *content.Node) error {
	members, occupied := map[string]member{}, map[string]bool{".": true, "/": true}
	room := s.Policy.Filled().ZipBytes
	for archive, count := tar.NewReader(bytes.NewReader(s.Data)), 0; ; count++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) { // No entry is ever written to disk.
			return errBadTar
		}
		m := member{name: path.Clean(header.Name), folder: header.Typeflag == tar.TypeDir}
		switch header.Typeflag {
		case tar.TypeXGlobalHeader:
			continue
		case tar.TypeSymlink:
			m.target = header.Linkname
		case tar.TypeLink:
			m.data = members[path.Clean(header.Linkname)].data
		}
		// A sparse file or a hard link takes no room in the archive.
		if room -= len(m.data); header.Size > int64(min(room, len(s.Data))) || count == limit.Members {
			return limit.CannotGrade("the tar file has more than %d entries, or unpacks to too many bytes", limit.Members)
		}
		if room -= int(header.Size); m.data == nil {
			if m.data, err = io.ReadAll(archive); err != nil {
				return errBadTar
			}
		}
		members[m.name], occupied[path.Dir(m.name)] = m, true
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if m := members[name]; !m.folder || !occupied[name] {
			m.addTo(s, root)
		}
	}
	return nil
}

// writeTar stores the entries in reverse order and under "./", as another way of packing them would.
func writeTar(members []member) ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, m := range slices.Backward(members) {
		header := &tar.Header{Name: "./" + m.name, Mode: 0o644, Size: int64(len(m.data)), Linkname: m.target}
		if m.folder {
			header.Typeflag = tar.TypeDir
		} else if m.target != "" {
			header.Typeflag = tar.TypeSymlink
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

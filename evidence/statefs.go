package evidence

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Open implements [fs.FS].
func (s *State) Open(name string) (fs.File, error) {
	info, err := s.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return &openFolder{info, s.children(name)}, nil
	}
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(data), info}, nil
}

// Stat implements [fs.StatFS]. A folder exists if a kept file is inside it.
func (s *State) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrInvalid}
	}
	if file, ok := s.Kept(name); ok {
		return fileInfo{path.Base(name), file.Size, 0o644}, nil
	}
	if name == "." || len(s.under(name)) > 0 {
		return fileInfo{path.Base(name), 0, fs.ModeDir | 0o755}, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

// under returns the names inside a folder, at any depth.
func (s *State) under(folder string) []string {
	if folder == "." {
		return s.names
	}
	first, _ := slices.BinarySearch(s.names, folder+"/")
	end, _ := slices.BinarySearch(s.names, folder+"0") // "0" is the character after "/"
	return s.names[first:end]
}

func (s *State) children(folder string) []fs.DirEntry {
	var entries []fs.DirEntry
	for rest := s.under(folder); len(rest) > 0; {
		base, _, isFolder := strings.Cut(strings.TrimPrefix(rest[0], folder+"/"), "/")
		child := path.Join(folder, base)
		info, _ := s.Stat(child)
		entries = append(entries, fs.FileInfoToDirEntry(info))
		if isFolder {
			rest = rest[len(s.under(child)):]
		} else {
			rest = rest[1:]
		}
	}
	return entries
}

type fileInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i fileInfo) Name() string      { return i.name }
func (i fileInfo) Size() int64       { return i.size }
func (i fileInfo) Mode() fs.FileMode { return i.mode }
func (i fileInfo) IsDir() bool       { return i.mode.IsDir() }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (fileInfo) Sys() any            { return nil }

type openFile struct {
	*bytes.Reader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openFile) Close() error                 { return nil }

type openFolder struct {
	info fs.FileInfo
	rest []fs.DirEntry
}

func (d *openFolder) Stat() (fs.FileInfo, error) { return d.info, nil }
func (*openFolder) Close() error                 { return nil }

func (d *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.info.Name(), Err: fs.ErrInvalid}
}

func (d *openFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.rest) {
		n = len(d.rest)
	}
	entries := d.rest[:n:n]
	d.rest = d.rest[n:]
	return entries, nil
}

// Package memfs builds and compares homes in memory. Throughout rea, a home is
// an fs.FS whose names are relative to the home folder.
package memfs

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
)

// Files is a home in memory: each file's bytes by name. Folders are implied.
type Files map[string][]byte

// Open implements fs.FS.
func (f Files) Open(name string) (fs.File, error) {
	if data, ok := f[name]; ok {
		return fstest.MapFS{name: {Data: data, Mode: 0o644}}.Open(name)
	}
	folder := fstest.MapFS{}
	for file, data := range f {
		if Under(file, name) {
			folder[file] = &fstest.MapFile{Data: data, Mode: 0o644}
		}
	}
	return folder.Open(name)
}

// Names lists the files in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

// With returns a copy of the home with files written over it and others deleted.
func (f Files) With(written Files, deleted ...string) Files {
	home := make(Files, len(f)+len(written))
	maps.Copy(home, f)
	maps.Copy(home, written)
	for _, name := range deleted {
		delete(home, name)
	}
	return home
}

// Since returns what With needs to turn an earlier home into this one.
func (f Files) Since(earlier Files) (written Files, deleted []string) {
	written = Files{}
	for name, data := range f {
		if old, ok := earlier[name]; !ok || !bytes.Equal(old, data) {
			written[name] = data
		}
	}
	for _, name := range earlier.Names() {
		if _, ok := f[name]; !ok {
			deleted = append(deleted, name)
		}
	}
	return written, deleted
}

// ValidName reports whether name is a path inside a home, spelled as a bundle may spell one.
func ValidName(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\\x00")
}

// Under reports whether name is folder itself or lies inside it.
func Under(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// List names the regular files at or under a path, in order. It follows no
// link, and a path that does not exist holds no files.
func List(home fs.FS, path string) ([]string, error) {
	if files, ok := home.(Files); ok {
		return slices.DeleteFunc(files.Names(), func(name string) bool { return !Under(name, path) }), nil
	}
	var names []string
	err := fs.WalkDir(home, path, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

// Load reads every regular file of a home. A home that is already in memory is
// returned as it is, so the result must not be changed.
func Load(home fs.FS) (Files, error) {
	if files, ok := home.(Files); ok {
		return files, nil
	}
	names, err := List(home, ".")
	if err != nil {
		return nil, err
	}
	files := make(Files, len(names))
	for _, name := range names {
		if files[name], err = fs.ReadFile(home, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

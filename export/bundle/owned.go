package bundle

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
)

// Owns reports whether the file is at or under an owned path and not withheld.
// [DconfFile] is owned when some of its groups are.
func (m *Manifest) Owns(name string) bool {
	switch name {
	case DconfFile:
		return len(m.DconfGroups) > 0
	case layout.File:
		return m.GradesLayout
	}
	return !m.Withholds(name) && slices.ContainsFunc(m.Paths, func(owned string) bool { return memfs.Under(name, owned) })
}

// Withholds reports whether the file is kept out of the seed and of data/get.
func (m *Manifest) Withholds(name string) bool {
	return slices.ContainsFunc(m.Privacy.Withheld, func(w Withheld) bool { return w.File == name })
}

// Owned reads what a grader sees of a home: the owned files that no link leads to,
// a dconf database of the owned groups alone and, if it is graded, the layout.
func (m *Manifest) Owned(home fs.FS) (fs.FS, error) {
	files, err := m.read(home, m.Paths...)
	if err != nil {
		return nil, err
	}
	if delete(files, layout.File); m.GradesLayout {
		if data := m.ownedLayout(home); data != nil {
			files[layout.File] = data
		}
	}
	if delete(files, DconfFile); m.Owns(DconfFile) {
		files[DconfFile], err = m.ownedDconf(home)
	}
	return files, err
}

// read reads the regular files at or under paths, but for the withheld ones.
func (m *Manifest) read(home fs.FS, paths ...string) (memfs.Files, error) {
	files := memfs.Files{}
	for _, owned := range paths {
		if layout.BehindLink(home, owned) {
			continue
		}
		names, err := memfs.List(home, owned)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.DeleteFunc(names, m.Withholds) {
			if data, err := m.readBounded(home, name); err == nil {
				files[name] = data
			} else if !errors.Is(err, fs.ErrNotExist) { // A running application may have just renamed it.
				return nil, err
			}
		}
	}
	return files, nil
}

// readBounded stops one byte past the limit, which is enough for a check to see that it was passed.
func (m *Manifest) readBounded(home fs.FS, name string) ([]byte, error) {
	if files, ok := home.(memfs.Files); ok {
		return files[name], nil
	}
	file, err := home.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(m.ViewPolicy.Filled().FileBytes)+1))
}

// ownedDconf always gives a database, so that "the key is unset" reads the same with or without one.
func (m *Manifest) ownedDconf(home fs.FS) ([]byte, error) {
	files, err := m.read(home, DconfFile)
	if err != nil {
		return nil, err
	}
	data, exists := files[DconfFile]
	if !exists {
		return dconf.Write(nil)
	}
	keys, err := dconf.Read(data)
	if err != nil {
		return data, nil //nolint:nilerr // A damaged database is the checks' to fail.
	}
	maps.DeleteFunc(keys, func(key, _ string) bool {
		return !slices.ContainsFunc(m.DconfGroups, func(group string) bool { return strings.HasPrefix(key, group) })
	})
	return dconf.Write(keys)
}

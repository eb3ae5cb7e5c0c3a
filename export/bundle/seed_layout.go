package bundle

import (
	"io/fs"

	"rea/evidence"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// SeedEntries returns what the seed has beyond its files' bytes, by name, for a capture that starts on it.
func (b *Bundle) SeedEntries() (map[string]evidence.Entry, error) {
	names, err := memfs.List(b.Seed, ".")
	seed := b.Manifest.Seed.Layout
	all, entries := seed.Entries(names), map[string]evidence.Entry{}
	types := map[layout.Type]string{layout.Regular: evidence.TypeFile, layout.Folder: evidence.TypeDirectory, layout.Link: evidence.TypeSymlink}
	for _, name := range seed.Names() {
		if entry, ok := all[name]; ok {
			entries[name] = evidence.Entry{Type: types[entry.Type], Mode: uint32(entry.Mode), Target: seed.Links[name]}
		}
	}
	return entries, err
}

// ownedLayout returns the content of [layout.File] for a home, or nil if it is in memory and carries none.
func (m *Manifest) ownedLayout(home fs.FS) []byte {
	if files, ok := home.(memfs.Files); ok {
		return files[layout.File]
	}
	return layout.Read(home, m.Paths).Bytes()
}

// hasLayout reports whether the task checks a layout, or its demonstration changed one.
func (t *Task) hasLayout() bool {
	_, err := fs.Stat(t.End, layout.File)
	return err == nil || t.ReadsLayout()
}

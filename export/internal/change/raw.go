package change

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
)

// RawDifferences lists, with no reader's help, where a saved document's bytes differ between
// the plain save and the end: the entries of a zip, or else "" for the whole file. An entry that
// the replay spells in a third way holds a time or an id, and is left out.
func (a *Analysis) RawDifferences(file *File) []string {
	if !file.Measured {
		return nil
	}
	plain, end, replay := checksums(a.plain[file.Origin()]), checksums(a.End[file.Name]), checksums(a.replay[file.Name])
	names := maps.Clone(plain)
	maps.Copy(names, end)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool {
		return plain[name] == end[name] || a.replay != nil && replay[name] != end[name] && replay[name] != plain[name]
	})
}

// checksums tells the entries of a zip apart, and any other file from another.
func checksums(data []byte) map[string]any {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return map[string]any{"": string(data)}
	}
	sums := map[string]any{}
	for _, entry := range archive.File {
		sums[entry.Name] = entry.CRC32
	}
	return sums
}

package dataset

import (
	"archive/tar"
	"bytes"
	"path"
	"slices"
	"strings"
	"time"

	"rea/internal/files/memfs"
)

// refusedByHub are the folders that `hf upload` drops or fails on, at any depth.
var refusedByHub = []string{".git", ".cache"}

// markPacked decides whether a bundle travels as one tar file. A bundle that
// arrived without a part of its seed would still boot, and grade wrongly.
func (d *dataset) markPacked(m *member) {
	for _, name := range d.files.Names() {
		parts := strings.Split(name, "/")
		i := slices.IndexFunc(parts, func(part string) bool { return slices.Contains(refusedByHub, part) })
		if i >= 0 && memfs.Under(name, m.Folder) {
			m.Packed = true
			d.warn("the Hub takes no folder named %s, such as %s, so that bundle is in %s.tar; the card says how to unpack it",
				parts[i], path.Join(parts[:i+1]...), m.Folder)
			return
		}
	}
}

// pack replaces a bundle's folder with a tar file that unpacks to it. The pictures that the card shows stay.
func (d *dataset) pack(m *member) error {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, name := range d.files.Names() {
		if !memfs.Under(name, m.Folder) {
			continue
		}
		data := d.files[name]
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: time.Unix(0, 0)}); err != nil {
			return err
		}
		if _, err := archive.Write(data); err != nil {
			return err
		}
		if !slices.ContainsFunc(d.Tasks, func(e *entry) bool { return e.Picture() == name }) {
			delete(d.files, name)
		}
	}
	err := archive.Close()
	d.files[m.Folder+".tar"] = out.Bytes()
	return err
}

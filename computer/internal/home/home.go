// Package home keeps a bundle's files in the folder that its application runs in: it lays the
// seed, adds files and reads the owned ones.
//
// An agent has had its hands on that folder. So no link in it is ever followed, not even one that
// stays inside, which could show a withheld file under an owned name.
package home

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/desktop/recovery"
	"rea/internal/fault"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/parse/sqlitefile"
)

// desktopFolders are in every desktop's home, and some applications save nothing without them.
var desktopFolders = []string{".config", ".cache", ".local/share"}

// A Home is a folder that belongs to one bundle's application.
type Home struct {
	dir      string
	manifest *bundle.Manifest
	seed     memfs.Files
	withheld memfs.Files
	// seeded has the size of each of the seed's files, and zero for each of its folders.
	seeded map[string]int64
}

// New prepares to keep the folder dir. Withheld files come from their variables, through lookup.
func New(dir string, b *bundle.Bundle, lookup func(variable string) (string, bool)) (*Home, error) {
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return nil, err
	}
	for _, owned := range b.Manifest.Paths {
		if err := inside(owned); err != nil {
			return nil, err
		}
	}
	h := &Home{dir: dir, manifest: &b.Manifest, seed: seed, withheld: memfs.Files{}, seeded: map[string]int64{}}
	for name, data := range seed {
		if err := inside(name); err != nil {
			return nil, err
		}
		h.seeded[name] = int64(len(data))
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			h.seeded[folder] = 0
		}
	}
	for _, w := range b.Manifest.Privacy.Withheld {
		encoded, ok := lookup(w.Variable)
		if !ok {
			continue
		}
		if h.withheld[w.File], err = base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)); err != nil {
			return nil, fault.Invalid("%s is not base64", w.Variable).At(w.Variable).
				WithHint("export %s=\"$(base64 -w0 FILE)\", where FILE is your copy of ~/%s", w.Variable, w.File)
		}
	}
	return h, nil
}

// Lacking lists the withheld files whose variable is not set.
func (h *Home) Lacking() []bundle.Withheld {
	var lacking []bundle.Withheld
	for _, w := range h.manifest.Privacy.Withheld {
		if _, ok := h.withheld[w.File]; !ok {
			lacking = append(lacking, w)
		}
	}
	return lacking
}

// Reset empties the folder and lays the seed. Nothing may be running in it.
//
// Files that the bundle does not own go too: a list of recent files would tell one episode of the last.
func (h *Home) Reset() error {
	return h.change(func(root *os.Root) error {
		if err := empty(root, "."); err != nil {
			return err
		}
		for _, folder := range desktopFolders {
			if err := makeFolder(root, folder); err != nil {
				return err
			}
		}
		for name, data := range h.seed {
			if err := write(root, name, data, h.mode(name, data)); err != nil {
				return err
			}
		}
		for name, data := range h.withheld {
			if err := write(root, name, data, 0o600); err != nil {
				return err
			}
		}
		return h.manifest.Seed.Apply(root)
	})
}

// Accepts refuses files that Add may not write.
func (h *Home) Accepts(files memfs.Files) error {
	laid := layout.Of(files, layout.Layout{})
	if err := laid.Validate(); err != nil {
		return fault.Invalid("in %s: %w", layout.File, err)
	}
	if i := slices.IndexFunc(laid.Names(), func(name string) bool { return !h.manifest.Owns(name) }); i >= 0 {
		return fault.Invalid("in %s: %q is withheld, or not under the application's paths", layout.File, laid.Names()[i])
	}
	for _, name := range files.Names() {
		if err := inside(name); err != nil {
			return err
		}
		if !h.manifest.Owns(name) {
			return fault.Invalid("%q is withheld, or not under the application's paths %q", name, h.manifest.Paths)
		}
		if info, err := fs.Stat(h.seed, name); err == nil && info.IsDir() {
			return fault.Invalid("%q is a folder", name)
		}
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			if _, clash := files[parent]; clash {
				return fault.Invalid("%q cannot be both a file and the folder of %q", parent, name)
			}
		}
	}
	return nil
}

func inside(name string) error {
	if !memfs.ValidName(name) {
		return fault.Invalid("%q is not a path inside the home", name)
	}
	return nil
}

// Add writes files over what is there. Nothing may be running in the folder.
func (h *Home) Add(files memfs.Files) error {
	if err := h.Accepts(files); err != nil {
		return err
	}
	present, err := h.Read()
	if err != nil {
		return err
	}
	return h.change(func(root *os.Root) error {
		if err := h.tidy(root, present); err != nil {
			return err
		}
		// In name order a database comes before its journal, which is then written anew.
		for _, name := range files.With(nil, layout.File).Names() {
			if err := write(root, name, files[name], h.mode(name, files[name])); err != nil {
				return err
			}
			if err := dropJournals(root, name, files[name]); err != nil {
				return err
			}
		}
		return layout.Of(files, layout.Layout{}).Apply(root)
	})
}

// tidy removes what a killed application left: its locks, and its offer to recover the session.
func (h *Home) tidy(root *os.Root, present memfs.Files) error {
	var err error
	for name, data := range present {
		if _, seeded := h.seed[name]; !seeded && (role.Transient(name) == "lock" || recovery.IsFile(name)) {
			err = errors.Join(err, remove(root, name))
		} else if cut := recovery.Without(name, data); len(cut) < len(data) {
			err = errors.Join(err, write(root, name, cut, h.mode(name, cut)))
		}
	}
	return err
}

// dropJournals removes an earlier database's journals, which SQLite would apply to the new one.
func dropJournals(root *os.Root, name string, data []byte) error {
	if !sqlitefile.Is(data) {
		return nil
	}
	return errors.Join(remove(root, name+"-wal"), remove(root, name+"-shm"), remove(root, name+"-journal"))
}

func (h *Home) change(do func(*os.Root) error) error {
	if err := os.Chmod(h.dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(h.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := do(root); err != nil {
		return fmt.Errorf("in the computer's home: %w", err)
	}
	return nil
}

func (h *Home) mode(name string, data []byte) fs.FileMode {
	if mode, ok := h.manifest.Seed.Modes[name]; ok {
		return fs.FileMode(mode)
	}
	if memfs.IsProgram(data) {
		return 0o755
	}
	return 0o644
}

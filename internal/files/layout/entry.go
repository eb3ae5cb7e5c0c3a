package layout

import (
	"path"
	"strings"

	"rea/internal/desktop/guest"
	"rea/internal/files/memfs"
)

// A Type is what a name stands for.
type Type string

// The types.
const (
	Nothing Type = "nothing"
	Regular Type = "file"
	Folder  Type = "folder"
	Link    Type = "link"
)

// An Entry is what a home has under one name.
type Entry struct {
	Type Type
	// Mode is a file's or a folder's.
	Mode Mode
	// Target is where a link leads, as [Resolve] spells it.
	Target string
}

// Entries lists all that a home has, from the names of its files and its layout.
func (l Layout) Entries(files []string) map[string]Entry {
	entries := map[string]Entry{}
	add := func(name string, kind Type, usual Mode) {
		if mode, ok := l.Modes[name]; ok {
			usual = mode
		}
		entries[name] = Entry{Type: kind, Mode: usual}
	}
	addFolders := func(name string) {
		for ; name != "." && name != "/" && entries[name].Type != Folder; name = path.Dir(name) {
			add(name, Folder, FolderMode)
		}
	}
	for _, name := range l.Folders {
		addFolders(name)
	}
	for name, target := range l.Links {
		addFolders(path.Dir(name))
		entries[name] = Entry{Type: Link, Target: Resolve(name, target)}
	}
	for _, name := range files {
		if name != File {
			addFolders(path.Dir(name))
			add(name, Regular, FileMode)
		}
	}
	return entries
}

// Resolve spells where a link leads in one way: relative to the home, or else as an absolute path.
func Resolve(link, target string) string {
	if !path.IsAbs(target) {
		target = path.Join(guest.Home, path.Dir(link), target)
	}
	switch target = path.Clean(target); {
	case target == guest.Home:
		return "."
	case memfs.Under(target, guest.Home):
		return strings.TrimPrefix(target, guest.Home+"/")
	}
	return target
}

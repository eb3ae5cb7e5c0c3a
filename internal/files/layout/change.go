package layout

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/internal/files/memfs"
)

// A Change is a difference between two homes that their files' names and bytes do not show.
type Change struct {
	Name string
	// Old and New have the type [Nothing] where the name stands for nothing. For a new
	// file or folder with an unusual mode, Old is what it would have been without a chmod.
	Old, New Entry
	// Rewritten is set for a file whose bytes are new too.
	Rewritten bool
}

// MayBeTask reports whether the change lies outside the home's dot folders, which are the applications',
// or else has a name that the prompt gives.
func (c Change) MayBeTask(prompt string) bool {
	top, _, _ := strings.Cut(c.Name, "/")
	return !strings.HasPrefix(top, ".") || strings.Contains(prompt, top) && strings.Contains(prompt, path.Base(c.Name))
}

// Changes lists, by name, the links and modes that differ, the outermost folders that are
// gone, and the new folders that hold nothing.
func Changes(seed memfs.Files, seedLayout Layout, end memfs.Files, endLayout Layout) []Change {
	before, after := seedLayout.Entries(seed.Names()), endLayout.Entries(end.Names())
	occupied, all := map[string]bool{}, maps.Clone(before)
	for name, entry := range after {
		occupied[path.Dir(name)], all[name] = true, entry
	}
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(all)) {
		c := Change{Name: name, Old: entryOf(before, name), New: entryOf(after, name)}
		switch {
		case c.New.Type == Nothing && (c.Old.Type == Regular || path.Dir(name) != "." && after[path.Dir(name)].Type != Folder):
			continue
		case c.New.Type == Regular:
			c.Old, c.Rewritten = startedAs(name, seed, before, end[name])
			// The umask decides these bits of a file that is made anew.
			if _, seeded := seed[name]; (c.Rewritten || !seeded) && (c.Old.Mode^c.New.Mode)&^0o022 == 0 {
				continue
			}
		case c.New.Type == Folder && c.Old.Type != Folder && occupied[name]:
			c.Old = Entry{Type: Folder, Mode: FolderMode | c.New.Mode&0o020}
		}
		if c.Old != c.New {
			changes = append(changes, c)
		}
	}
	return changes
}

func entryOf(entries map[string]Entry, name string) Entry {
	if entry, ok := entries[name]; ok {
		return entry
	}
	return Entry{Type: Nothing}
}

// startedAs returns the seed's entry for a file: under its own name or, for a copy or a move, under another.
func startedAs(name string, seed memfs.Files, before map[string]Entry, data []byte) (entry Entry, rewritten bool) {
	if old, ok := seed[name]; ok {
		return before[name], !bytes.Equal(old, data)
	}
	origin := ""
	for other, old := range seed {
		if len(data) > 0 && bytes.Equal(old, data) && (origin == "" || other < origin) {
			origin = other
		}
	}
	if origin == "" {
		return Entry{Type: Regular, Mode: FileMode}, true
	}
	return before[origin], false
}

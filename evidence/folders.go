package evidence

import (
	"fmt"
	"slices"
	"strings"

	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
)

// XDGFolders gives each variable that moves a folder of applications' files, and the usual place of that folder in the home.
var XDGFolders = [4]struct{ Variable, Name string }{
	{"XDG_CONFIG_HOME", ".config"}, {"XDG_DATA_HOME", ".local/share"}, {"XDG_STATE_HOME", ".local/state"}, {"XDG_CACHE_HOME", ".cache"},
}

// Usual returns the path that a file would have if every XDG folder were in its usual place, as a computer's are.
func (h *Host) Usual(path string) string {
	usual, longest := path, 0
	for _, folder := range XDGFolders {
		if place := h.Folders[folder.Name]; len(place) > longest && memfs.Under(path, place) {
			usual, longest = h.Home+"/"+folder.Name+path[len(place):], len(place)
		}
	}
	return usual
}

// moves names a capture's paths as if the XDG folders were in their usual places. The zero value changes nothing.
type moves struct {
	host Host
	// used are the entries of the usual places that were written although the folder had moved.
	used map[string]bool
}

// apply returns a path's usual name. It reports false for a leftover in a usual place, which must make way.
func (m moves) apply(path string) (string, bool) {
	usual := m.host.Usual(path)
	entry := m.entryOf(path)
	return usual, usual != path || entry == "" || m.used[entry]
}

// entryOf returns the entry that holds path in the usual place of a folder that has moved, or "".
func (m moves) entryOf(path string) string {
	for name := range m.host.Folders {
		folder := m.host.Home + "/" + name + "/"
		if rest, ok := strings.CutPrefix(path, folder); ok {
			first, _, _ := strings.Cut(rest, "/")
			return folder + first
		}
	}
	return ""
}

// moveFolders gives every path of the result its usual name.
func (c *Capture) moveFolders() error {
	// The first captures name no folders, but a live one's first content root is the dconf database.
	if roots := c.ContentRoots; c.Host.Folders == nil && !c.Host.Private && len(roots) > 0 && roots[0] != c.Host.Home+"/"+dconf.File {
		if config, ok := strings.CutSuffix(roots[0], "/dconf/user"); ok {
			c.Host.Folders = map[string]string{".config": config}
		}
	}
	if len(c.Host.Folders) == 0 {
		return nil
	}
	for name, place := range c.Host.Folders {
		if !isCleanAbsolute(place) || memfs.Under(c.Host.Home, place) {
			return fmt.Errorf("%q cannot stand for ~/%s", place, name)
		}
	}
	c.moves = c.findMoves()
	for i := range c.Checkpoints {
		cp := &c.Checkpoints[i]
		cp.Changes = move(c.moves, cp.Changes, func(change *Change) *string { return &change.Path })
		cp.Retained = move(c.moves, cp.Retained, func(file *Retained) *string { return &file.Path })
	}
	app := &c.Application
	app.StateDirectories = move(c.moves, app.StateDirectories, func(dir *StateDirectory) *string { return &dir.Path })
	c.Session.OpenedFiles = move(c.moves, c.Session.OpenedFiles, func(file *OpenedFile) *string { return &file.Path })
	c.OmittedContent = move(c.moves, c.OmittedContent, func(omission *Omission) *string { return &omission.Path })
	for _, paths := range [][]string{c.ContentRoots, c.SelectedPaths, c.Excluded, app.HelperDirectories, app.Argv, app.Arguments} {
		for i := range paths {
			paths[i] = c.Host.Usual(paths[i])
		}
	}
	return nil
}

// findMoves allows for a program that ignores the variables, and writes to a usual place all the same.
func (c *Capture) findMoves() moves {
	m := moves{host: c.Host, used: map[string]bool{}}
	taken := map[string]bool{c.Host.Home + "/.config/dconf": true}
	for _, cp := range c.Checkpoints {
		for _, file := range cp.Retained {
			if usual := c.Host.Usual(file.Path); usual != file.Path {
				taken[m.entryOf(usual)] = true
			} else {
				m.used[m.entryOf(usual)] = true
			}
		}
	}
	for entry := range taken {
		delete(m.used, entry)
	}
	return m
}

func move[T any](m moves, items []T, path func(*T) *string) []T {
	for i := range items {
		usual, ok := m.apply(*path(&items[i]))
		if *path(&items[i]) = usual; !ok {
			*path(&items[i]) = ""
		}
	}
	return slices.DeleteFunc(items, func(item T) bool { return *path(&item) == "" })
}

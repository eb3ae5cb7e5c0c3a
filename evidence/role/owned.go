package role

import (
	"cmp"
	"path"
	"slices"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
)

// Owned returns the home-relative paths that hold the application's state and
// the user's documents, joined with more: in order, and none inside another.
// A folder is owned whole, so that it covers files that nobody has made yet.
// dconf is owned by group, not by path; see [DconfGroups].
func Owned(c *evidence.Capture, files []File, more ...string) []string {
	paths := slices.Clone(more)
	for _, dir := range c.Application.StateDirectories {
		if name, ok := c.HomePath(dir.Path); ok && dir.ExistsAtStart && !isShared(name) {
			paths = append(paths, name)
		}
	}
	for _, file := range files {
		if earnsOwnership(c, file) {
			paths = append(paths, ownedFor(c, file))
		}
	}
	if c.Host.Private {
		paths = append(paths, ownedInSandbox(c, files)...)
	}
	return outermost(paths)
}

// ownedInSandbox returns what a private capture owns on account of no one file: the user's
// folders and links, and the trash, which tells a document that was thrown away from one that is lost.
func ownedInSandbox(c *evidence.Capture, files []File) (paths []string) {
	removed := map[string]bool{}
	for _, checkpoint := range c.Checkpoints {
		for _, change := range checkpoint.Changes {
			if name, ok := c.HomePath(change.Path); ok && !isHidden(name) && !change.OfFile() && Transient(name) == "" {
				paths = append(paths, Place(name))
			}
			removed[change.Path] = change.After == nil
		}
	}
	if slices.ContainsFunc(files, func(f File) bool {
		return memfs.Under(f.Name, trash) || f.Role == Document && f.starting && removed[f.Path]
	}) {
		paths = append(paths, trash)
	}
	return paths
}

// outermost returns the paths that lie in no other, in order.
func outermost(paths []string) []string {
	slices.Sort(paths)
	taken := map[string]bool{}
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
		for folder := name; folder != path.Dir(folder); {
			if folder = path.Dir(folder); taken[folder] {
				return true
			}
		}
		taken[name] = true
		return false
	})
}

func earnsOwnership(c *evidence.Capture, f File) bool {
	if f.Name == "" || f.Name == dconf.File || f.Role != Document && f.Role != ApplicationState {
		return false
	}
	switch f.Reasons[0] {
	case reasonStateDirectory:
		return true
	case reasonOpened:
		// On a real desktop an application reads much that is not its own.
		return Transient(f.Name) == "" && (f.Changed || c.Host.Private)
	}
	return Transient(f.Name) == ""
}

func ownedFor(c *evidence.Capture, f File) string {
	if c.Host.Private {
		return cmp.Or(Place(f.Name), f.Name) // Nothing else runs in a sandbox, so the whole place is the task's.
	}
	for _, place := range []string{stateDirectory(c, f.Path), enclosing(c.SelectedPaths, f.Path)} {
		name, ok := c.HomePath(place)
		if ok && !slices.Contains(commonFolders, name) && (place != f.Path || isHidden(name)) {
			return name
		}
	}
	return folderOf(f.Name)
}

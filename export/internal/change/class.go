package change

import (
	"path"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/internal/content"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
)

// A Class is what a file is to its user.
type Class int

// The classes.
const (
	Document    Class = iota // a file that the user sees and names
	Records                  // the user's data, in the application's own folder
	Settings                 // how the application behaves
	Bookkeeping              // what the application keeps for itself
)

// inUsersFolder reports whether a file lies outside the home's dot folders, which are the applications'.
func inUsersFolder(name string) bool { return !strings.HasPrefix(name, ".") }

// classify goes by a file's place, by what the measured runs did to it and, if it has been read, by its content.
func (a *Analysis) classify(name string, read *content.File) Class {
	base := path.Base(name)
	switch {
	case memfs.Under(name, TrashedFiles):
		return Document
	case memfs.Under(name, Trash) || name == layout.File || role.Transient(name) == "lock" || a.isCompanion(name):
		return Bookkeeping
	case inUsersFolder(name) && !a.Prompt.NamesFile(name) && a.isSideFile(name):
		return Bookkeeping
	case inUsersFolder(name) && (!strings.Contains(name, "/.") || a.Prompt.NamesFile(name)):
		return Document
	case role.Transient(name) != "":
		return Bookkeeping
	case name == dconf.File:
		return Settings
	case !inUsersFolder(name) && !a.Prompt.NamesFile(name) &&
		(backupName.MatchString(base) || ownFolders.Any(content.NameWords(strings.TrimPrefix(name, ".local/state/"))...)):
		return Bookkeeping
	case read != nil && read.Is(content.Store):
		return Records
	case settingFiles.MatchString(base),
		read != nil && (read.Is(content.Settings) && !strings.HasPrefix(name, ".local/share/") || hasWindow(read.Root)):
		return Settings
	}
	return Records
}

// Companions end the names of the files that SQLite keeps beside a database.
var Companions = []string{"-wal", "-shm", "-journal"}

func (a *Analysis) isCompanion(name string) bool {
	return slices.ContainsFunc(Companions, func(suffix string) bool {
		database, ok := strings.CutSuffix(name, suffix)
		return ok && (a.End[database] != nil || a.Seed[database] != nil)
	})
}

// isSideFile reports whether a file among the user's is one that the application keeps beside a
// document. A new one is, if a run with no edit made it too or it is named like a backup. One of
// the seed's is only if it is named like the backup of a file that the demonstration saved.
func (a *Analysis) isSideFile(name string) bool {
	base := path.Base(name)
	if _, seeded := a.Seed[name]; !seeded {
		_, idle := a.idle[name]
		_, plain := a.plain[name]
		return idle || plain || backupName.MatchString(base)
	}
	_, left := a.End[name]
	return left && backupName.MatchString(base) && slices.ContainsFunc(a.changed, func(saved string) bool {
		mark := path.Base(saved)
		if slices.Contains(a.changed, name) { // Some backups replace the extension.
			mark = strings.TrimSuffix(mark, path.Ext(mark))
		}
		return saved != name && path.Dir(saved) == path.Dir(name) && strings.Contains(base, mark)
	})
}

// hasWindow reports whether a file keeps a window's place, as a store of records would not.
func hasWindow(root *content.Node) bool {
	found := false
	root.Walk(func(node *content.Node) bool {
		label := strings.ToLower(Label(node))
		found = found || strings.Contains(label, "window") || strings.Contains(label, "geometry")
		return !found
	})
	return found
}

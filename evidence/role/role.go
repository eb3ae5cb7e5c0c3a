// Package role says what each file of a capture is to the application: one of
// the user's documents, its own state, the desktop's, or nothing to do with it.
package role

import (
	"maps"
	"slices"
	"strings"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
)

// Role is what a file is to the application.
type Role string

// The roles.
const (
	Document         Role = "document"
	ApplicationState Role = "application_state"
	SharedDesktop    Role = "shared_desktop"
	Unrelated        Role = "unrelated"
)

// The reasons for a role.
const (
	reasonTrash          = "desktop_trash"
	reasonDconf          = "dconf_application_keys"
	reasonStateDirectory = "state_directory"
	reasonTitle          = "named_in_window_title"
	reasonSelected       = "selected_path"
	reasonOpened         = "opened_by_application"
	reasonPrivate        = "changed_in_private_session"
	reasonHelper         = "helper_program"
	reasonBeside         = "read_beside_own_files"
	reasonStarting       = "starting_file"
	reasonService        = "desktop_service"
)

// File is one file that the capture kept, saw change or saw opened.
type File struct {
	// Path is absolute.
	Path string
	// Name is Path relative to the home, or "" for a file outside it.
	Name string
	Role Role
	// Reasons are all that hold, the deciding one first.
	Reasons []string
	// Changed is set if the file was created, modified or deleted after the baseline.
	Changed bool

	// opened is set if the application held it, starting if a private capture was given it, and filled if it ever held a byte.
	opened, starting, filled bool
}

// Of returns the role of each file, in order of path.
func Of(c *evidence.Capture) []File {
	j := judge{Capture: c, titles: titles(c), ownsDconf: len(DconfGroups(c)) > 0, written: WrittenPlaces(&c.Result)}
	files := seen(c)
	all := make([]File, 0, len(files))
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file := *files[path]
		if name, ok := c.HomePath(path); ok {
			file.Name = name
		}
		file.Role, file.Reasons = j.decide(file)
		all = append(all, file)
	}
	return all
}

func seen(c *evidence.Capture) map[string]*File {
	files := map[string]*File{}
	at := func(path string) *File {
		if files[path] == nil {
			files[path] = &File{Path: path}
		}
		return files[path]
	}
	for i, checkpoint := range c.Checkpoints {
		for _, kept := range checkpoint.Retained {
			file := at(kept.Path)
			file.starting, file.filled = file.starting || i == 0 && c.Host.Private, file.filled || kept.Size > 0
		}
		for _, change := range checkpoint.Changes {
			if change.OfFile() {
				file := at(change.Path)
				file.Changed = true
				file.opened = file.opened || change.OpenedByApplication
			}
		}
	}
	for _, opened := range c.Session.OpenedFiles {
		if file := files[opened.Path]; file != nil {
			file.opened = true
		}
	}
	return files
}

type judge struct {
	*evidence.Capture
	titles    []string
	ownsDconf bool
	written   []string
}

// WrittenPlaces returns the hidden places, as [Place] names them, in which the application held a file open for writing.
// They show a vendor's folder with a profile in it, which is not named after the application.
func WrittenPlaces(r *evidence.Result) []string {
	var places []string
	for _, file := range r.Session.OpenedFiles {
		if name, ok := r.HomePath(r.Host.Usual(file.Path)); ok && file.Written && isHidden(name) && Place(name) != "" {
			places = append(places, Place(name))
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// decide applies the rules in order; the first that holds gives the role.
func (j judge) decide(f File) (Role, []string) {
	shared := isShared(f.Name)
	byPlace := Document
	if isHidden(f.Name) || isLock(f.Path) {
		byPlace = ApplicationState
	}
	// In a sandbox, a choice that the desktop shares was still made in the application.
	chosen := f.filled && enclosing(chosenSettings, f.Name) != ""
	whenOpened := ApplicationState
	if j.Host.Private {
		whenOpened = byPlace
	}
	rules := []struct {
		reason string
		role   Role
		holds  bool
	}{
		{reasonTrash, SharedDesktop, memfs.Under(f.Name, trash)},
		{reasonDconf, ApplicationState, f.Name == dconf.File && j.ownsDconf},
		{reasonStateDirectory, ApplicationState, !shared && stateDirectory(j.Capture, f.Path) != ""},
		{reasonTitle, Document, !shared && namedInTitle(j.titles, f.Path)},
		{reasonSelected, byPlace, f.Name != dconf.File && enclosing(j.SelectedPaths, f.Path) != ""},
		{reasonHelper, Unrelated, enclosing(j.Application.HelperDirectories, f.Path) != ""},
		{reasonOpened, whenOpened, !shared && f.opened},
		{reasonBeside, ApplicationState, !j.Host.Private && !f.opened && enclosing(j.written, f.Name) != ""},
		// Sampling misses a quick write, but in a sandbox nothing else could have made it.
		{reasonPrivate, byPlace, (!shared || chosen) && f.Changed && j.Host.Private},
		{reasonStarting, byPlace, f.starting && !memfs.Under(f.Name, ".cache")},
		{reasonService, SharedDesktop, shared},
	}
	role, reasons := Unrelated, []string{}
	for _, rule := range rules {
		if !rule.holds {
			continue
		}
		if len(reasons) == 0 {
			role = rule.role
		}
		reasons = append(reasons, rule.reason)
	}
	return role, reasons
}

// stateDirectory returns the application's state directory that holds path, or "".
func stateDirectory(c *evidence.Capture, path string) string {
	for _, dir := range c.Application.StateDirectories {
		if memfs.Under(path, dir.Path) {
			return dir.Path
		}
	}
	return ""
}

// enclosing returns the first of folders that is or holds path, or "".
func enclosing(folders []string, path string) string {
	for _, folder := range folders {
		if memfs.Under(path, folder) {
			return folder
		}
	}
	return ""
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

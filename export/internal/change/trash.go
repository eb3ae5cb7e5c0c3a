package change

import (
	"path"
	"slices"

	"rea/internal/content"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// Trash is where every desktop puts what is thrown away. It keeps each thing under TrashedFiles, and its own notes beside that.
const (
	Trash        = ".local/share/Trash"
	TrashedFiles = Trash + "/files"
)

// weighTrash takes a file that was put in the trash for a removed one, where the prompt only asks to
// delete it: a file manager's Delete key trashes, and an agent that deletes for good has done as asked.
func (a *Analysis) weighTrash() {
	words := Words(a.Prompt.Text)
	if !deletingWords.Any(words...) || trashWords.Any(words...) {
		return
	}
	for _, file := range a.Files {
		if file.Kind == Renamed && memfs.Under(file.Name, TrashedFiles) {
			*file = File{Name: file.From, Kind: Removed, Class: file.Class, Old: file.Old, Base: a.Seed}
		}
	}
}

// WouldBeTrashedAs returns where a file that the demonstration deleted for good would lie in the trash.
// It is empty for any other file, and where the trash is not owned.
func (a *Analysis) WouldBeTrashedAs(file *File) string {
	// A whole folder goes there under its own name.
	outermost := file.Name
	for _, c := range a.Layout {
		if c.New.Type == layout.Nothing && memfs.Under(file.Name, c.Name) {
			outermost = c.Name
		}
	}
	name := path.Join(TrashedFiles, path.Base(outermost)) + file.Name[len(outermost):]
	_, taken := a.End[name]
	if file.Kind != Removed || file.Class != Document || taken || memfs.Under(file.Name, Trash) || !slices.Contains(a.owned, Trash) {
		return ""
	}
	return name
}

// HandlesFiles reports whether the task is to delete, move, copy or unpack one of the user's files as it is.
func (a *Analysis) HandlesFiles() bool {
	return slices.ContainsFunc(a.Goals(), func(file *File) bool {
		return file.Class == Document && (file.Kind == Removed || file.Kind == Renamed || file.Kind == Added && a.isCopy(a.End[file.Name]))
	})
}

// isCopy reports whether some bytes are those of a file of the seed, or of an entry in one of the user's archives.
func (a *Analysis) isCopy(data []byte) bool {
	if len(data) == 0 {
		return false
	}
	digest := content.BytesDigest(data)
	return a.SeedHas(digest) || slices.ContainsFunc(a.Seed.Names(), func(name string) bool {
		if !inUsersFolder(name) {
			return false
		}
		read, _ := a.recall(a.Seed, name)
		return slices.ContainsFunc(RootOf(read).Children, func(entry *content.Node) bool {
			packed := entry.Child("@digest")
			return packed != nil && packed.Text == digest
		})
	})
}

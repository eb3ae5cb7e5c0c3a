package change

import (
	"path"
	"slices"
	"strings"

	"rea/internal/format"
)

// Kept lists the seed's files that are the user's and that the task leaves alone:
// every document, and the records that no run was seen to change.
func (a *Analysis) Kept() []*File {
	changed := map[string]*File{}
	for _, file := range a.Files {
		if changed[file.Name] = file; file.Kind == Renamed {
			changed[file.From] = file
		}
	}
	stores := map[string]bool{}
	for _, goal := range a.Goals() {
		stores[path.Dir(goal.Name)] = stores[path.Dir(goal.Name)] || goal.Class == Records
	}
	var kept []*File
	for _, name := range a.Seed.Names() {
		// Most files of an application's profile are no records of the user's, and are not worth reading.
		class := a.classify(name, nil)
		isUsers := inUsersFolder(name) && class != Bookkeeping || class == Records && (stores[path.Dir(name)] || strings.HasPrefix(name, ".local/share/"))
		if !isUsers && !a.insistsOnFile(name) {
			continue
		}
		file := changed[name]
		if file == nil {
			file = a.unchanged(name)
		}
		if !file.Goal && file.Kind == Edited && a.keeps(file) {
			kept = append(kept, file)
		}
	}
	return kept
}

func (a *Analysis) unchanged(name string) *File {
	file := &File{Name: name, Kind: Edited, Base: a.Seed}
	file.Old, file.Problem = a.recall(a.Seed, name)
	file.New, file.Class = file.Old, a.classify(name, file.Old)
	a.measure(file)
	return file
}

func (a *Analysis) keeps(file *File) bool {
	switch {
	case a.insistsOnFile(file.Name):
		return true
	case file.Class == Document:
		return file.Readable() || format.SameBytes(a.Seed, a.End, file.Name)
	case file.Class != Records && !inUsersFolder(file.Name) || !file.Readable():
		return false
	}
	others := slices.Concat(a.against(file, file.Old, a.Seed, a.idle), a.against(file, file.Old, a.Seed, a.replay))
	return file.best() >= Own && !slices.ContainsFunc(slices.Concat(file.Edits, others), func(edit Edit) bool { return edit.Kind != Edited })
}

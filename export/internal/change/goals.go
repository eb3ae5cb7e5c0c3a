package change

import (
	"path"
	"slices"
	"strings"

	"rea/internal/content"
)

// chooseGoals picks the files that the task is to change, and the edits in them. A task that
// has a goal elsewhere, in a reply or in a layout, need have none here.
func (a *Analysis) chooseGoals(goalElsewhere bool) {
	standings := map[*File]Standing{}
	for _, file := range a.Files {
		standings[file] = a.standing(file)
		file.Goal = file.Class == Document && standings[file] <= Plain
	}
	// Where a document was saved, an application's own files that have the prompt's words merely remember them.
	savedDocument := goalElsewhere || slices.ContainsFunc(a.Files, func(file *File) bool { return file.Class == Document })
	for _, file := range a.Files {
		if file.Class != Document && standings[file] == Asked {
			file.Goal = a.insistsOnFile(file.Name) || a.Prompt.NamesFile(file.Name) || !savedDocument && a.accountsFor(file) ||
				slices.ContainsFunc(file.texts(), func(e Edit) bool { return e.Standing == Asked && a.Prompt.namesWholly(e.Trail) })
		}
	}
	a.dropEchoes()
	if len(a.Goals()) == 0 && !goalElsewhere {
		for _, file := range a.lastResort(standings, savedDocument) {
			file.Goal = true
		}
	}
	for _, file := range a.Goals() {
		a.markGoals(file)
	}
}

// Goals lists the files that the task is to change.
func (a *Analysis) Goals() []*File {
	return slices.DeleteFunc(slices.Clone(a.Files), func(file *File) bool { return !file.Goal })
}

// texts lists a file's edits, with the fields of each added or removed record in its place.
func (f *File) texts() []Edit {
	var texts []Edit
	for _, edit := range f.Edits {
		if edit.Fields == nil || edit.Standing == Noise {
			texts = append(texts, edit)
		} else {
			texts = append(texts, edit.Fields...)
		}
	}
	return texts
}

// accounted lists the words of the prompt that a file's edits spell or are named by.
func (a *Analysis) accounted(file *File) Vocabulary {
	words := Vocabulary{}
	for _, edit := range file.texts() {
		if edit.Standing != Asked {
			continue
		}
		for _, word := range slices.Concat(telling(Words(edit.Trail.Last().Node().Text)), namingWords(edit.Trail)) {
			if a.Prompt.hasName(word) {
				words[word] = true
			}
		}
	}
	return words
}

// accountsFor reports whether the prompt, and not only what was typed on the way, has something of a file's change.
func (a *Analysis) accountsFor(file *File) bool {
	return a.Prompt.Text == "" || len(a.accounted(file)) > 0
}

// dropEchoes leaves out an application's file that has only some of the prompt's words that another has,
// as a store of icons has the address of a new bookmark.
func (a *Analysis) dropEchoes() {
	own := slices.DeleteFunc(a.Goals(), func(file *File) bool {
		return file.Class == Document || a.insistsOnFile(file.Name) || a.Prompt.NamesFile(file.Name)
	})
	words := map[*File]Vocabulary{}
	for _, file := range own {
		words[file] = a.accounted(file)
	}
	for _, file := range own {
		file.Goal = !slices.ContainsFunc(own, func(other *File) bool {
			for word := range words[file] {
				if !words[other][word] {
					return false
				}
			}
			return len(words[other]) > len(words[file])
		})
	}
}

// fewSettings is how many changed settings may be taken for the task though the prompt
// accounts for none, as when it is in another language than their names.
const fewSettings = 3

// lastResort picks the files that are taken for the task where the prompt accounts for no change.
func (a *Analysis) lastResort(standings map[*File]Standing, savedDocument bool) []*File {
	having := func(class Class, standing Standing) []*File {
		return slices.DeleteFunc(slices.Clone(a.Files), func(file *File) bool { return file.Class != class || standings[file] != standing })
	}
	if savedDocument || slices.ContainsFunc(a.Seed.Names(), func(name string) bool { return inUsersFolder(name) && a.Prompt.NamesFile(name) }) {
		return having(Document, Incidental)
	}
	if records := having(Records, Plain); len(records) > 0 && (len(records) == 1 || a.Prompt.Text == "") {
		return records
	}
	settings := having(Settings, Plain)
	if a.Prompt.Text == "" || len(settings) == 1 && settings[0].count(Plain) <= fewSettings && !a.addsTraces(settings[0]) {
		return settings
	}
	return nil
}

// addsTraces reports whether a file that the application writes unasked has gained a key of no known default.
// Merely opening a dialog adds such keys, so they are no task unless the prompt accounts for them.
func (a *Analysis) addsTraces(file *File) bool {
	return a.ChangesUnasked(file) && slices.ContainsFunc(file.Edits, func(e Edit) bool {
		_, hasDefault := file.Defaults[e.Trail.Path()]
		return e.Standing == Plain && e.Kind == Added && !hasDefault
	})
}

func (f *File) count(standing Standing) (count int) {
	for _, edit := range f.Edits {
		if edit.Standing == standing {
			count++
		}
	}
	return count
}

func (a *Analysis) insistsOnFile(file string) bool {
	for place := range a.insisted {
		if strings.HasPrefix(place, file+":") {
			return true
		}
	}
	return false
}

// standing is that of a file's likeliest change.
func (a *Analysis) standing(file *File) Standing {
	_, idleHas := a.idle[file.Name]
	switch {
	case a.insisted[file.Name+":"]:
		return Asked
	case file.Class == Bookkeeping && !a.isAbout(file.Name):
		return Own
	case file.Kind == Removed && a.idle != nil && !idleHas:
		return Noise
	case file.Class == Document && (file.Kind != Edited || !file.Readable()), file.Kind == Renamed:
		return Plain
	case file.Kind == Removed && a.Prompt.NamesFile(file.Name):
		return Asked
	case file.Kind == Removed && file.Class == Records && file.Readable():
		return Plain
	}
	return file.best()
}

func (f *File) best() Standing {
	best := Noise
	for _, edit := range f.Edits {
		best = min(best, edit.Standing)
	}
	return best
}

// isAbout reports whether the prompt is about a file of bookkeeping, as "clear the recent files" is.
func (a *Analysis) isAbout(name string) bool {
	base := path.Base(name)
	return !inUsersFolder(name) && !backupName.MatchString(base) && slices.ContainsFunc(content.NameWords(base), func(word string) bool {
		return ownFolders[word] && a.Prompt.words.HasStem(word)
	})
}

// markGoals marks the edits of a file that are the task.
func (a *Analysis) markGoals(f *File) {
	best := f.best()
	if f.From != "" || f.Old == nil && f.Written() {
		best = min(best, Plain) // Making the file is enough of a task.
	}
	takesPlain := a.plainGoals(f)
	for i := range f.Edits {
		edit := &f.Edits[i]
		edit.Goal = edit.Standing <= min(best, Incidental) || edit.Standing == Plain && takesPlain(*edit)
		if !edit.Goal && edit.Why == "" {
			edit.Why = "the prompt does not account for it"
		}
		for k := range edit.Fields {
			field := &edit.Fields[k]
			field.Goal = edit.Goal && field.Standing <= max(edit.Standing, Plain)
		}
	}
}

// plainGoals says which edits that nothing speaks for or against are a part of the task, beside those that the prompt asks for.
func (a *Analysis) plainGoals(f *File) func(Edit) bool {
	switch {
	case f.Class == Document && (f.Old != nil || f.Written()):
		return func(Edit) bool { return true }
	case f.Class == Document: // The rest of a new file is more often defaults that the application wrote out.
		return func(e Edit) bool {
			return Prose(e.Trail.Last().Node()) || e.Trail.Last().Node().Type == content.Picture || !f.Is(content.StoredInOrder|content.Store)
		}
	case f.Class == Records: // A new row or another number that the prompt does not give is a trace of the route.
		return func(e Edit) bool {
			text := e.Trail.Last().Node().Text
			return f.Old != nil && (e.Kind != Added || e.Fields == nil) && (!numeric.MatchString(text) || flagLike(text) || parentNames.Any(namingWords(e.Trail)...))
		}
	}
	// A prompt that names no setting may be in another language, and so may still ask for one that has changed.
	unnamed := f.count(Plain) <= fewSettings &&
		!slices.ContainsFunc(f.texts(), func(e Edit) bool { return e.Standing == Asked && a.Prompt.names(e.Trail) })
	return func(e Edit) bool {
		_, hasDefault := f.Defaults[e.Trail.Path()]
		return unnamed && (e.Kind == Edited || hasDefault)
	}
}

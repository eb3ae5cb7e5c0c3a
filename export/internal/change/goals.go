package change

import (
	"path"
	"slices"
	"strings"

	"rea/internal/content"
)

// chooseGoals picks the files that the task is to change, and the edits in them.
func (a *Analysis) chooseGoals() {
	standings := map[*File]Standing{}
	for _, file := range a.Files {
		standings[file] = a.standing(file)
		file.Goal = file.Class == Document && standings[file] <= Plain
	}
	// Where a document changed, an application's own files that have its words merely remember them.
	inDocument := len(a.Goals()) > 0
	for _, file := range a.Files {
		if file.Class != Document && standings[file] == Asked {
			file.Goal = !inDocument || slices.ContainsFunc(file.Edits, a.reading.judge(file, a).asksFor) || a.reading.insists(file.Name)
		}
	}
	for _, resort := range a.resorts() {
		if len(a.Goals()) > 0 {
			break
		}
		for _, file := range a.Files {
			file.Goal = file.Class == resort.class && standings[file] == resort.standing
		}
	}
	for _, file := range a.Goals() {
		file.markGoals()
	}
}

// A resort is a kind of change that is taken for the task where no likelier one was made.
type resort struct {
	class    Class
	standing Standing
}

func (a *Analysis) resorts() []resort {
	resorts := []resort{{Records, Plain}, {Document, Incidental}, {Settings, Plain}, {Records, Incidental}, {Settings, Incidental}}
	if a.Said.Any("turn", "switch", "enable", "disable", "preference", "preferences", "setting", "settings", "option", "options", "configure", "default") {
		return append([]resort{{Settings, Plain}}, resorts...)
	}
	return resorts
}

// Goals lists the files that the task is to change.
func (a *Analysis) Goals() []*File {
	return slices.DeleteFunc(slices.Clone(a.Files), func(file *File) bool { return !file.Goal })
}

func (r *reading) insists(file string) bool {
	for place := range r.insisted {
		if strings.HasPrefix(place, file+":") {
			return true
		}
	}
	return false
}

// asksFor reports whether the prompt has the whole name of a setting, and that name is more than a word.
func (j *judge) asksFor(edit Edit) bool {
	return slices.ContainsFunc(append([]Edit{edit}, edit.Fields...), func(field Edit) bool {
		words := telling(nameWords(Label(named(field.Trail))))
		return field.Standing == Asked && len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !j.prompt.hasStem(word) })
	})
}

// standing is that of a file's likeliest change.
func (a *Analysis) standing(file *File) Standing {
	_, idleHas := a.reading.idle[file.Name]
	switch {
	case a.reading.insisted[file.Name+":"]:
		return Asked
	case file.Class == Bookkeeping && !a.namesFile(file.Name):
		return Own
	case file.Kind == Removed && a.reading.idle != nil && !idleHas:
		return Noise
	case file.Class == Document && (file.Kind != Edited || !file.Readable()), file.Kind == Renamed:
		return Plain
	case file.Kind == Removed && file.Class == Records && file.Readable():
		return Plain
	}
	best := Noise
	for _, edit := range file.Edits {
		best = min(best, edit.Standing)
	}
	return best
}

// namesFile reports whether the prompt is about a file of bookkeeping, as "clear the recent files" is.
func (a *Analysis) namesFile(name string) bool {
	base := path.Base(name)
	return !backupName.MatchString(base) && slices.ContainsFunc(nameWords(base), func(word string) bool {
		return ownFolders[word] && a.reading.prompt.hasStem(word)
	})
}

// markGoals takes the plain edits of the user's own data to be a part of the
// task. Among settings, and in a new file, they are more often defaults that the
// application wrote out, and count only where nothing is likelier.
func (f *File) markGoals() {
	best := Noise
	for _, edit := range f.Edits {
		best = min(best, edit.Standing)
	}
	bar := max(best, Plain)
	if f.Class >= Settings || f.Old == nil && !f.written() {
		bar = best
	}
	if f.From != "" || f.Old == nil && f.written() {
		bar = min(bar, Plain) // Making the file is enough of a task.
	}
	for i := range f.Edits {
		edit := &f.Edits[i]
		node := edit.Trail.Last().Node()
		edit.Goal = edit.Standing <= min(bar, Incidental) || edit.Standing == Plain && f.Class == Document && Prose(node)
		for k := range edit.Fields {
			field := &edit.Fields[k]
			field.Goal = edit.Goal && field.Standing <= max(edit.Standing, Plain)
		}
	}
}

// Formatted reports whether the task is to change how something in the file looks.
func (f *File) Formatted() bool {
	return slices.ContainsFunc(f.Edits, func(edit Edit) bool { return edit.Goal && edit.Trail.Last().Node().Is(content.Formatting) })
}

package change

import (
	"maps"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format"
)

// Ignored lists patterns for the names under which a file holds only stamps,
// ids and bookkeeping, and which therefore no guard should read.
func (a *Analysis) Ignored(file *File) []string {
	if file.written() && file.Class == Document {
		return nil
	}
	own := map[string]bool{} // by label: whether every node that has it is the application's own
	views := map[step]bool{}
	for _, read := range []*content.File{file.Old, file.New} {
		RootOf(read).Walk(func(node *content.Node) bool {
			label := Label(node)
			if ownSoFar, seen := own[label]; label == "" || seen && !ownSoFar || node.Is(content.Formatting) {
				return !node.Is(content.Formatting)
			}
			if _, seen := views[stepOf(node)]; !seen {
				views[stepOf(node)] = viewWord(node, file.Class) != "" || isStyle(node) && !a.reading.asksForLooks() && !file.asksWithin(node)
			}
			own[label] = views[stepOf(node)] || stamped(node) || countsIDs(node)
			return !own[label]
		})
	}
	if version := RootOf(file.Old).Child("@version"); version != nil && !slices.ContainsFunc(file.Old.Root.Children, hasVersion) {
		own[version.Name] = true // the version of the file's format
	}
	for _, node := range RootOf(file.Old).Children {
		if file.Class == Records && slices.Contains([]string{"x", "y", "width", "height", "hidden"}, Label(node)) {
			own[Label(node)] = true // the window in which a note was last shown
		}
	}
	var patterns []string
	for _, label := range slices.Sorted(maps.Keys(own)) {
		if own[label] {
			patterns = append(patterns, strings.NewReplacer(`\`, `\\`, `*`, `\*`).Replace(label))
		}
	}
	if file.Class >= Settings {
		patterns = slices.DeleteFunc(patterns, func(label string) bool { return Ignores(SettingViewPatterns, label) })
		patterns = append(patterns, SettingViewPatterns...)
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return a.insistsOn(file, pattern) })
}

// asksWithin reports whether a goal lies in a node of this name.
func (f *File) asksWithin(node *content.Node) bool {
	return slices.ContainsFunc(f.Edits, func(edit Edit) bool {
		return edit.Goal && slices.ContainsFunc(edit.Trail, func(pair Pair) bool { return Label(pair.Node()) == Label(node) })
	})
}

func hasVersion(node *content.Node) bool {
	return node.Child("@version") != nil || slices.ContainsFunc(node.Children, hasVersion)
}

func (a *Analysis) insistsOn(file *File, pattern string) bool {
	for place := range a.reading.insisted {
		rest, ok := strings.CutPrefix(place, file.Name+":")
		steps, _ := content.ParsePath(rest)
		if ok && slices.ContainsFunc(steps, func(s content.Step) bool {
			return Ignores([]string{pattern}, s.Name[0]) || s.Key != nil && Ignores([]string{pattern}, s.Key[0])
		}) {
			return true
		}
	}
	return false
}

// Ignores reports whether one of the patterns fits a name.
func Ignores(patterns []string, name string) bool {
	return name != "" && slices.ContainsFunc(patterns, func(pattern string) bool { return content.ParseGlob(pattern).Matches(name) })
}

// IgnoredBy reports whether one of the patterns fits a step of the trail.
func (t Trail) IgnoredBy(patterns []string) bool {
	return slices.ContainsFunc(t[1:], func(pair Pair) bool {
		return Ignores(patterns, pair.Node().Name) || Ignores(patterns, pair.Node().Key)
	})
}

// Kept lists the seed's files that are the user's and that the task leaves alone:
// every document, and the records that no run was seen to change.
func (a *Analysis) Kept() []*File {
	changed := map[string]*File{}
	for _, file := range a.Files {
		if changed[file.Name] = file; file.Kind == Renamed {
			changed[file.From] = file
		}
	}
	var kept []*File
	for _, name := range a.Seed.Names() {
		file := changed[name]
		if file == nil && a.mayKeep(name) {
			file = &File{Name: name, Kind: Edited}
			if file.Old, file.Problem = a.recall(a.Seed, name); file.Old != nil {
				file.New, file.Format = file.Old, file.Old.Format
			}
			file.Class = classify(name, file.Old)
			a.reading.judge(file, a)
		}
		if file != nil && !file.Goal && file.Kind == Edited && a.keeps(file) {
			kept = append(kept, file)
		}
	}
	return kept
}

// mayKeep spares reading the many files of a profile that are no records of the user's.
func (a *Analysis) mayKeep(name string) bool {
	class := classify(name, nil)
	beside := slices.ContainsFunc(a.Goals(), func(goal *File) bool { return goal.Class == Records && path.Dir(goal.Name) == path.Dir(name) })
	return class == Document || class == Records && (beside || strings.HasPrefix(name, ".local/share/")) || a.reading.insists(name)
}

func (a *Analysis) keeps(file *File) bool {
	switch {
	case a.reading.insists(file.Name):
		return true
	case file.Class == Document:
		return file.Readable() || format.SameBytes(a.Seed, a.End, file.Name)
	case file.Class != Records || !file.Readable() || !a.mayKeep(file.Name):
		return false
	}
	others := slices.Concat(a.against(file, file.Old, a.Seed, a.reading.idle), a.against(file, file.Old, a.Seed, a.reading.replay))
	return !slices.ContainsFunc(file.Edits, func(edit Edit) bool { return edit.Standing < Own }) &&
		!slices.ContainsFunc(others, func(edit Edit) bool { return edit.Kind != Edited })
}

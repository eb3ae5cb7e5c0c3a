package change

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
)

// Ignored is the names under which a file holds only stamps, ids and bookkeeping, and which no guard should read.
type Ignored map[string]bool

// Ignored finds those names in a file.
func (a *Analysis) Ignored(file *File) Ignored {
	if file.Written() {
		return nil
	}
	own := ownLabels(file)
	if version := RootOf(file.Old).Child("@version"); version != nil && !slices.ContainsFunc(file.Old.Root.Children, hasVersion) {
		own[version.Name] = true // the version of the file's format
	}
	for _, node := range RootOf(file.Old).Children {
		if file.Class == Records && (slices.Contains(placeNames, Label(node)) || Label(node) == "hidden") {
			own[Label(node)] = true // the window in which a note was last shown
		}
	}
	if file.Class >= Settings {
		for _, name := range placeNames {
			own[name] = true
		}
	}
	maps.DeleteFunc(own, func(label string, isOwn bool) bool { return !isOwn || a.insistsOn(file, label) })
	return own
}

// ownLabels says of each label in a file whether every node that has it is the application's own.
func ownLabels(file *File) Ignored {
	asked, edited := map[string]bool{}, map[string]bool{}
	for _, edit := range file.Edits {
		edited[Label(edit.Trail.Last().Node())] = true
		for _, pair := range edit.Trail {
			groupsSettings := file.Class == Settings && pair != edit.Trail.Last()
			asked[Label(pair.Node())] = asked[Label(pair.Node())] || edit.Goal && (file.Class == Document || groupsSettings || isStyle(pair.Node()))
		}
	}
	own := Ignored{}
	byName := map[step]bool{}
	for _, read := range []*content.File{file.Old, file.New} {
		RootOf(read).Walk(func(node *content.Node) bool {
			label := Label(node)
			if ownSoFar, seen := own[label]; label == "" || seen && !ownSoFar || node.Is(content.Formatting) {
				return !node.Is(content.Formatting)
			}
			if _, seen := byName[stepOf(node)]; !seen {
				byName[stepOf(node)] = !asked[label] && (isStyle(node) || remembersView(node, file.Class, edited[label]))
			}
			own[label] = byName[stepOf(node)] || stamped(node) || countsIDs(node)
			return !own[label]
		})
	}
	return own
}

// remembersView reports whether a node is named as a note of the application's. A switch that
// no run was seen to flip, such as restore_session, is a setting all the same.
func remembersView(node *content.Node, class Class, edited bool) bool {
	word := viewWord(node, class)
	isSwitch := class >= Settings && flags[strings.ToLower(node.Text)] && !edited &&
		!NewVocabulary(strings.Join(content.NameWords(Label(node)), " ")).Any("maximized", "maximised", "fullscreen")
	return word != "" && !isSwitch
}

func hasVersion(node *content.Node) bool {
	return node.Child("@version") != nil || slices.ContainsFunc(node.Children, hasVersion)
}

func (a *Analysis) insistsOn(file *File, label string) bool {
	for place := range a.insisted {
		rest, ok := strings.CutPrefix(place, file.Name+":")
		steps, _ := content.ParsePath(rest)
		if ok && slices.ContainsFunc(steps, func(s content.Step) bool { return s.Name[0] == label || s.Key != nil && s.Key[0] == label }) {
			return true
		}
	}
	return false
}

// Patterns spells the names for a check, in order.
func (i Ignored) Patterns() []string {
	var patterns []string
	for _, name := range slices.Sorted(maps.Keys(i)) {
		patterns = append(patterns, Pattern(name))
	}
	return patterns
}

var patternEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`)

// Pattern spells the pattern that fits only one name.
func Pattern(name string) string { return patternEscapes.Replace(name) }

// Covers reports whether a step of the trail has one of the names.
func (i Ignored) Covers(trail Trail) bool {
	return len(i) > 0 && slices.ContainsFunc(trail[1:], func(pair Pair) bool { return i[pair.Node().Name] || i[pair.Node().Key] })
}

// InsistsOnWord reports whether a rejected example differs under a name that has a word.
func (a *Analysis) InsistsOnWord(file *File, word string) bool {
	for place := range a.insisted {
		if rest, ok := strings.CutPrefix(place, file.Name+":"); ok && slices.Contains(content.NameWords(rest), word) {
			return true
		}
	}
	return false
}

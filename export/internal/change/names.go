package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
)

// This file holds every list of names that the package has. They are the names
// that programs give their fields and files, never a prompt's words. They are
// matched on whole words, and come after what was measured and what the prompt gives.

var (
	// fillers say nothing of which value or which setting is meant.
	fillers = NewVocabulary(`a an and as at be by for from in is it its my of on or so that the then this to with
		true false yes no none null 0 1 uint32 int32 int64 value val item prop property attribute entry option key
		enable enabled use set`)
	flags = NewVocabulary("true false yes no on off none null")

	// chosenValues look just like stamps, though a person picks them.
	chosenValues = NewVocabulary(`due start end begin deadline birth birthday alarm remind reminder scheduled until from to when
		dtstart dtend exdate expires phone isbn`)
	idNames = NewVocabulary("id uid uuid guid rowid oid pk")

	// viewNames are what an application remembers of a window or of its own doings, wherever it keeps it.
	viewNames = NewVocabulary(`selection selections selected cursor caret scroll zoom viewport recent recents recently mru
		generator revision expanded collapsed folded ui focus focused modified mtime ctime atime accessed fts
		created creation updated edited cdate mdate preview thumbnail`)
	// viewGroups mean that only as the last word of a group's name.
	viewGroups = NewVocabulary("history meta metadata display view views layout geometry window windows session statistics log undo namedview visits")
	// windowNames mean it among settings, where no record of the user's could have such a name.
	windowNames = NewVocabulary(`window windows win geometry maximized maximised fullscreen pane paned panes sash splitter
		history session state position pos dialog dock perspective opened previous latest chooser current tip tips`)
	// placeNames mean it among settings, as a field's whole name.
	placeNames = []string{"x", "y", "width", "height"}

	// styleNames group what says how things look, in a format that has no reader of its own.
	styleNames = NewVocabulary("style styles font fonts colinfo rowinfo")
	// sizeNames change as a result of an edit, as a box grows with its label.
	sizeNames = NewVocabulary("x y w h width height pos position bb bbox corner left top right bottom offset size length len unit")
	// orderNames number a record among those that share its parentNames.
	orderNames  = NewVocabulary("seq sequence order sort rank index position")
	parentNames = NewVocabulary("parent father folder list group category playlist")
	// counterNames count edits or things.
	counterNames = NewVocabulary("max count counter next seq sequence version serial total checksum hash crc usn order sort rank index dirty")

	// ownFolders mark a file or folder of an application's as one that holds nothing of the user's.
	ownFolders = NewVocabulary(`backup backups autosave recovery recent recents recently history session sessions state
		thumbnails thumbs cache tmp temp trash crash undo mru geometry lastfiles webkit hsts cookies`)
	settingFiles = regexp.MustCompile(`(?i)conf|pref|setting|option|registry|profile|accel|\.ini$|\.cfg$|rc$`)
	backupName   = regexp.MustCompile(`(?i)~$|^#.*#$|^~\$|\.(?:bak|bkp|backup|old|orig|swp|tmp|temp|autosave|emergency|saved)\d*(?:\.|$)|\.~\d+~$|-(?:wal|shm|journal)$`)
)

// WindowWords lists the words that mark a setting as a note of how the windows were left.
func WindowWords() []string {
	words := []string{"last", "recent", "recovery", "mru", "zoom"}
	for word := range windowNames {
		words = append(words, word)
	}
	slices.Sort(words)
	return words
}

// Label is the name by which a person, or an ignore pattern, knows a node.
func Label(node *content.Node) string {
	if node.Key != "" {
		return node.Key
	}
	return node.Name
}

// viewWord returns the word of a node's name that marks it as the application's own, or "".
func viewWord(node *content.Node, class Class) string {
	label := Label(node)
	if class != Settings {
		label = path.Base(label)
	}
	words := content.NameWords(label)
	group := len(node.Children) > 0 && node.Text == ""
	for i, word := range words {
		switch last := i == len(words)-1; {
		case viewNames[word],
			word == "last" && !last && words[i+1] != "name",
			word == "window" && sizeNames.Any(words...),
			(word == "current" || word == "active") && class == Document && node.Is(content.Attribute),
			group && last && (viewGroups[word] || strings.HasSuffix(word, "history") || strings.HasSuffix(word, "visits")),
			class >= Settings && (windowNames[word] || len(words) == 1 && slices.Contains(placeNames, word)):
			return word
		}
	}
	return ""
}

// isStyle reports whether a node groups formatting.
func isStyle(node *content.Node) bool {
	return len(node.Children) > 0 && styleNames[strings.ToLower(strings.TrimPrefix(Label(node), "@"))]
}

// countsIDs reports whether a field keeps the highest or next id, row or column, which any retyping may raise.
func countsIDs(node *content.Node) bool {
	if whole := node.Text != "" && strings.Trim(node.Text, "0123456789") == ""; !whole || len(node.Name) < 5 {
		return false
	}
	words := content.NameWords(node.Name)
	counted := slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "id") || word == "row" || word == "col" })
	return len(words) == 2 && counted && counterNames.Any(words...)
}

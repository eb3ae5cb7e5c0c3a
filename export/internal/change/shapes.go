package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/evidence/role"
	"rea/internal/content"
)

// This file holds the rules by shape and by name. They come second to what the
// prompt says and what was measured, and they name no application.

var (
	stamp = regexp.MustCompile(`^(?:u?int\d+ )?'?(?:` +
		`\d{4}-?\d\d-?\d\d[T _]\d\d:?\d\d(?::?\d\d)?(?:[.,]\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?|` + // ISO 8601
		`(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) \d\d:\d\d:\d\d(?: [+\w]+){0,2}|` + // asctime, RFC 822
		`[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?|` + // seconds since 1970, or parts of them
		`24[56]\d{4}\.\d{3,})'?$`) // Julian days
	clock  = regexp.MustCompile(`\d\d:\d\d:\d\d|\d{8}T\d{6}|[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-|\b[12]\d{9}\b`)
	random = regexp.MustCompile(`^'?\{?(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{24,})\}?'?$`)
	colour = regexp.MustCompile(`^#[0-9a-fA-F]{3,16}$`)
	// measures are coordinates: a list of numbers, or one with a long fraction.
	measures = regexp.MustCompile(`^[(\[]?-?\d+(?:\.\d+)?(?:(?:[,; ]+-?\d+(?:\.\d+)?)+|\.\d{3,}[a-z]{0,2})[)\]]?$`)
	numeric  = regexp.MustCompile(`^(?:u?int\d+ )?-?\d+(?:\.\d+)?[a-z]{0,2}$`)
	encoded  = regexp.MustCompile(`^[A-Za-z0-9+/=\n]{200}`)
	dated    = regexp.MustCompile(`(?:^|\D)20\d\d(?:\D|$)`)
	location = regexp.MustCompile(`(?:^|['" =])(?:file://|/home/|/tmp/|~/)`)
	fileName = regexp.MustCompile(`\.[A-Za-z]\w{0,8}\W*$`)
	// randomName finds a part of a file's name that a program made up.
	randomName = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{16,}|\d{8}[-_T]?\d{2,}|\d{4}-\d\d-\d\d[-_T ]\d\d[-:.\d]*\d`)
)

var (
	// chosenTimes name times that a person picks, which look just like stamps.
	chosenTimes = NewVocabulary("due start end begin deadline birth birthday alarm remind reminder scheduled until from to when dtstart dtend expires")
	madeTimes   = NewVocabulary("created creation modified updated changed added saved mtime ctime")
	ownIDs      = NewVocabulary("id xid uid uuid guid rowid oid pk")

	// viewNames are what an application remembers of a window or of its own doings, wherever it keeps it.
	viewNames = NewVocabulary(`selection selections selected cursor caret scroll zoom viewport recent recents recently mru
		generator revision expanded collapsed folded ui focus focused modified mtime ctime atime accessed fts
		created creation updated cdate mdate preview thumbnail`)
	// documentViewNames mean that only as the name of a group within a document.
	documentViewNames = NewVocabulary("history meta metadata display view views layout geometry window windows session statistics log undo namedview")
	// settingViewNames mean it among settings, where no record of the user's could have such a name.
	settingViewNames = NewVocabulary(`window windows win geometry maximized maximised fullscreen pane paned panes sash splitter
		history session state position pos x y width height dialog dock perspective opened previous latest count version
		search find replace chooser tip tips current`)

	// styleNames group, in a format that we have no reader for, what says how things look.
	styleNames = NewVocabulary("style styles font fonts colinfo rowinfo")

	// sizeNames change as a result of an edit, as a box grows with its label.
	sizeNames = NewVocabulary("x y w h width height pos position bb bbox corner left top right bottom offset size length len unit")
	// orderNames number a record among those that share its parentNames.
	orderNames  = NewVocabulary("seq sequence order sort rank index position")
	parentNames = NewVocabulary("parent father folder list group category playlist")
	// counterNames count edits or things.
	counterNames = NewVocabulary("max count counter next seq sequence version serial total checksum hash crc usn order sort rank index dirty")
)

// SettingViewPatterns ignore, among settings, bookkeeping that the demonstration did not happen to write.
var SettingViewPatterns = []string{
	"*window*", "*geometry*", "*maximi*", "*fullscreen*", "*recent*", "*history*", "*session*", "*state*", "last*", "*-last*", "*_last*",
	"*zoom*", "*pane*", "*position*", "*dialog*", "*chooser*", "*search*", "*find*", "*mru*", "*current*", "width", "height", "x", "y",
}

// A Class is what a file is to its user.
type Class int

// The classes.
const (
	Document    Class = iota // a file that the user sees and names
	Records                  // the user's data, in the application's own folder
	Settings                 // how the application behaves
	Bookkeeping              // what the application keeps for itself
)

var (
	backupName = regexp.MustCompile(`(?i)~$|^#.*#$|^~\$|\.(?:bak|bkp|backup|old|orig|swp|tmp|temp|autosave|emergency|saved)\d*(?:\.|$)|\.~\d+~$|-(?:wal|shm|journal)$`)
	ownFolders = NewVocabulary(`backup backups autosave recovery recent recents recently history session sessions state
		thumbnails thumbs cache tmp temp trash crash undo mru geometry lastfiles webkit hsts cookies`)
	settingFiles = regexp.MustCompile(`(?i)conf|pref|setting|option|registry|profile|accel|\.ini$|\.cfg$|rc$`)
)

// BackupPatterns ignore the copies that an application leaves beside a document.
var BackupPatterns = []string{"*~", "*.bak", "*.autosave", ".*"}

// classify goes by a file's name and, if it has been read, its content.
func classify(name string, read *content.File) Class {
	var format content.Format
	if read != nil {
		format = read.Format
	}
	hidden := strings.HasPrefix(name, ".") || strings.Contains(name, "/.")
	switch base := path.Base(name); {
	case backupName.MatchString(base) || role.Transient(name) != "":
		return Bookkeeping
	case !hidden:
		return Document
	case format == content.Dconf:
		return Settings
	case ownFolders.Any(nameWords(strings.TrimPrefix(name, ".local/state/"))...) || !strings.HasPrefix(name, "."):
		return Bookkeeping
	case format == content.SQLite:
		return Records
	case format == content.Keyfile && !strings.HasPrefix(name, ".local/share/") || settingFiles.MatchString(base) || read != nil && hasWindow(read.Root):
		return Settings
	}
	return Records
}

// isStyle reports whether a node groups formatting.
func isStyle(node *content.Node) bool {
	return len(node.Children) > 0 && styleNames[strings.ToLower(strings.TrimPrefix(Label(node), "@"))]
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

// Label is the name by which a person, or an ignore pattern, knows a node.
func Label(node *content.Node) string {
	if node.Key != "" {
		return node.Key
	}
	return node.Name
}

// stamped reports whether a field holds a time or an id that the application gives it.
func stamped(node *content.Node) bool {
	text := node.Text
	if text == "" || len(text) > 128 {
		return false
	}
	if stamp.MatchString(text) || random.MatchString(text) {
		words := nameWords(Label(node))
		return !chosenTimes.Any(words...) && !slices.ContainsFunc(words, func(w string) bool { return w == "phone" || w == "isbn" })
	}
	name := strings.ToLower(strings.TrimLeft(Label(node), "@_"))
	return ownIDs[name] && (content.Serial(text) || strings.HasSuffix(name, "uid"))
}

// countsIDs reports whether a field keeps the highest or next id, row or column, which any retyping may raise.
func countsIDs(node *content.Node) bool {
	if whole := node.Text != "" && strings.Trim(node.Text, "0123456789") == ""; !whole || len(node.Name) < 5 {
		return false
	}
	words := nameWords(node.Name)
	counted := ownIDs.Any(words...) || slices.Contains(words, "row") || slices.Contains(words, "col")
	return len(words) == 2 && counted && counterNames.Any(words...)
}

// viewWord returns the word of a node's name that marks it as the application's own, or "".
func viewWord(node *content.Node, class Class) string {
	words := nameWords(path.Base(Label(node)))
	if class == Settings {
		words = nameWords(Label(node))
	}
	group := len(node.Children) > 0 && node.Text == ""
	for i, word := range words {
		switch {
		case viewNames[word],
			word == "last" && i+1 < len(words) && words[i+1] != "name",
			word == "window" && sizeNames.Any(words...),
			word == "current" && class == Document && strings.HasPrefix(node.Name, "@"),
			word == "active" && node.Name == "@active" && class == Document,
			group && documentViewNames[word] && i == len(words)-1,
			class >= Settings && settingViewNames[word]:
			return word
		}
	}
	return ""
}

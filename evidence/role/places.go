package role

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/internal/files/memfs"
)

const trash = ".local/share/Trash"

// sharedPlaces belong to the desktop and its toolkits, whichever application writes them.
var sharedPlaces = []string{
	".cache", ".dbus", ".pki", ".ICEauthority", ".Xauthority", ".xsession-errors",
	".config/dconf", ".config/xfce4", ".config/pulse", ".config/ibus", ".config/enchant", ".config/openbox",
	".config/gtk-2.0", ".config/gtk-3.0", ".config/gtk-4.0", ".config/mimeapps.list",
	".config/user-dirs.dirs", ".config/user-dirs.locale",
	".config/QtProject.conf", ".config/QtProject", ".config/Trolltech.conf",
	".local/share/recently-used.xbel", ".local/share/gvfs-metadata", ".local/share/keyrings",
	".local/share/webkitgtk", ".local/share/RecentDocuments", trash,
}

// chosenSettings are the shared places that hold what a person chooses, and not what toolkits remember.
var chosenSettings = []string{
	".config/mimeapps.list", ".config/user-dirs.dirs", ".config/gtk-3.0/bookmarks", ".config/xfce4", ".config/enchant",
}

// commonFolders hold many applications' files, so a file directly in one is owned alone.
var commonFolders = []string{".", ".config", ".cache", ".local", ".local/share", ".local/state"}

func isShared(name string) bool {
	// GLib saves the recent files through a sibling with a random suffix.
	return enclosing(sharedPlaces, name) != "" || strings.HasPrefix(name, ".local/share/recently-used.xbel.")
}

var (
	// No person gives a document one of these names.
	anyLock = regexp.MustCompile(`(?is)^(\.lock|\.parentlock|lockfile|singleton(lock|socket|cookie)|\.~lock\..*#|\..*[._-]lock|~\$.*|\.#.*|\..*\.(kate-)?sw[o-p])$`)
	// These count only among an application's own files: a project has its Cargo.lock and its logs/.
	stateLock   = regexp.MustCompile(`(?is)^(lock|.*\.(lock|lockfile|pid))$`)
	stateLog    = regexp.MustCompile(`(?is)(^|/)(logs?/|([^/]*\.log(\.\d+|\.old)?|log(\.\d+|\.old|\.txt)?)$)`)
	stateCache  = regexp.MustCompile(`(?is)(^|/)([^/]*caches?|thumbnails|crashpad|crash reports)/|\.cache$`)
	levelDBData = regexp.MustCompile(`(^|/)\d{6,}\.log$`)
)

func isLock(name string) bool {
	return strings.EqualFold(path.Ext(name), ".lck") || anyLock.MatchString(path.Base(name))
}

// Transient returns "lock", "log" or "cache" for a home-relative file that an
// application makes for one run and does without, and "" for any other.
func Transient(name string) string {
	switch {
	case memfs.Under(name, trash):
		return ""
	case isLock(name), strings.HasSuffix(name, "-shm"):
		return "lock"
	case !isHidden(name):
		return ""
	case stateLock.MatchString(path.Base(name)):
		return "lock"
	case stateLog.MatchString(name) && !levelDBData.MatchString(name):
		return "log"
	case stateCache.MatchString(name):
		return "cache"
	}
	return ""
}

// folderOf returns what is owned on a file's account: its folder, or itself in a common one.
func folderOf(name string) string {
	if folder := path.Dir(name); !slices.Contains(commonFolders, folder) {
		return folder
	}
	return name
}

// Place returns the entry of the home, or of a common folder such as .config, that is or holds a
// home-relative name. It is "" for a common folder itself, and in a place that the desktop shares.
func Place(name string) string {
	if isShared(name) || slices.Contains(commonFolders, name) {
		return ""
	}
	for !slices.Contains(commonFolders, path.Dir(name)) {
		name = path.Dir(name)
	}
	return name
}

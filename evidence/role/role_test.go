package role

import (
	"slices"
	"testing"

	"rea/evidence"
)

const home = "/home/ada"

// capture has seen each of changed change, and has kept each of kept.
func capture(private bool, changed, kept []string) *evidence.Capture {
	c := &evidence.Capture{}
	c.Host = evidence.Host{Home: home, Private: private}
	c.Application.StateDirectories = []evidence.StateDirectory{
		{Path: home + "/.config/pad"}, {Path: home + "/.cache/pad", ExistsAtStart: true},
		{Path: home + "/.padrc"}, {Path: home + "/.local/state/pad"},
	}
	c.Application.HelperDirectories = []string{home + "/.config/converter"}
	c.SelectedPaths = []string{home + "/Projects/book", home + "/.plugins/list"}
	c.Session.Windows = []evidence.Window{{Titles: []evidence.Title{{Title: "*~/Letters/to bob.txt - Pad"}, {Title: "[top.txt] /home/user/x"}}}}
	c.Session.OpenedFiles = []evidence.OpenedFile{{Path: home + "/.local/share/vendor/db"}, {Path: home + "/.fonts/a.ttf"}}
	var checkpoint evidence.Checkpoint
	for _, name := range changed {
		checkpoint.Changes = append(checkpoint.Changes, evidence.NewChange(home+"/"+name, nil, &evidence.Entry{Type: evidence.TypeFile}))
	}
	for _, name := range kept {
		checkpoint.Retained = append(checkpoint.Retained, evidence.Retained{Path: home + "/" + name})
	}
	c.Checkpoints = []evidence.Checkpoint{checkpoint}
	return c
}

func TestRoleAndOwnedPathOfAChangedFile(t *testing.T) {
	for _, test := range []struct {
		name    string
		private bool
		role    Role
		reason  string
		owned   string
	}{
		{".local/share/Trash/files/to bob.txt", false, SharedDesktop, reasonTrash, ""},
		{".config/pad/deep/rc", false, ApplicationState, reasonStateDirectory, ".config/pad"},
		{".padrc", false, ApplicationState, reasonStateDirectory, ".padrc"},
		{".cache/pad/x", true, SharedDesktop, reasonService, ""},
		{"Letters/to bob.txt", false, Document, reasonTitle, "Letters"},
		{"top.txt", false, Document, reasonTitle, "top.txt"},
		{"Other/op.txt", false, Unrelated, "", ""},
		{"Other/user", false, Unrelated, "", ""},
		{"Projects/book/one/a.md", false, Document, reasonSelected, "Projects/book"},
		{"Projects/book/.~lock.a#", false, ApplicationState, reasonSelected, ""},
		{".plugins/list", false, ApplicationState, reasonSelected, ".plugins/list"},
		{".local/share/vendor/db", false, ApplicationState, reasonOpened, ".local/share/vendor"},
		{".config/gtk-3.0/bookmarks", true, SharedDesktop, reasonService, ""},
		{".config/converter/rc", true, Unrelated, reasonHelper, ""},
		{".local/share/Trash/files/a.log", true, SharedDesktop, reasonTrash, trash},
		{".vendor/pad/x7f3.profile/prefs", true, ApplicationState, reasonPrivate, ".vendor"},
		{".config/vendor.ini", false, Unrelated, "", ""},
		{".config/vendor.ini", true, ApplicationState, reasonPrivate, ".config/vendor.ini"},
		{"Desktop/out.pdf", true, Document, reasonPrivate, "Desktop"},
	} {
		c := capture(test.private, []string{test.name}, nil)
		files := Of(c)
		reason, owned := append(files[0].Reasons, "")[0], append(Owned(c, files), "")[0]
		if files[0].Role != test.role || reason != test.reason || owned != test.owned {
			t.Errorf("%s: got %s for %q, owning %q; want %+v", test.name, files[0].Role, reason, owned, test)
		}
	}
}

func TestUntouchedFilesAreOwnedWhereTheyAreTheApplications(t *testing.T) {
	kept := []string{".config/pad/rc", "Letters/to bob.txt", "Letters/old/a.txt", ".fonts/a.ttf", "Music/old/song", ".config/mimeapps.list", ".cache/x"}
	for private, want := range map[bool][]string{
		false: {".config/pad", "Letters", "Letters 2"},
		true:  {".config/mimeapps.list", ".config/pad", ".fonts", "Letters", "Letters 2", "Music"},
	} {
		c := capture(private, nil, kept)
		if got := Owned(c, Of(c), "Letters/old", "Letters 2"); !slices.Equal(got, want) {
			t.Errorf("private %v: got %q, want %q", private, got, want)
		}
	}
}

func TestAChoiceThatTheDesktopSharesIsOwnedInASandbox(t *testing.T) {
	const bookmarks = ".config/gtk-3.0/bookmarks"
	for private, want := range map[bool][]string{false: nil, true: {bookmarks}} {
		c := capture(private, nil, nil)
		saved := capture(private, []string{bookmarks}, []string{bookmarks}).Checkpoints[0]
		saved.Retained[0].Size = 1
		c.Checkpoints = append(c.Checkpoints, saved)
		if got := Owned(c, Of(c)); !slices.Equal(got, want) {
			t.Errorf("private %v: got %q", private, got)
		}
	}
}

func TestTransient(t *testing.T) {
	for want, names := range map[string][]string{
		"lock": {
			".config/a/lock", ".config/a/lockfile", ".config/a/4/.lock", ".config/a/SingletonLock", ".a/db.lock", ".a/.configure_lock",
			"Documents/.~lock.a.odt#", "Documents/a.LCK", "Documents/.a.kdbx.lock", "Documents/~$a.docx", "Documents/a.db-shm",
		},
		"log":   {".a/run.log", ".a/log.1", ".a/logs/today", ".a/run.log.2"},
		"cache": {".a/cache/x", ".config/a/Code Cache/js/x", ".a/fonts.cache"},
		"": {
			"Project/Cargo.lock", "Documents/ship.log", "Documents/cache/x", ".a/catalog", ".a/clock", ".a/blogs/x",
			".a/leveldb/000003.log", ".a/db-wal",
		},
	} {
		for _, name := range names {
			if got := Transient(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

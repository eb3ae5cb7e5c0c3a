package export_test

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

func zipped(name, text string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	testenv.Must(testenv.Must(archive.Create(name)).Write([]byte(text)))
	testenv.Must(0, archive.Close())
	return out.String()
}

func database(keys dconf.Keys) string { return string(testenv.Must(dconf.Write(keys))) }

func TestTheSeedHoldsAllOwnedFilesButThoseOfOneRun(t *testing.T) {
	const (
		setting  = `<item oor:path="/org.openoffice.Office.Recovery/AutoSave"><prop/></item>` + "\n"
		recovery = `<item oor:path="/org.openoffice.Office.Recovery/RecoveryList"><node/></item>` + "\n"
	)
	s := editing("Documents/untouched.txt", "x", "Documents/ship.log", "a document", "Documents/.~lock.memo.txt#", "x",
		".config/pad/lockfile", "1", ".config/pad/pad.log", "x", ".config/pad/GPUCache/0", "x", ".cache/pad/x", "x",
		".config/pad/plugins/", "", ".config/pad/registrymodifications.xcu", setting+recovery,
		`Documents/back\slash`, "x", "Music/song", "x")
	s.Steps[2].Home = s.Steps[2].Home.With(files(".config/QtProject.conf", "x"))
	b, result := exported(t, s, moving())

	equal(t, "the owned paths", result.Paths, []string{".config/pad", "Documents"})
	equal(t, "the seed", seedOf(b).Names(), []string{
		".config/pad/padrc", ".config/pad/registrymodifications.xcu", memo, "Documents/ship.log", "Documents/untouched.txt",
	})
	equal(t, "the settings", string(seedOf(b)[".config/pad/registrymodifications.xcu"]), setting)
	equal(t, "the folders", b.Manifest.Seed.Folders, []string{".config/pad/plugins"})
	contains(t, string(onDisk(b)["README.md"]), "`~/.config/QtProject.conf`: shared with the desktop", "--state-path",
		"`~/.config/pad/lockfile`: a lock", "`~/Documents/back\\slash`: agentenv would change its name")
}

func TestStatePathOwnsAChangeAfterTheFact(t *testing.T) {
	s := editing(".config/other/list", "old\n")
	s.Steps[2].Home = s.Steps[2].Home.With(files(".config/other/list", "new\n"))
	options := export.Options{Tasks: []check.Task{task("list", hasLine("new", ".config/other/list", "new"))}}
	refused(t, s, options, "not under an owned path")

	for _, spelling := range []string{".config/other/", "~/.config/other", "/home/ada/.config/other"} {
		options.StatePaths = []string{spelling}
		_, result := exported(t, s, options)
		equal(t, "the owned paths", result.Paths, []string{".config/other", ".config/pad", "Documents"})
	}
	s.Steps[0].Unkept = []string{".config/other/list"}
	refused(t, s, options, "does not hold its bytes at the seed")
}

func TestUncapturedFilesAreNeitherNamedNorTakenForChanges(t *testing.T) {
	s := editing("Documents/diary.txt", "x", "Documents/late.txt", "old", "Documents/big.txt", "small")
	s.Steps[0].Unkept = []string{"Documents/diary.txt", "Documents/late.txt"}
	s.Steps[2].Home = s.Steps[2].Home.With(files("Documents/late.txt", "new", "Documents/big.txt", "huge"))
	s.Steps[2].Unkept = []string{"Documents/big.txt"}
	b, result := exported(t, s, moving())

	nowhere(t, b, "diary")
	equal(t, "the end's changes", testenv.Must(fs.Glob(onDisk(b), "witness/move/end/*/*")), []string{"witness/move/end/" + memo})
	equal(t, "the end's big.txt", string(testenv.Must(fs.ReadFile(b.Tasks[0].End, "Documents/big.txt"))), "small")
	contains(t, strings.Join(result.Limitations, "\n"), "late.txt changed", "big.txt changed")
}

func TestHostAndHomeAreRespelledOrListed(t *testing.T) {
	options := moving()
	options.AllowUnread = []string{".config/pad/blob"}
	b, result := exported(t, editing(
		".config/pad/recent", "ada@lovelace /home/ada/x /home/adam/x\n",
		"Documents/pack.zip", zipped("a.txt", "/home/ada/x"),
		".config/pad/blob", "\x00\x01/home/ada/x\x00",
	), options)

	equal(t, "the text", string(seedOf(b)[".config/pad/recent"]), "user@localhost /home/user/x /home/adam/x\n")
	pack := seedOf(b)["Documents/pack.zip"]
	entry := testenv.Must(fs.ReadFile(testenv.Must(zip.NewReader(bytes.NewReader(pack), int64(len(pack)))), "a.txt"))
	equal(t, "the zip's entry", string(entry), "/home/user/x")
	equal(t, "the scrubbed files", result.ScrubbedFiles, []string{".config/pad/recent", "Documents/pack.zip"})
	equal(t, "the recompressed files", result.RecompressedFiles, []string{"Documents/pack.zip"})
	equal(t, "the unscrubbed files", result.UnscrubbedFiles, []string{".config/pad/blob"})
	contains(t, string(onDisk(b)["README.md"]), "`.config/pad/blob`: holds the home")
	nowhere(t, b, "lovelace")
}

func TestADatabaseTravelsWithItsLogFoldedIn(t *testing.T) {
	const name = ".config/pad/notes.db"
	file := filepath.Join(t.TempDir(), "db")
	db := testenv.Must(sql.Open("sqlite", file))
	defer db.Close()
	after := func(statements string) memfs.Files {
		testenv.Must(db.Exec(statements))
		home := memfs.Files{}
		for _, suffix := range []string{"", "-wal", "-shm"} {
			home[name+suffix] = testenv.Must(os.ReadFile(file + suffix))
		}
		return home
	}
	s := editing()
	s.Steps[1].Home = s.Steps[1].Home.With(after("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('/home/ada/a')"))
	s.Steps[2].Home = s.Steps[2].Home.With(after("INSERT INTO notes VALUES ('new')"))
	row := func(id, text string) string {
		return `{"id": "` + id + `", "kind": "row_present", "file": "` + name + `", "table": "notes", "where": {"text": "` + text + `"}}`
	}
	b, result := exported(t, s, export.Options{Tasks: []check.Task{task("note", row("new", "new")+","+row("old", "/home/user/a"))}})
	equal(t, "the seed", seedOf(b).Names(), []string{name, ".config/pad/padrc", memo})
	equal(t, "the failing checks", result.Tasks[0].FailingOnSeed, []string{"new"})
	nowhere(t, b, "/home/ada")
}

func TestOnlyTheApplicationsDconfGroupsTravel(t *testing.T) {
	keys := dconf.Keys{"/org/example/pad/last": "'/home/ada/x'", "/org/gtk/settings/sort": "'name'", "/org/other/mail/account": "'ada'"}
	b, result := exported(t, editing(dconf.File, database(keys)), moving())
	equal(t, "the groups", result.DconfGroups, []string{"/org/example/pad/"})
	equal(t, "the keys", testenv.Must(dconf.Read(seedOf(b)[dconf.File])), dconf.Keys{"/org/example/pad/last": "'/home/user/x'"})

	s := editing()
	s.Steps[2].Home = s.Steps[2].Home.With(files(dconf.File, database(keys)))
	_, result = exported(t, s, export.Options{Selection: export.Selection{StatePaths: []string{dconf.File}}})
	equal(t, "the groups of --state-path", result.DconfGroups, []string{"/org/example/pad/", "/org/other/mail/"})
	s.Edit = func(r *evidence.Result) { r.Host.Private = true }
	_, result = exported(t, s, moving())
	equal(t, "a private capture's groups", result.DconfGroups, []string{"/org/example/pad/", "/org/other/mail/"})
}

func TestLaunch(t *testing.T) {
	const document = bundle.Home + "/" + memo
	for name, test := range map[string]struct {
		edit func(*evidence.Result)
		want []string
	}{
		"adds a lone document":   {func(*evidence.Result) {}, []string{"pad", document}},
		"not after a restart":    {func(r *evidence.Result) { r.Session.RestartedAtSeed = true }, []string{"pad"}},
		"not if Exec takes none": {func(r *evidence.Result) { r.Application.DesktopEntry.TakesFiles = false }, []string{"pad"}},
		"spells its arguments": {func(r *evidence.Result) {
			r.Application.Argv = []string{"pad", "--rc=/home/ada/.padrc", "memo.txt"}
			r.Application.WorkingDirectory, r.SelectedPaths = "/home/ada/Documents", []string{"/home/ada/" + memo}
		}, []string{"env", "--chdir=/home/user/Documents", "pad", "--rc=/home/user/.padrc", document}},
		"electron": {func(r *evidence.Result) {
			r.Application.Executable.ElectronMarkers = []string{"resources/app.asar"}
		}, []string{"pad", "--no-sandbox", document}},
	} {
		s := editing()
		s.Edit = test.edit
		b, _ := exported(t, s, export.Options{})
		equal(t, name, b.Manifest.Launch.Argv, test.want)
	}
}

func TestALaunchThatNeedsWhatIsOutsideTheHomeIsRefused(t *testing.T) {
	for want, edit := range map[string]func(*evidence.Result){
		"opens /mnt/a.txt": func(r *evidence.Result) {
			r.Application.Argv, r.SelectedPaths = []string{"pad", "/mnt/a.txt"}, []string{"/mnt/a.txt"}
		},
		"in /mnt/work": func(r *evidence.Result) { r.Application.WorkingDirectory = "/mnt/work" },
	} {
		s := editing()
		s.Edit = edit
		refused(t, s, export.Options{}, want)
	}
}

func TestTheEnvironmentIsNamedAfterTheApplication(t *testing.T) {
	for id, want := range map[string]string{
		"org.gnome.TextEditor": "text-editor", "libreoffice-writer": "libreoffice-writer", "gimp-2.10": "gimp",
		"python3.11": "python", "k3b": "k3b", "0ad": "0ad", "My App!": "my-app", "日本": "application",
	} {
		s := editing()
		s.Edit = func(r *evidence.Result) { r.Application.DesktopEntry.ID = id }
		equal(t, id, testenv.Must(export.NewPlan(s.Open(t), export.Selection{})).Bundle.Manifest.Name, want)
	}
}

func TestAMovedConfigFolderIsSeededInItsUsualPlace(t *testing.T) {
	s := editing()
	keys := database(dconf.Keys{"/org/example/pad/wrap": "true", "/org/other/diary/entry": "'private'"})
	for i := range s.Steps {
		s.Steps[i].Home = files(memo, "memo", "etc/pad/rc", "theme=/home/ada/etc/pad/theme", "etc/dconf/user", keys)
	}
	// A capture of the first version names the folder only by its dconf database.
	s.Edit = func(r *evidence.Result) {
		r.ContentRoots, r.Application.StateDirectories = []string{"/home/ada/etc/dconf/user"}, []evidence.StateDirectory{{Path: "/home/ada/etc/pad"}}
	}
	seed := testenv.Must(memfs.Load(testenv.Must(export.NewPlan(s.Open(t), export.Selection{})).Bundle.Seed))
	equal(t, "the files", seed.Names(), []string{dconf.File, ".config/pad/rc", memo})
	equal(t, "the settings", string(seed[".config/pad/rc"]), "theme=/home/user/.config/pad/theme")
	equal(t, "the keys", testenv.Must(dconf.Read(seed[dconf.File])), dconf.Keys{"/org/example/pad/wrap": "true"})
}

package computer

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

func boot(t *testing.T, b *bundle.Bundle) (pc *Computer, warnings []string) {
	t.Helper()
	pc, err := Boot(t.Context(), b, Options{Warn: func(message string) { warnings = append(warnings, message) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(t, pc.Close()) })
	return pc, warnings
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs a line in the computer's terminal, and returns what it printed.
func shell(t *testing.T, pc *Computer, line string) string {
	t.Helper()
	must(t, pc.Replay(t.Context(), terminal.Enter("("+line+") >out 2>&1; mv out printed"), nil))
	printed := filepath.Join(pc.box.Home(), "printed")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text, err := os.ReadFile(printed); err == nil {
			must(t, os.Remove(printed))
			return strings.TrimSpace(string(text))
		}
	}
	t.Fatalf("the terminal never finished %q", line)
	return ""
}

func files(t *testing.T, source Source) memfs.Files {
	t.Helper()
	return testenv.Must(load(t.Context(), source))
}

func TestResetUndoesAnEpisode(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "dconf")
	testenv.Program(t, "sqlite3")
	b := terminal.Bundle(t)
	pc, warnings := boot(t, b)
	if warnings != nil {
		t.Errorf("the boot warned %q", warnings)
	}
	shell(t, pc, `dconf write /org/example/notes/wrap true; dconf write /org/other/key 1; touch unowned /tmp/left;`+
		` (echo 'pragma journal_mode=wal; create table t(a);'; sleep 600) | sqlite3 notes/db >/dev/null &`+
		` until [ -s notes/db-wal ]; do sleep 0.05; done`)
	got := files(t, pc)
	keys := testenv.Must(dconf.Read(got[bundle.DconfFile]))
	if want := map[string]string{"/org/example/notes/size": "12", "/org/example/notes/wrap": "true"}; !maps.Equal(keys, want) {
		t.Errorf("the owned dconf keys are %v", keys)
	}
	if got["notes/db-shm"] == nil {
		t.Errorf("the open database left only %q", got.Names())
	}

	must(t, pc.Reset(t.Context()))
	if got := files(t, pc); !maps.EqualFunc(got, testenv.Must(memfs.Load(b.Seed)), slices.Equal) {
		t.Errorf("after the reset the files are %q", got)
	}
	// A dconf service that outlived the reset would write its old keys back with the new one.
	left := shell(t, pc, `dconf write /org/example/notes/size 13; dconf list /org/; dconf list /org/example/notes/;`+
		` ls unowned /tmp/left 2>/dev/null; grep -lx sqlite3 /proc/*/comm`)
	if left != "example/\nsize" {
		t.Errorf("after the reset the computer has %q", left)
	}
}

func TestAddRestartsTheApplicationOnTheNewFiles(t *testing.T) {
	t.Parallel()
	pc, _ := boot(t, terminal.Bundle(t))
	outside := t.TempDir()
	shell(t, pc, "ln -s '"+outside+"' notes/away; echo mine > notes/mine")

	if err := pc.Add(t.Context(), memfs.Files{"../x": nil}); err == nil || files(t, pc)["notes/mine"] == nil {
		t.Errorf("a refused add gave %v, and left %q", err, files(t, pc).Names())
	}
	must(t, pc.Add(t.Context(), memfs.Files{"notes/away/new": []byte("added")}))
	if got := shell(t, pc, "cat notes/mine notes/away/new"); got != "mine\nadded" || len(testenv.Must(os.ReadDir(outside))) != 0 {
		t.Errorf("the application sees %q, or the file went through the link", got)
	}
	if err := pc.Add(t.Context(), memfs.Files{"notes/mine/inside": nil}); err == nil || files(t, pc)["notes/mine"] != nil {
		t.Errorf("an add that could not be written gave %v, and left %q", err, files(t, pc).Names())
	}
}

func TestWithheldFilesAndWarnings(t *testing.T) {
	t.Setenv("REA_NOTES_KEY", "c2VzYW1l")
	b := terminal.Bundle(t)
	b.Manifest.Application.Version = "0.1-old"
	b.Manifest.Privacy.Withheld = []bundle.Withheld{{File: "notes/key", Variable: "REA_NOTES_KEY"}, {File: "notes/other", Variable: "REA_NOTES_OTHER"}}
	pc, warnings := boot(t, b)
	if len(warnings) != 2 || !strings.Contains(warnings[0], "0.1-old") || !strings.Contains(warnings[1], "REA_NOTES_OTHER") {
		t.Errorf("the boot warned %q", warnings)
	}
	if got := shell(t, pc, "cat notes/key; env | grep REA_NOTES"); got != "sesame" || files(t, pc)["notes/key"] != nil {
		t.Errorf("the application sees %q, and a grader %q", got, files(t, pc).Names())
	}
}

func TestAnApplicationThatCannotStart(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	b.Manifest.Application.Package, b.Manifest.Install.Packages = "rea-absent", []string{"rea-absent", "rea-absent-data"}
	for _, argv := range [][]string{{"rea-absent"}, {"/opt/rea-absent/run"}, {"sh", "-c", "echo no such module; exit 3"}} {
		b.Manifest.Launch.Argv = argv
		_, err := Boot(t.Context(), b, Options{})
		if err == nil || fault.Of(err).Hint != "sudo apt-get install rea-absent rea-absent-data" {
			t.Errorf("%q gave %v", argv, err)
		}
	}
}

func TestASaveThatLandsLateIsGraded(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	pc, _ := boot(t, b)
	remote := testenv.Must(Dial(t.Context(), serve(t, pc).URL, b))
	defer remote.Close()
	must(t, remote.Replay(t.Context(), terminal.Enter("sleep 1.5; "+terminal.Solution), nil))

	got, settled, err := Settle(t.Context(), remote, bundle.Settle{HoldMS: 3000, LimitMS: 60000})
	must(t, err)
	if text, _ := fs.ReadFile(got, terminal.List); !settled || string(text) != "buy milk\ncall Ana\n" {
		t.Errorf("graded %q, settled %t", text, settled)
	}
	if on := remote.Describe(); on.System != pc.Describe().System || on.Version != b.Manifest.Application.Version {
		t.Errorf("the card describes the computer as %s", on)
	}
}

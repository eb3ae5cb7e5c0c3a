package inspect

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/files/store"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

// unkept marks a version whose bytes the capture does not hold.
const unkept = "unkept"

// captureOf has the checkpoints baseline and end, and keeps all of Documents.
func captureOf(t *testing.T, baseline, end memfs.Files) *evidence.Capture {
	dir := t.TempDir()
	objects := testenv.Must(store.Create(dir))
	result := evidence.Result{Version: evidence.Version, Host: evidence.Host{Home: "/home/ada"}}
	result.Application = evidence.Application{Argv: []string{"pad"}, Names: []string{"pad"}}
	result.SelectedPaths = []string{"/home/ada/Documents"}
	result.Checkpoints = []evidence.Checkpoint{{Name: "baseline", Listing: testenv.Must(objects.Put(nil))}, {Name: "end"}}
	entry := func(home memfs.Files, name string) *evidence.Entry {
		if _, present := home[name]; !present {
			return nil
		}
		return &evidence.Entry{Type: evidence.TypeFile}
	}
	written, deleted := end.Since(baseline)
	for i, files := range []memfs.Files{baseline, written} {
		for name, data := range files {
			if kept := &result.Checkpoints[i].Retained; string(data) != unkept {
				*kept = append(*kept, evidence.Retained{Path: "/home/ada/" + name, SHA256: testenv.Must(objects.Put(data)), Size: int64(len(data))})
			}
		}
	}
	for _, name := range append(written.Names(), deleted...) {
		change := evidence.NewChange("/home/ada/"+name, entry(baseline, name), entry(end, name))
		result.Checkpoints[1].Changes = append(result.Checkpoints[1].Changes, change)
	}
	testenv.Must(0, objects.Sync())
	testenv.Must(0, objects.Close())
	record := testenv.Must(json.Marshal(testenv.Must(evidence.NewRecord(evidence.CaptureOperation, nil, result))))
	testenv.Must(0, os.WriteFile(filepath.Join(dir, evidence.RecordFile), record, 0o600))
	return testenv.Must(evidence.Open(dir))
}

// shows checks that each wanted text is in the overview, the detail or the JSON.
func shows(t *testing.T, baseline, end memfs.Files, wanted ...string) {
	t.Helper()
	report := testenv.Must(Run(t.Context(), captureOf(t, baseline, end), Options{}))
	var out strings.Builder
	report.Print(&out, false)
	report.Print(&out, true)
	out.Write(testenv.Must(json.Marshal(report)))
	for _, want := range wanted {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%.5000s", want, out.String())
		}
	}
}

func TestAChangeOnlyInTheWALIsAChangeOfTheDatabase(t *testing.T) {
	dir := t.TempDir()
	writer := testenv.Must(sql.Open("sqlite", filepath.Join(dir, "a.db")))
	defer writer.Close()
	testenv.Must(writer.Exec(`CREATE TABLE notes(id INTEGER PRIMARY KEY, body); PRAGMA journal_mode = wal`))
	before := testenv.Must(memfs.Load(os.DirFS(dir)))
	testenv.Must(writer.Exec(`INSERT INTO notes VALUES (1, 'new')`))
	shows(t, before, testenv.Must(memfs.Load(os.DirFS(dir))),
		"at end: 1 row added", `+ notes › rows › 0: {"body":"new","id":1}`, `notes ["id","body"]`, `"kind":"rows"`)
}

func TestADconfKeyThatWasUnsetIsShownAsAdded(t *testing.T) {
	home := func(keys dconf.Keys) memfs.Files { return memfs.Files{dconf.File: testenv.Must(dconf.Write(keys))} }
	shows(t, home(nil), home(dconf.Keys{"/org/pad/wrap": "true"}),
		"+ org/pad › wrap: true", "wrap=true", `"added":[{"pointer":"/groups/org~1pad/wrap","before":null,"after":"true"}]`)
}

func TestFilesThatComeGoOrWereNotKept(t *testing.T) {
	shows(t,
		memfs.Files{"Documents/gone": []byte("a"), "Documents/big": []byte(unkept), ".pad/a": nil, ".pad/b": nil},
		memfs.Files{"Documents/new": []byte("b"), "Documents/big": []byte("c"), ".pad/a": nil, ".pad/b": nil},
		"at end: deleted", "at end: created", "no view: the capture did not keep its bytes", "~/.pad/  2 files unchanged",
		`{"checkpoint_index":0,"checkpoint":"baseline","present":false,"sha256":null,"format":null,"view":null,"view_error":null}`)
}

func TestLinesAreShownWithoutMovesOrControlCodes(t *testing.T) {
	shows(t, memfs.Files{"a": []byte("1\n2\n3\n")}, memfs.Files{"a": []byte("2\n3\n1\n\x1b[2J\n")},
		"at end: 1 line added, 1 moved\n      + \\x1b[2J\n",
		`"changes":[{"from":"baseline","to":"end","from_index":0,"to_index":1,"kind":"lines",`, `"removed":["1"]`)
}

func TestRealEditsAreEasyToFind(t *testing.T) {
	for name, wanted := range map[string][]string{
		"abiword": {"section › p ", "10:00 AM", "2:30 PM"},
		"dia":     {"(xml, gzip, ", `"#Check stock#" → "#Verify inventory#"`},
		"writer":  {"\n      content.xml\n", "/entries/[name=content.xml]/view/root/children/[name=office:body]/"},
	} {
		app := testenv.LoadApp("apps", name)
		shows(t, app.Files("start"), app.State(app.Files("start"), "end"), wanted...)
	}
}

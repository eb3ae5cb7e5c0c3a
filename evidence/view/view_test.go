package view

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	if err := flag.Set("rapid.checks", "250"); err != nil {
		panic(err)
	}
	m.Run()
}

type vector struct {
	About, Name, Text string
	Base64            []byte
	Policy            json.RawMessage
	Want              File
}

func (v vector) data() []byte { return append(v.Base64, v.Text...) }

func vectors() (all []vector) {
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/vectors.json")), &all); err != nil {
		panic(err)
	}
	return all
}

func show(value any) []byte { return testenv.Must(json.Marshal(value)) }

// readInBoth returns a file's view, having made sure that Python gives the same.
func readInBoth(t gradertest.T, files fs.FS, name string, policy Policy) File {
	t.Helper()
	inGo := testenv.Must(Read(files, name, policy))
	var inPython File
	gradertest.Call(t, "views.read_view", &inPython, files, name, policy)
	if !reflect.DeepEqual(inGo, inPython) {
		t.Fatalf("%s: %.2000q\n    Go: %.2000s\nPython: %.2000s", name, testenv.Must(fs.ReadFile(files, name)), show(inGo), show(inPython))
	}
	return inGo
}

func TestVectors(t *testing.T) {
	for _, v := range vectors() {
		t.Run(v.About, func(t *testing.T) {
			got := readInBoth(t, memfs.Files{v.Name: v.data()}, v.Name, testenv.Must(ParsePolicy(string(v.Policy))))
			if !reflect.DeepEqual(got, v.Want) {
				t.Errorf("\n got %s\nwant %s", show(got), show(v.Want))
			}
			if CannotGrade(got.Error) == strings.HasPrefix(got.Error, "damaged") && got.Error != "" {
				t.Errorf("CannotGrade(%q) is wrong", got.Error)
			}
		})
	}
}

func TestRealApplicationsFilesReadTheSameInBoth(t *testing.T) {
	for _, app := range testenv.Apps("apps") {
		home := app.State(app.Files("start"), "end")
		for _, name := range home.Names() {
			if file := readInBoth(t, home, name, Policy{}); file.View == nil || file.Truncated {
				t.Errorf("%s: no whole view: %s", name, file.Error)
			}
		}
	}
}

func TestARowOnlyInTheWALIsReadAndTheFilesAreUntouched(t *testing.T) {
	dir := t.TempDir()
	writer := testenv.Must(sql.Open("sqlite", filepath.Join(dir, "notes.db")))
	defer writer.Close()
	testenv.Must(writer.Exec(`CREATE TABLE notes(body); PRAGMA journal_mode = wal; INSERT INTO notes VALUES ('new')`))
	before := testenv.Must(memfs.Load(os.DirFS(dir)))

	if got := show(readInBoth(t, os.DirFS(dir), "notes.db", Policy{}).View); !strings.Contains(string(got), `"rows":[["new"]]`) {
		t.Errorf("the row is missing: %s", got)
	}
	if got := show(readInBoth(t, before.With(nil, "notes.db-wal"), "notes.db", Policy{}).View); !strings.Contains(string(got), `"rows":[]`) {
		t.Errorf("the row was not only in the log: %s", got)
	}
	if after := testenv.Must(memfs.Load(os.DirFS(dir))); !reflect.DeepEqual(before, after) {
		t.Errorf("the files changed: %v, then %v", before.Names(), after.Names())
	}
}

func TestOnlyARegularFileExists(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600), os.Mkdir(filepath.Join(dir, "folder"), 0o700)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"fifo", "folder", "missing"} {
		if _, err := Read(os.DirFS(dir), name, Policy{}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDefaultPolicyIsTheSameInBoth(t *testing.T) {
	code := "import json; from grader.limits import Policy; print(json.dumps(Policy()._asdict()))"
	var inPython Policy
	if err := json.Unmarshal(testenv.Must(gradertest.Python("-c", code).Output()), &inPython); err != nil || inPython != (Policy{}).Filled() {
		t.Errorf("Python has %+v (%v)", inPython, err)
	}
}

func TestABadPolicyIsRefusedWithTheFix(t *testing.T) {
	for text, want := range map[string]string{
		`{"text_line": 1}`:   `did you mean "text_lines"?`,
		`{"colour": 1}`:      "its keys are file_bytes, ",
		`{"xml_nodes": 0}`:   "xml_nodes must be a whole number",
		`{"xml_nodes": "9"}`: "xml_nodes must be a whole number",
		`{"zip_ratio": 1.5}`: "zip_ratio must be a whole number",
		`text_lines=1`:       "not a JSON object",
		`null`:               "not a JSON object",
	} {
		_, err := ParsePolicy(text)
		if err == nil || !strings.Contains(err.Error()+fault.Of(err).Hint, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzRead covers every parser behind a view, with Python as the oracle.
func FuzzRead(f *testing.F) {
	for _, v := range vectors() {
		f.Add(v.data())
	}
	f.Fuzz(func(t *testing.T, data []byte) { readInBoth(t, memfs.Files{"a": data}, "a", Policy{}) })
}

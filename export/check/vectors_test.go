package check

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"rea/evidence/view"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

// A vectorGroup is a home, and what checks must say of it in both languages.
type vectorGroup struct {
	About       string
	Policy      view.Policy
	Seed, Files map[string]vectorFile
	Cases       []struct {
		Check       json.RawMessage
		Want, Found string
	}
}

// A vectorFile says how to make a file. One field is set.
type vectorFile struct {
	Text, Gzip, SQL string
	Zip             [][2]string
	Dconf           dconf.Keys
}

func (f vectorFile) bytes(t testing.TB) []byte {
	switch {
	case f.Gzip != "":
		return gzipOf([]byte(f.Gzip))
	case f.Zip != nil:
		return zipOf(f.Zip)
	case f.Dconf != nil:
		return testenv.Must(dconf.Write(f.Dconf))
	case f.SQL != "":
		return databaseOf(t, f.SQL)
	}
	return []byte(f.Text)
}

func gzipOf(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	testenv.Must(w.Write(data))
	return testenv.Must(&out, w.Close()).Bytes()
}

func zipOf(entries [][2]string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, entry := range entries {
		testenv.Must(testenv.Must(w.Create(entry[0])).Write([]byte(entry[1])))
	}
	return testenv.Must(&out, w.Close()).Bytes()
}

func databaseOf(t testing.TB, statements string) []byte {
	path := filepath.Join(t.TempDir(), "db")
	db := testenv.Must(sql.Open("sqlite", path))
	testenv.Must(db.Exec("pragma synchronous = off;" + statements))
	return testenv.Must(os.ReadFile(testenv.Must(path, db.Close())))
}

func loadVectors(t testing.TB) []vectorGroup {
	var all []vectorGroup
	for _, name := range testenv.Must(filepath.Glob("testdata/vectors/*.json")) {
		var groups []vectorGroup
		if err := json.Unmarshal(testenv.Must(os.ReadFile(name)), &groups); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		all = append(all, groups...)
	}
	if len(all) == 0 {
		t.Fatal("no vectors")
	}
	return all
}

func TestVectors(t *testing.T) {
	for _, group := range loadVectors(t) {
		t.Run(group.About, func(t *testing.T) {
			seed, home := memfs.Files{}, memfs.Files{}
			for name, file := range group.Seed {
				seed[name] = file.bytes(t)
			}
			for name, file := range group.Files {
				home[name] = file.bytes(t)
			}
			for _, c := range group.Cases {
				task := taskOf(t, string(c.Check))
				got := gradeBothWith(t, task, seed, home, Options{Policy: group.Policy}).Results[0]
				if got.answer() != c.Want || c.Found != "" && got.Found != c.Found {
					t.Errorf("%s\ngot %s: %s\nwant %s: %s", c.Check, got.answer(), got.Description, c.Want, c.Found)
				}
			}
		})
	}
}

func TestPublishedChecksGradeAsLabelled(t *testing.T) {
	graded := 0
	for _, app := range testenv.Apps("apps") {
		if app.Labels["end"].PublishedChecksPass == nil {
			continue
		}
		task, seed := testenv.Must(Parse(testenv.Must(os.ReadFile(app.Path("task.json"))))), app.Files("start")
		if verdict := gradeBoth(t, task, seed, seed); verdict.Passed || verdict.Score != 0 {
			t.Errorf("%s: the seed gets %+v", app.Name, verdict)
		}
		for _, state := range app.States() {
			graded++
			verdict := gradeBoth(t, task, seed, app.State(seed, state))
			if verdict.Passed != *app.Labels[state].PublishedChecksPass || verdict.Undecided() != nil {
				t.Errorf("%s, %s: %+v", app.Name, state, verdict)
			}
		}
	}
	if graded == 0 {
		t.Fatal("no application has published checks")
	}
}

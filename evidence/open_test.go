package evidence_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/testkit/testenv"
)

const memo = "Documents/book-sale-memo.abw"

var version1 = testenv.Path("testdata/formats/v1/capture")

func TestVersion1OpensWhole(t *testing.T) {
	c := testenv.Must(evidence.Open(version1))
	if c.Application.Package.Name != "abiword" || c.Session.WindowMatch.Class != "Abiword" || c.Seed() != "seed" || c.End() != "end" {
		t.Errorf("got %+v", c.Result)
	}
	for _, run := range []*evidence.Capture{c, c.Idle(), c.Replay()} {
		for _, cp := range run.Checkpoints {
			state := testenv.Must(run.State(cp.Name))
			if err := fstest.TestFS(state, state.Names()...); err != nil {
				t.Error(err)
			}
			if listing := testenv.Must(state.Listing()); len(listing) != cp.Entries || listing["/home/user/"+memo].SHA256.IsZero() {
				t.Errorf("at %s, %d entries are listed of %d", cp.Name, len(listing), cp.Entries)
			}
			edited := bytes.Contains(testenv.Must(fs.ReadFile(state, memo)), []byte("2:30 PM"))
			if want := run != c.Idle() && cp.Name != "baseline" && cp.Name != "seed"; edited != want {
				t.Errorf("%s at %s: edited = %v", run.Dir, cp.Name, edited)
			}
		}
	}
	if typed := action.Typed(testenv.Must(c.Input("seed", "end"))); !slices.Contains(typed, "2:30 PM") {
		t.Errorf("typed %q", typed)
	}
	if screen, err := png.Decode(bytes.NewReader(testenv.Must(c.Screenshot("end")))); err != nil || screen.Bounds().Dx() != 1280 {
		t.Errorf("screenshot: %v", err)
	}
}

func copyOfVersion1(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(version1)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantRefusal(t *testing.T, dir, naming string) {
	t.Helper()
	if _, err := evidence.Open(dir); err == nil || !strings.Contains(err.Error(), naming) {
		t.Errorf("err = %v; want it to name %s", err, naming)
	}
}

func write(t *testing.T, file string, data []byte) {
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnyDamagedOrMissingFileIsRefusedByName(t *testing.T) {
	dir := copyOfVersion1(t)
	objects := testenv.Must(filepath.Glob(filepath.Join(dir, "content", "*")))
	for _, file := range append(objects, filepath.Join(dir, evidence.RecordFile)) {
		name, whole := strings.TrimSuffix(filepath.Base(file), ".zst"), testenv.Must(os.ReadFile(file))
		flipped := append(slices.Clone(whole), 0)[:max(len(whole), 1)]
		flipped[len(flipped)/2] ^= 1
		write(t, file, flipped)
		wantRefusal(t, dir, name)
		if err := os.Remove(file); err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, dir, name)
		write(t, file, whole)
	}
}

func TestALazyOpenRefusesAnObjectWhenItIsRead(t *testing.T) {
	dir := copyOfVersion1(t)
	kept, _ := testenv.Must(testenv.Must(evidence.Open(dir)).State("seed")).Kept(memo)
	write(t, filepath.Join(dir, "content", kept.SHA256.String()), []byte("other"))
	seed := testenv.Must(testenv.Must(evidence.OpenLazily(dir)).State("seed"))
	if _, err := seed.ReadFile(memo); err == nil || !strings.Contains(err.Error(), kept.SHA256.String()) {
		t.Errorf("err = %v", err)
	}
}

// forge edits a capture as a stranger could, with a valid id.
func forge(t *testing.T, edit func(*evidence.Result)) string {
	dir := copyOfVersion1(t)
	result := testenv.Must(evidence.Open(dir)).Result
	edit(&result)
	record := testenv.Must(evidence.NewRecord(evidence.CaptureOperation, nil, result))
	write(t, filepath.Join(dir, evidence.RecordFile), testenv.Must(json.Marshal(record)))
	return dir
}

func TestAForgedRecordIsRefused(t *testing.T) {
	for naming, edit := range map[string]func(*evidence.Result){
		"format version 2":    func(r *evidence.Result) { r.Version = 2 },
		"/home/user/../x":     func(r *evidence.Result) { r.Checkpoints[0].Retained[0].Path = "/home/user/../x" },
		"no checkpoint":       func(r *evidence.Result) { r.Checkpoints = nil },
		"two checkpoints":     func(r *evidence.Result) { r.Checkpoints[2].Name = "seed" },
		"no launch line":      func(r *evidence.Result) { r.Application.Argv = nil },
		"more than 1 bytes":   func(r *evidence.Result) { r.Checkpoints[0].Retained[0].Size = 1 },
		"no before":           func(r *evidence.Result) { r.Checkpoints[1].Changes = []evidence.Change{{Path: "/a"}} },
		"both a file and":     func(r *evidence.Result) { addFile(r, "/home/user/Documents") },
		"and a folder":        func(r *evidence.Result) { addFile(r, "/home/user/"+memo+"/x") },
		"for another capture": func(r *evidence.Result) { r.Host.User = "other" },
	} {
		wantRefusal(t, forge(t, edit), naming)
	}
}

func addFile(r *evidence.Result, path string) {
	file := r.Checkpoints[0].Retained[0]
	file.Path = path
	r.Checkpoints[0].Retained = append(r.Checkpoints[0].Retained, file)
}

func TestAFileMayTakeTheNameOfAFolderThatHasGone(t *testing.T) {
	dir := forge(t, func(r *evidence.Result) {
		addFile(r, "/home/user/a/b/c")
		file := r.Checkpoints[0].Retained[0]
		file.Path = "/home/user/a"
		seed := &r.Checkpoints[1]
		seed.Changes = append(seed.Changes, evidence.NewChange("/home/user/a/b/c", &evidence.Entry{}, nil))
		seed.Retained = append(seed.Retained, file)
	})
	// The noise runs name the record as it was.
	testenv.Must(0, errors.Join(os.RemoveAll(dir+"/idle"), os.RemoveAll(dir+"/replay")))
	if _, kept := testenv.Must(testenv.Must(evidence.Open(dir)).State("seed")).Kept("a"); !kept {
		t.Error("the file is not at the seed")
	}
}

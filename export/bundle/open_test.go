package bundle_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"rea/evidence/view"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

const (
	seedFolder    = "envs/abiword/seed/"
	witnessFolder = "witness/change-meeting-time/"
	memo          = "Documents/book-sale-memo.abw"
)

var version1 = testenv.Path("testdata", "formats", "v1", "bundle")

func must(err error) { testenv.Must(0, err) }

func TestAVersion1BundleOpensWhole(t *testing.T) {
	b := testenv.Must(bundle.Open(version1))
	m, task := b.Manifest, testenv.Must(b.Task(""))
	if m.Name != "abiword" || m.Launch.Window.Class != "Abiword" || !m.Owns(memo) || m.Owns("Documents2/x") {
		t.Errorf("the manifest is %+v", m)
	}
	if task.Name != "change-meeting-time" || task.Settle.Hold() != 3*time.Second {
		t.Errorf("the task is %q, with %+v", task.Name, task.TaskRecord)
	}
	if !bytes.HasPrefix(task.Before, []byte("\x89PNG")) || !bytes.HasPrefix(task.After, []byte("\x89PNG")) {
		t.Error("a screenshot is missing")
	}
	if len(task.Input) == 0 || task.Idle == nil || task.Replay == nil || task.Audit.Wrong == 0 {
		t.Errorf("it has %d actions, %d states and the audit %+v", len(task.Input), len(task.States()), task.Audit)
	}
	grader := testenv.Must(check.NewGrader(t.Context(), task.Task, b.Seed, b.Grading(task)))
	if _, err := grader.Prove(t.Context(), task.End); err != nil {
		t.Error(err)
	}
}

// The fixture holds only the source files, since the generated ones include a copy of rea.
func TestAVersion2BundleOpensWhole(t *testing.T) {
	b := testenv.Must(bundle.Open(testenv.Path("testdata", "formats", "v2", "bundle")))
	task := testenv.Must(b.Task("change-meeting-time"))
	if !task.Drafted || len(task.Input) == 0 || task.Idle == nil || task.Plain == nil || task.Replay == nil || task.Settle.LagMS == 0 {
		t.Errorf("it has %d actions, %d states and the record %+v", len(task.Input), len(task.States()), task.TaskRecord)
	}
	if variant := b.Tasks[len(b.Tasks)-1].Variant; variant == nil || variant.Parent != task.Name {
		t.Errorf("the last task is the variant %+v", variant)
	}
	for _, task := range b.Tasks {
		grader := testenv.Must(check.NewGrader(t.Context(), task.Task, b.Seed, b.Grading(task)))
		if _, err := grader.Prove(t.Context(), task.End); err != nil {
			t.Error(err)
		}
	}
}

func TestAnEditedBundleSurvivesWritingAndOpening(t *testing.T) {
	b := testenv.Must(bundle.Open(version1))
	task, seed := b.Tasks[0], testenv.Must(memfs.Load(b.Seed))
	hash := task.Hash()
	task.Right = map[string]fs.FS{"same": task.End}
	task.Wrong = map[string]fs.FS{"deleted": seed.With(nil, memo), "untouched": seed}
	if task.Hash() != hash {
		t.Error("an example made earlier runs stale")
	}
	if task.Prompt += " Please."; task.Hash() == hash {
		t.Error("another prompt has the same hash")
	}
	b.Dir = filepath.Join(t.TempDir(), "bundle")
	testenv.Must(b.Write(t.Context(), b.Dir))
	if again := testenv.Must(bundle.Open(b.Dir)); !reflect.DeepEqual(again, b) {
		t.Errorf("it came back as %+v", again.Tasks[0].TaskRecord)
	}
}

func TestRewritingFollowsNoLink(t *testing.T) {
	outside, private := t.TempDir(), memfs.Files{"smoke.json": []byte("private")}
	dir := filepath.Join(t.TempDir(), "bundle")
	must(errors.Join(os.CopyFS(outside, private), os.CopyFS(dir, os.DirFS(version1))))
	for name, target := range map[string]string{"tasks": "", "artifacts": "", "runs": "", "README.md": "smoke.json"} {
		must(errors.Join(os.RemoveAll(filepath.Join(dir, name)), os.Symlink(filepath.Join(outside, target), filepath.Join(dir, name))))
	}
	must(testenv.Must(bundle.Open(dir)).Rewrite(t.Context(), []string{"change-meeting-time"}))
	if got := testenv.Must(memfs.Load(os.DirFS(outside))); !reflect.DeepEqual(got, private) {
		t.Errorf("the folder outside now holds %v", got.Names())
	}
	if inside := testenv.Must(memfs.Load(os.DirFS(dir))); inside["runs/smoke.json"] != nil || inside["tasks/smoke.json"] == nil {
		t.Errorf("the bundle holds %v", inside.Names())
	}
}

func TestChoosingATask(t *testing.T) {
	b := &bundle.Bundle{Tasks: []*bundle.Task{{Task: check.Task{Name: "first"}}, {Task: check.Task{Name: "second"}}}}
	if task := testenv.Must(b.Task("second")); task != b.Tasks[1] {
		t.Errorf("got %q", task.Name)
	}
	for name, hint := range map[string]string{"": "first, second", "secnd": `"second"`} {
		if _, err := b.Task(name); err == nil || !strings.Contains(fault.Of(err).Hint, hint) {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestDataGetHasLowerLimitsButForThoseThatWereSet(t *testing.T) {
	m := bundle.Manifest{ViewPolicy: testenv.Must(view.ParsePolicy(`{"xml_nodes": 1000000}`))}
	if got := m.ServedPolicy(); got.XMLNodes != 1_000_000 || got.TextLines != 50_000 {
		t.Errorf("got %+v", got)
	}
}

func TestOwnedIsWhatAGraderSees(t *testing.T) {
	m := bundle.Manifest{Paths: []string{".padrc", "Documents"}, DconfGroups: []string{"/org/pad/"}}
	m.Privacy.Withheld = []bundle.Withheld{{File: "Documents/token"}}
	database := func(keys dconf.Keys) []byte { return testenv.Must(dconf.Write(keys)) }
	want := memfs.Files{".padrc": {1}, "Documents/new/a": {2}, dconf.File: database(dconf.Keys{"/org/pad/a": "1"})}
	home := want.With(memfs.Files{
		".padrc~": {3}, "Documents/token": {4}, dconf.File: database(dconf.Keys{"/org/pad/a": "1", "/org/paddle/b": "2"}),
	})
	if got := testenv.Must(m.Owned(home)); !reflect.DeepEqual(got, fs.FS(want)) {
		t.Errorf("got %v", got)
	}
}

func TestOwnedFollowsNoLinkAndOpensNoFIFO(t *testing.T) {
	m := bundle.Manifest{Paths: []string{".padrc", "Documents", "deep/er"}, DconfGroups: []string{"/org/pad/"}}
	t.Chdir(t.TempDir())
	must(os.CopyFS(".", memfs.Files{"private/er/a": {1}, ".config/dconf/other": {}}))
	must(errors.Join(os.Symlink("private/er/a", ".padrc"), os.Symlink("private", "Documents"), os.Symlink("private", "deep")))
	must(syscall.Mkfifo(dconf.File, 0o600))
	want := memfs.Files{dconf.File: testenv.Must(dconf.Write(nil))}
	if got := testenv.Must(m.Owned(os.DirFS("."))); !reflect.DeepEqual(got, fs.FS(want)) {
		t.Errorf("got %v", got)
	}
}

func TestAStrangersBundleIsRefused(t *testing.T) {
	outside := t.TempDir()
	must(os.WriteFile(filepath.Join(outside, "secret"), []byte("not the bundle's"), 0o600))
	link := func(name, target string) func() {
		return func() {
			must(os.RemoveAll(name))
			must(os.Symlink(target, name))
		}
	}
	edit := func(old, with string) func() {
		return func() {
			text := string(testenv.Must(os.ReadFile("rea.json")))
			must(os.WriteFile("rea.json", []byte(strings.Replace(text, old, with, 1)), 0o600))
		}
	}
	for name, test := range map[string]struct {
		change func()
		want   string
	}{
		"a file that links out":      {link(seedFolder+memo, outside+"/secret"), "is a link"},
		"a folder that links out":    {link("envs", outside), "is a link"},
		"a link to the answer":       {link(seedFolder+"Documents", "../../../"+witnessFolder+"end/Documents"), "is a link"},
		"a screenshot that links":    {link(witnessFolder+"after.png", outside+"/secret"), "is a link"},
		"a manifest that links":      {link("rea.json", outside+"/secret"), "is a link"},
		"a FIFO":                     {func() { must(syscall.Mkfifo(seedFolder+"pipe", 0o600)) }, "special file"},
		"a huge file":                {func() { must(os.Truncate(seedFolder+memo, 2<<30)) }, "past the limit"},
		"a name that is not UTF-8":   {func() { must(os.WriteFile(seedFolder+"\xff", nil, 0o600)) }, "cannot be a file"},
		"no manifest":                {func() { must(os.Remove("rea.json")) }, "not a bundle"},
		"no task file":               {func() { must(os.Remove(witnessFolder + "task.json")) }, "task.json"},
		"a newer format":             {edit(`"format_version": 1`, `"format_version": 99, "new": 1`), "version 99"},
		"an unknown key":             {edit(`"paths"`, `"pahts"`), "pahts"},
		"a name that climbs":         {edit(`"name": "abiword"`, `"name": "../.."`), "environment's name"},
		"a task that climbs":         {edit(`"name": "change-meeting-time"`, `"name": "../.."`), "task name"},
		"a state that climbs":        {edit(`"end": {`, `"right/../../..": {}, "end": {`), "cannot name a state"},
		"an owned path that climbs":  {edit(`"Documents"`, `"../etc"`), "inside the home"},
		"an absolute owned path":     {edit(`"Documents"`, `"/etc"`), "inside the home"},
		"an owned path in another":   {edit(`"Documents"`, `"Documents/a/b", "Documents"`), "is inside"},
		"an owned path twice":        {edit(`"Documents"`, `"Documents", "Documents"`), "is inside"},
		"a deletion that climbs":     {edit(`"end": {`, `"end": {"deleted": ["../x"]`), "inside the home"},
		"a folder that climbs":       {edit(`"folders": [`, `"folders": ["a/../../x",`), "inside the home"},
		"a variable of the reader's": {edit(`"privacy": {`, `"privacy": {"withheld": [{"file": "a", "variable": "HOME"}],`), "variable"},
		"a settle that never ends":   {edit(`"limit_ms": 15000`, `"limit_ms": 9000000000`), "settle"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(os.CopyFS(".", os.DirFS(version1)))
			test.change()
			_, err := bundle.Open(".")
			if err == nil || !strings.Contains(err.Error(), test.want) || fault.Of(err).Code != fault.InvalidRequest {
				t.Errorf("got %v, want a refusal with %q", err, test.want)
			}
		})
	}
}

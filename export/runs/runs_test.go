package runs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func newFolder(t *testing.T) Folder {
	task := &bundle.Task{Task: check.Task{Name: "add", Prompt: "Add a line.", Checks: []check.Check{
		{Kind: "lines_present", File: "a.txt", Lines: []string{"one"}},
	}}}
	return Of(&bundle.Bundle{Dir: t.TempDir(), Seed: memfs.Files{"a.txt": nil}}, task)
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAWitnessReplacesTheLastAndGoesStale(t *testing.T) {
	f := newFolder(t)
	if w := testenv.Must(f.Witness()); w != nil {
		t.Fatalf("a new bundle has the witness %+v", w)
	}
	must(t,
		f.WriteWitness(&Witness{Verdict: Failed}, Media{Video: []byte("old"), Screenshot: []byte("png")}),
		f.WriteWitness(&Witness{Verdict: Held}, Media{Video: []byte("new")}))

	w := testenv.Must(f.Witness())
	if w.Verdict != Held || string(testenv.Must(f.ReadFile(w.Video))) != "new" || w.Task.Stale(f.task.Hash()) {
		t.Errorf("read back %+v", w)
	}
	if names := testenv.Must(memfs.List(os.DirFS(f.Path("")), ".")); len(names) != 2 {
		t.Errorf("the folder holds %q", names)
	}
	if f.task.Prompt = "Add another."; !w.Task.Stale(f.task.Hash()) {
		t.Error("the witness is not stale after the task changed")
	}
}

func TestAWitnessThatCannotBeWrittenLeavesTheLast(t *testing.T) {
	f := newFolder(t)
	must(t, f.WriteWitness(&Witness{Verdict: Held}, Media{Video: []byte("old")}))
	before := testenv.Must(memfs.Load(os.DirFS(f.Path(""))))

	// A limit on the size of a file stops a write midway, as a full disk does.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := f.WriteWitness(&Witness{Verdict: Failed}, Media{Video: make([]byte, 2<<20)})
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if after := testenv.Must(memfs.Load(os.DirFS(f.Path("")))); !errors.Is(err, syscall.EFBIG) || !reflect.DeepEqual(after, before) {
		t.Errorf("got %v, and the folder holds %q", err, after.Names())
	}
}

func TestKeptRunsAreGradedAgain(t *testing.T) {
	f := newFolder(t)
	ledger := testenv.Must(f.Ledger())
	results := &Results{Runs: []Run{{Number: 1, Outcome: Passed}, {Number: 2, Outcome: NotPassed}, {Number: 3, Outcome: Crashed}, {Number: 4, Outcome: Passed}}}
	for i, end := range []fs.FS{memfs.Files{"a.txt": []byte("one")}, memfs.Files{"a.txt": []byte("two")}, memfs.Files{"a.txt": []byte("two")}, nil} {
		must(t, ledger.Keep(&results.Runs[i], end, Media{}, nil))
	}
	if _, err := f.Ledger(); err == nil {
		t.Error("two writers hold the ledger")
	}
	must(t, ledger.Write(results), ledger.Close())

	f.task.Checks[0].Lines = []string{"two"}
	testenv.Must(f.Regrade(t.Context(), check.Options{}))
	got := testenv.Must(f.Results())
	if got.Runs[0].Outcome != NotPassed || got.Runs[1].Outcome != Passed || got.Runs[2].Outcome != Crashed || !got.Runs[3].Stale {
		t.Errorf("the runs are now %+v", got.Runs)
	}
	if got.Counted != 2 || *got.SolveRate != 0.5 || got.Task.Stale(f.task.Hash()) {
		t.Errorf("the results are now %+v", got)
	}
}

func TestSettingAsideLosesNothing(t *testing.T) {
	f := newFolder(t)
	ledger := testenv.Must(f.Ledger())
	defer ledger.Close()
	for _, want := range []string{"earlier-1", "earlier-2"} {
		run := Run{Number: 1}
		must(t, ledger.Keep(&run, nil, Media{}, []byte(want)), ledger.Write(&Results{Runs: []Run{run}}))
		aside := testenv.Must(ledger.SetAside())
		if log := testenv.Must(f.ReadFile(aside + "/" + run.Log)); string(log) != want || testenv.Must(f.Results()) != nil {
			t.Errorf("%s holds the log %q", aside, log)
		}
	}
}

func TestWilsonInterval(t *testing.T) {
	for counts, want := range map[[2]int][2]float64{
		{0, 0}: {0, 1}, {0, 3}: {0, 0.5615}, {2, 3}: {0.2077, 0.9385}, {3, 3}: {0.4385, 1}, {81, 263}: {0.2553, 0.3662},
	} {
		if got := wilson(counts[0], counts[1]); got != want {
			t.Errorf("%d of %d gives %v, want %v", counts[0], counts[1], got, want)
		}
	}
}

func TestUnreadableRecordsAreRefused(t *testing.T) {
	f := newFolder(t)
	must(t, os.MkdirAll(f.Path(""), 0o755))
	for text, want := range map[string]string{`{"format_version": 2, "runs": 7}`: "format version 2", `{"format_version": 1, "ru`: "damaged"} {
		must(t, os.WriteFile(f.Path(resultsFile), []byte(text), 0o644))
		if _, err := f.Results(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestNoLinkLeadsOutOfTheBundle(t *testing.T) {
	outside := t.TempDir()
	private := filepath.Join(outside, "private")
	must(t, os.WriteFile(private, []byte("private"), 0o644))

	f := newFolder(t)
	must(t, os.Symlink(outside, filepath.Join(f.bundle.Dir, "runs")))
	if err := f.WriteWitness(&Witness{}, Media{}); err == nil {
		t.Error("a witness was written through a link")
	}

	f = newFolder(t)
	must(t, os.MkdirAll(f.Path(""), 0o755), os.Symlink(private, f.Path("witness.mp4")), os.Symlink(outside, f.Path("run-1")))
	for _, name := range []string{"witness.mp4", "run-1/private", "../../../" + filepath.Base(outside) + "/private", private} {
		if _, err := f.ReadFile(name); err == nil {
			t.Errorf("%s was read", name)
		}
	}
	if _, err := f.EndFiles(Run{Files: "run-1"}); err == nil {
		t.Error("end files were read through a link")
	}
	ledger := testenv.Must(f.Ledger())
	must(t, f.WriteWitness(&Witness{}, Media{Video: []byte("video")}), ledger.Keep(&Run{Number: 1}, memfs.Files{"a": nil}, Media{}, nil), ledger.Close())

	if got := testenv.Must(memfs.Load(os.DirFS(outside))); len(got) != 1 || string(got["private"]) != "private" {
		t.Errorf("the folder outside now holds %q", got)
	}
}

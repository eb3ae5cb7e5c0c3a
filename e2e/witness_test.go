package e2e

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/computer/suite"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestCheckHoldsForEveryApplication(t *testing.T) {
	t.Parallel()
	junit := filepath.Join(t.TempDir(), "junit.xml")
	args := []string{"check", "--parallel", "5", "--junit", junit, "--json"}
	for _, app := range testenv.Apps("apps") {
		args = append(args, copied(t, drafted(t, app)))
	}
	report := result[suite.Report](t, rea(t, 0, args...))
	for _, task := range report.Tasks {
		b := testenv.Must(bundle.Open(task.Bundle))
		w := testenv.Must(runs.Of(b, b.Tasks[0]).Witness())
		if task.Audit.Verdict != suite.Clean || w.Verdict != runs.Held || w.Computer.Version != b.Manifest.Application.Version {
			t.Errorf("%+v, with the witness %+v", task, w)
		}
	}
	var totals struct {
		Tests int `xml:"tests,attr"`
	}
	if err := xml.Unmarshal(testenv.Must(os.ReadFile(junit)), &totals); err != nil || totals.Tests != 5 || len(report.Tasks) != 5 {
		t.Errorf("the JUnit file counts %d of %d tasks (%v)", totals.Tests, len(report.Tasks), err)
	}
}

func TestAWitnessOfADemonstrationByHand(t *testing.T) {
	t.Parallel()
	app, capture, dir := application("abiword"), filepath.Join(t.TempDir(), "capture"), filepath.Join(workDir, "by-hand")
	rea(t, 0, "capture", "--private", "--skip-noise", "--home", app.Path("start"), "--desktop-entry", app.DesktopEntry,
		"--argument", "~/Documents/book-sale-memo.abw", "--drive", "sh testdata/by-hand.sh", "--output", capture)
	rea(t, 0, "export", capture, dir, "--prompt", `Make it the "autumn" book sale in the first sentence, and save.`)
	input := testenv.Must(bundle.Open(dir)).Tasks[0].Input

	t.Run("holds", func(t *testing.T) {
		t.Parallel()
		if w := result[runs.Witness](t, rea(t, 0, "witness", copied(t, dir), "--json")); w.Verdict != runs.Held {
			t.Errorf("the witness is %+v", w)
		}
	})
	t.Run("fails without its first click", func(t *testing.T) {
		t.Parallel()
		first := slices.IndexFunc(input, func(a action.Action) bool { return a.Kind == action.Click })
		script := onDisk(t, memfs.Files{"script": action.Format(slices.Delete(slices.Clone(input), first, first+1))})
		failed := rea(t, 2, "witness", copied(t, dir), "--script", filepath.Join(script, "script"))
		for _, want := range []string{"failed at after_edit", "after step ", "witness-failed.png", "departs from the demonstration's"} {
			if !strings.Contains(failed.stdout, want) {
				t.Errorf("want %q from %s", want, failed)
			}
		}
	})
}

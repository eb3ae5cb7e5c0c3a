package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func seedOfBundle(dir string) memfs.Files {
	return testenv.Must(memfs.Load(testenv.Must(bundle.Open(dir)).Seed))
}

func TestChecksDraftedFromThePromptGradeEveryStateAsLabelled(t *testing.T) {
	eachApp(t, func(t *testing.T, app testenv.App) {
		dir := drafted(t, app)
		seed := seedOfBundle(dir)
		for _, name := range app.States() {
			code := 2
			if app.Labels[name].Right {
				code = 0
			}
			rea(t, code, "verify", dir, "--home", onDisk(t, app.State(seed, name)))
		}
	})
}

func TestDemoEndsWithABundleAWitnessAndAPage(t *testing.T) {
	t.Parallel()
	demo := exec.Command(binary, "demo")
	demo.Dir = onDisk(t, memfs.Files{"rea-demo/mine.txt": nil})
	got := execute(demo)
	if got.code != 0 || !strings.Contains(got.stdout, "The bundle is in rea-demo-2/bundle") || !strings.Contains(got.stdout, "held") {
		t.Fatal(got)
	}
	page := testenv.Must(os.ReadFile(filepath.Join(demo.Dir, "rea-demo-2", "review.html")))
	if !strings.Contains(string(page), "2:30") {
		t.Error("the review page does not show the change")
	}
}

// Writer rewrites much of a DOCX that another program made, whatever is done to it.
func TestADemonstrationThatOnlySavesIsRefused(t *testing.T) {
	t.Parallel()
	app, work := testenv.LoadApp("office", "writer-font"), onDisk(t, memfs.Files{"steps.txt": []byte("key ctrl+s\ndialog \"Confirm File Format\"\nkey Enter\n")})
	home := application("writer").Files("start").With(app.Seed())
	capture := filepath.Join(work, "cap")
	rea(t, 0, "capture", "--private", "--home", onDisk(t, home), "--desktop-entry", app.DesktopEntry, "--argument", "~/Documents/handbook.docx",
		"--drive", binary+" play "+filepath.Join(work, "steps.txt"), "--output", capture)
	if got := rea(t, 1, "export", capture, filepath.Join(work, "bundle"), "--prompt", app.Task.Prompt); !strings.Contains(got.stderr, "a save with no edit") {
		t.Error(got)
	}
}

func TestRedraftRunsThePlainSaveThatABundleLacks(t *testing.T) {
	t.Parallel()
	dir := copied(t, drafted(t, application("abiword")))
	b := testenv.Must(bundle.Open(dir))
	if b.Tasks[0].Plain == nil {
		t.Fatal("the capture has no plain save")
	}
	manifest := filepath.Join(dir, "rea.json")
	without := regexp.MustCompile(`"plain": \{[^}]*\},`).ReplaceAll(testenv.Must(os.ReadFile(manifest)), nil)
	if err := os.WriteFile(manifest, without, 0o644); err != nil || testenv.Must(bundle.Open(dir)).Tasks[0].Plain != nil {
		t.Fatal("the plain save was not taken out", err)
	}
	rea(t, 0, "task", "redraft", dir)
	if task := testenv.Must(bundle.Open(dir)).Tasks[0]; task.Plain == nil || !reflect.DeepEqual(task.Checks, b.Tasks[0].Checks) {
		t.Errorf("plain save: %v; checks: %v", task.Plain != nil, task.Checks)
	}
}

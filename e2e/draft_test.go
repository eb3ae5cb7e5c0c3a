package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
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

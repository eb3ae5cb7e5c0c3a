package bundle_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/host/program"
	"rea/internal/testkit/testenv"
)

func TestABundleDeclaresTheArchitecturesWhoseProgramItHolds(t *testing.T) {
	running := func(rea *program.Program) { program.Running = func() (*program.Program, error) { return rea, nil } }
	defer running(testenv.Must(program.Running()))
	b := testenv.Must(bundle.Open(testenv.Path("testdata", "formats", "v1", "bundle")))
	rewritten := func(when, declared string, held ...string) {
		t.Helper()
		dir := filepath.Join(t.TempDir(), "bundle")
		testenv.Must(b.Write(t.Context(), dir))
		b = testenv.Must(bundle.Open(dir))
		module := string(testenv.Must(os.ReadFile(filepath.Join(dir, "envs/abiword/abiword_app.py"))))
		programs := testenv.Must(fs.Glob(os.DirFS(filepath.Join(dir, "envs/abiword")), "rea-*"))
		if !strings.Contains(module, `"arch": [`+declared+`]`) || !slices.Equal(programs, held) {
			t.Errorf("%s, the bundle holds %q, or does not declare %s", when, programs, declared)
		}
	}
	running(&program.Program{Data: []byte("one build"), Architecture: "amd64"})
	b.Tasks[0].Checks = []check.Check{{Kind: "file_present", File: "Documents/new"}}
	rewritten("with no check on content", `"amd64", "arm64"`)

	b.Tasks[0].Checks = append(b.Tasks[0].Checks, check.Check{Kind: "unchanged", File: "Documents"})
	rewritten("with one", `"amd64"`, "rea-amd64.gz")
	b.Programs = []*program.Program{{Data: []byte("for arm"), Architecture: "arm64"}}
	rewritten("with a second program", `"amd64", "arm64"`, "rea-amd64.gz", "rea-arm64.gz")
	rewritten("after an edit", `"amd64", "arm64"`, "rea-amd64.gz", "rea-arm64.gz")

	running(nil)
	t.Setenv("PATH", t.TempDir())
	rewritten("after an edit by another Go program", `"amd64", "arm64"`, "rea-amd64.gz", "rea-arm64.gz")
	fresh := bundle.Bundle{Manifest: b.Manifest, Seed: b.Seed, Tasks: b.Tasks}
	if _, err := fresh.Render(t.Context()); err == nil || !strings.Contains(err.Error(), "none on PATH") {
		t.Errorf("with no rea to be had: %v", err)
	}

	running(&program.Program{Data: []byte("a later build"), Architecture: "amd64"})
	rewritten("after an edit by a later rea", `"amd64"`, "rea-amd64.gz")
}

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/computer"
	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

func TestBundlesAgainstAgentenv(t *testing.T) {
	eachApp(t, func(t *testing.T, app testenv.App) {
		b := testenv.Must(bundle.Open(published(t, app)))
		env := agentenvtest.Load(t, b.Dir)
		agentenvAccepts(t, b, env.Inspect())

		gradesOverTheWire(t, b, env)
	})
}

func TestADraftedBundleAgainstAgentenv(t *testing.T) {
	t.Parallel()
	b := testenv.Must(bundle.Open(drafted(t, application("writer"))))
	gradesOverTheWire(t, b, agentenvtest.Load(t, b.Dir))

	size := 0
	for _, data := range testenv.Must(memfs.Load(os.DirFS(b.Dir))) {
		size += len(data)
	}
	if size >= 15_000_000 {
		t.Errorf("the bundle takes %d bytes", size)
	}
}

func TestAgentenvsVerifierGradesAServedComputer(t *testing.T) {
	t.Parallel()
	const token = "AGENTENV_CONTROL_TOKEN=sesame"
	b := testenv.Must(bundle.Open(drafted(t, application("writer"))))
	_, address := serving(t, b.Dir, token)
	env := agentenvtest.Load(t, b.Dir, token)
	env.Attach(address)
	if grade := env.RunStep(b.Tasks[0].Name); grade.Score != 0 {
		t.Errorf("before the edit: %+v", grade)
	}
	screen := testenv.Must(computer.Dial(t.Context(), address, b))
	defer screen.Close()
	testenv.Must(0, screen.Replay(t.Context(), b.Tasks[0].Input, nil))
	if grade := env.RunStep(b.Tasks[0].Name); grade.Score != 1 {
		t.Errorf("after the edit: %+v", grade)
	}
}

func gradesOverTheWire(t *testing.T, b *bundle.Bundle, env *agentenvtest.Bundle) {
	task, seed := b.Tasks[0], testenv.Must(memfs.Load(b.Seed))
	env.Serve()
	data := env.Get()
	if !slices.Equal(data.Files.Names(), seed.Names()) || data.State[task.Checks[0].File]["view"] == nil {
		t.Errorf("data/get gives %q, with views of %d", data.Files.Names(), len(data.State))
	}
	if grade := env.Verify(task.Name); grade.Score != 0 {
		t.Errorf("on the seed: %+v", grade)
	}
	written, _ := testenv.Must(memfs.Load(task.End)).Since(seed)
	env.Add(written)
	if grade := env.RunStep(task.Name); grade.Score != 1 {
		t.Errorf("after data/add of the end state: %+v", grade)
	}
	env.Reset()
	if grade := env.Verify(task.Name); grade.Score != 0 {
		t.Errorf("after data/reset: %+v", grade)
	}
}

func agentenvAccepts(t *testing.T, b *bundle.Bundle, got agentenvtest.Inspection) {
	m, task := b.Manifest, b.Tasks[0].Name
	readme := string(testenv.Must(os.ReadFile(filepath.Join(b.Dir, "README.md"))))
	if got.Framework != bundle.FrameworkVersion || !strings.Contains(readme, got.Framework+" and its protocol package "+got.Protocol) {
		t.Errorf("this test runs %s and %s, which the bundle does not name", got.Framework, got.Protocol)
	}
	entries := map[string]string{
		"envs/" + m.Name: "computer_app", "artifacts/" + task + "-check": "file",
		"tasks/smoke": "task", "tasks/" + task: "task", "evals/" + m.Name: "eval",
	}
	if !maps.Equal(got.Entries, entries) || !strings.Contains(got.Description, m.Application.Title) {
		t.Errorf("the parser finds %v, described as %q", got.Entries, got.Description)
	}
	if run := got.DryRun; run.Code != 0 || !strings.Contains(run.Output, "Would run:") {
		t.Errorf("the dry run exits %d:\n%s", run.Code, run.Output)
	}
	declared := got.Declaration
	if declared.Packages.Apt[0] != m.Application.Package || !slices.Equal(declared.Paths, m.Paths) ||
		declared.Launch.Window["class"] != m.Launch.Window.Class || !slices.Equal(declared.Launch.Command, m.Launch.Command()) {
		t.Errorf("the module declares %+v", declared)
	}
}

func TestGeneratedPythonPassesRuffAndMypy(t *testing.T) {
	var dirs []string
	for _, app := range testenv.Apps("apps") {
		dirs = append(dirs, published(t, app), drafted(t, app))
	}
	agentenvtest.Lint(t, dirs...)
}

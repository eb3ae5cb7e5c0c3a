package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

// python runs the tests' Python in a folder, with the rea under test on PATH and a home of its own.
func python(t *testing.T, dir, bundle string, args ...string) outcome {
	t.Helper()
	cmd := exec.Command(testenv.Venv(t, "python"), args...)
	home := t.TempDir()
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8",
		"PYTHONPATH=" + testenv.Path("python"), "REA_TEST_BUNDLE=" + bundle,
		"DOCKER_HOST=unix://" + filepath.Join(home, "no-docker.sock"), "LITELLM_LOCAL_MODEL_COST_MAP=True",
	}
	got := execute(cmd)
	if got.code != 0 {
		t.Fatal(got)
	}
	return got
}

func TestThePythonPackage(t *testing.T) {
	for _, module := range []string{"test_desktop", "test_agentenv"} {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			python(t, testenv.Path("python", "tests"), drafted(t, application("abiword")), "-m", "unittest", module)
		})
	}
}

func TestTheReadmesTrainingLoopRunsAsItStands(t *testing.T) {
	t.Parallel()
	readme := testenv.Must(os.ReadFile(testenv.Path("README.md")))
	loop := regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(readme)
	dir := t.TempDir()
	testenv.Must(0, os.Symlink(drafted(t, application("abiword")), filepath.Join(dir, "bundle")))
	if got := python(t, dir, "", "-c", string(loop[1])); strings.Count(got.stdout, " 0.0\n") != 3 {
		t.Errorf("want three episodes with no reward from %s", got)
	}
}

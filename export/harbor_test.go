package export_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rea/evidence"
	"rea/export"
	"rea/export/check"
	"rea/export/harbor"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

// harborTask exports a session for Harbor.
func harborTask(t *testing.T, s session, options export.Options) (string, *export.Result) {
	t.Helper()
	options.Target = testenv.Must(harbor.New(harbor.Options{}))
	if options.Tasks == nil {
		options.Tasks = moving().Tasks
	}
	dir := filepath.Join(t.TempDir(), "task")
	result, err := export.Run(t.Context(), s.Open(t), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return dir, result
}

// reward runs a task's test.sh on a home, after an agent has written its own reward. It returns both reward files.
func reward(t *testing.T, task string, home memfs.Files, logs ...string) string {
	t.Helper()
	scratch := t.TempDir()
	planted := files("logs/verifier/reward.txt", "1\n", "logs/verifier/reward.json/kept", "").With(files(logs...))
	testenv.Must(0, cmp.Or(os.CopyFS(scratch, planted), os.CopyFS(filepath.Join(scratch, "home"), home)))
	testenv.Must(0, os.Chmod(filepath.Join(scratch, "logs", "verifier"), 0o777))
	args := []string{"--unshare-all", "--dev", "/dev", "--tmpfs", "/tmp"}
	for _, system := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc"} {
		args = append(args, "--ro-bind-try", system, system)
	}
	out, _ := exec.Command(testenv.Program(t, "bwrap"), append(args, "--ro-bind", filepath.Join(task, "tests"), "/tests",
		"--bind", filepath.Join(scratch, "logs"), "/logs", "--bind", filepath.Join(scratch, "home"), "/home/user", "/tests/test.sh")...).CombinedOutput()
	t.Logf("%s", out)
	equal(t, "who else may write a reward", testenv.Must(os.Stat(filepath.Join(scratch, "logs", "verifier"))).Mode()&0o022, 0)
	written := testenv.Must(memfs.Load(os.DirFS(filepath.Join(scratch, "logs", "verifier"))))
	return strings.ReplaceAll(string(written["reward.txt"])+string(written["reward.json"]), "\n", " ")
}

func TestHarborsRewardIsTheGraders(t *testing.T) {
	t.Parallel()
	s := editing()
	s.Steps[2].Home = s.Steps[2].Home.With(files(memo, memoEnd+"Be early\n"))
	tasks := []check.Task{task("move", strings.Join([]string{
		hasLine("day", memo, "We meet on Monday"), hasLine("early", memo, "Be early"), hasLine("pen", memo, "Bring a pen"),
	}, ","))}
	whole, _ := harborTask(t, s, export.Options{Tasks: tasks})
	partial, _ := harborTask(t, s, export.Options{Tasks: tasks, PartialCredit: true})
	broken, _ := harborTask(t, s, export.Options{Tasks: tasks})
	testenv.Must(0, os.WriteFile(filepath.Join(broken, "tests", "grade.py"), []byte("print(1); raise SystemExit(3)"), 0o600))
	for name, c := range map[string]struct{ task, memo, want string }{
		"the seed":               {whole, memoSeed, "0"},
		"the end":                {whole, memoEnd + "Be early\n", "1"},
		"half":                   {whole, memoEnd, "0"},
		"half, with credit":      {partial, memoEnd, "0.5"},
		"no guard, with credit":  {partial, "We meet on Monday\nBe early\n", "0.0"},
		"a grader that has died": {broken, memoEnd + "Be early\n", "0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			equal(t, "the reward", reward(t, c.task, files(memo, c.memo)), c.want+` {"reward": `+c.want+"} ")
		})
	}
}

func TestHarborGradesDconfKeysAndRunsReaders(t *testing.T) {
	t.Parallel()
	s := editing(dconf.File, database(dconf.Keys{"/org/example/pad/wrap": "false"}))
	s.Steps[2].Home = s.Steps[2].Home.With(files(dconf.File, database(dconf.Keys{"/org/example/pad/wrap": "true"})))
	both := testenv.Must(check.Parse([]byte(`{"name": "both", "prompt": "Move the meeting, and wrap lines.",
		"readers": [{"id": "read", "file": "` + memo + `", "output": "lines", "argv": ["sed", "s/^/REA > /", "{file}"]}],
		"checks": [{"kind": "lines_present", "file": "` + memo + `", "reader": "read", "lines": ["> We meet on Monday"]},
			{"kind": "value_equals", "file": ".config/dconf/user", "pointer": "/groups/org~1example~1pad/wrap", "value": "true"}]}`)))
	dir, _ := harborTask(t, s, export.Options{Tasks: []check.Task{both}})
	equal(t, "the reward", reward(t, dir, s.Steps[2].Home), `1 {"reward": 1} `)
}

func TestHarborTasksKeepTextAsTextAndAnswersOutOfTheImage(t *testing.T) {
	t.Parallel()
	const prompt = "Say \"\"\" or ''' \\ $(id) `id` ${HOME} \x7f é\n[agent]\nuser = \"root\""
	s := editing(".config/pad/it's \"$x\"\nRUN false/", "")
	s.Steps[2].Home = s.Steps[2].Home.With(files(memo, memoEnd+"Ask grace@hopper.dev\n"))
	s.Edit = func(r *evidence.Result) {
		r.Host.Release.ID, r.Host.Release.Version = "debian", "12"
		r.Application.DesktopEntry.Name = "Pad\"\nRUN false"
	}
	second := task("second", hasLine("asked", memo, "Ask grace@hopper.dev"))
	second.Prompt = prompt
	dir, result := harborTask(t, s, export.Options{Tasks: append(moving().Tasks, second), Pin: true})
	written := testenv.Must(memfs.Load(os.DirFS(dir)))
	equal(t, "the files", result.Files, written.Names())
	contains(t, strings.Join(result.Warnings, "\n"), "second has no solution")
	contains(t, string(written["second/instruction.md"]), prompt)
	contains(t, string(written["move/environment/Dockerfile"]), "FROM debian:12\n", "= debian-12 ]", "pad=1.0-1")
	for name, data := range written {
		for _, unwanted := range []string{"Monday", "hopper", "lines_present", "\nRUN false"} {
			quoted := strings.HasSuffix(name, ".sh") && unwanted[0] == '\n' // A shell's quotes may hold a line break.
			if strings.Contains(name, "/environment/") && strings.Contains(string(data), unwanted) && !quoted {
				t.Errorf("%s holds %q", name, unwanted)
			}
		}
	}
	out, err := exec.Command(testenv.Venv(t, "python"), "-c",
		`import sys, tomllib; t = tomllib.load(open(sys.argv[1], "rb")); print(t["agent"]["user"], t["task"]["name"], t["task"]["description"])`,
		filepath.Join(dir, "second", "task.toml")).CombinedOutput()
	equal(t, "reading task.toml", err, nil)
	contains(t, string(out), "agent pad/second Say \"\"\" or ''' \\ $(id) `id` ${HOME}")

	// Lint looks where a bundle keeps its Python.
	linted := t.TempDir()
	testenv.Must(0, os.CopyFS(linted, memfs.Files{"artifacts/move/grade.py": written["move/tests/grade.py"]}))
	agentenvtest.Lint(t, linted)
}

func TestHarborRefusals(t *testing.T) {
	target := testenv.Must(harbor.New(harbor.Options{}))
	refused(t, editing(), export.Options{Target: target}, "needs a prompt and checks")
	if _, err := harbor.New(harbor.Options{Base: "debian\nRUN false"}); err == nil || !strings.Contains(err.Error(), "cannot name an image") {
		t.Errorf("a base with a line break gives %v", err)
	}
}

package export_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

const (
	script  = "Documents/run.sh"
	diary   = "Documents/diary.txt"
	trashed = ".local/share/Trash/files/diary.txt"
)

// arranging is a private session whose seed has a script, a private file, an empty folder and a link.
func arranging(change func(end *step)) session {
	s := editing(script, "#!/bin/sh\n", diary, "Dear diary\n", "Documents/Empty/", "", "Documents/Old/notes.txt", "old notes\n")
	s.Edit = func(r *evidence.Result) { r.Host.Private = true }
	for i := range s.Steps {
		s.Steps[i].Home, s.Steps[i].Modes = maps.Clone(s.Steps[0].Home), map[string]uint32{diary: 0o600}
		s.Steps[i].Links = map[string]string{"Documents/latest": "/home/ada/" + memo}
	}
	change(&s.Steps[2])
	return s
}

// after grades the home that a shell line leaves, run in the seed's Documents.
func after(t *testing.T, b *bundle.Bundle, line string) check.Verdict {
	t.Helper()
	root := testenv.Must(os.OpenRoot(t.TempDir()))
	defer root.Close()
	testenv.Must(0, os.CopyFS(root.Name(), b.Seed))
	testenv.Must(0, b.Manifest.Seed.Apply(root))
	shell := exec.Command("sh", "-ec", "umask 022; "+line)
	shell.Dir = filepath.Join(root.Name(), "Documents")
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	task := b.Tasks[0]
	return testenv.Must(check.Grade(t.Context(), task.Task, b.Seed, testenv.Must(b.Manifest.Owned(root.FS())), b.Grading(task)))
}

func TestModesLinksFoldersAndTheTrashAreDrafted(t *testing.T) {
	const trash = "mkdir -p ../.local/share/Trash/files; mv diary.txt ../" + trashed
	throwAway := func(end *step) { end.Home = end.Home.With(files(trashed, "Dear diary\n"), diary) }
	for prompt, c := range map[string]struct {
		change       func(*step)
		right, wrong []string
	}{
		"Make run.sh executable.": {
			func(end *step) { end.Modes[script] = 0o755 },
			[]string{"chmod +x run.sh", "chmod u+x run.sh", "chmod 700 run.sh"},
			[]string{"chmod 777 run.sh", "chmod +x run.sh memo.txt", "chmod +x run.sh; chmod 644 diary.txt", "chmod +x run.sh; rm latest", "chmod +x run.sh; : >run.sh"},
		},
		"Let everyone execute run.sh.": {func(end *step) { end.Modes[script] = 0o755 }, []string{"chmod a+x run.sh"}, []string{"chmod u+x run.sh"}},
		"Make run.sh executable for me only.": {
			func(end *step) { end.Modes[script] = 0o744 }, []string{"chmod u+x run.sh", "chmod 700 run.sh"}, []string{"chmod +x run.sh"},
		},
		"Make memo.txt read-only.":          {func(end *step) { end.Modes[memo] = 0o444 }, []string{"chmod a-w memo.txt", "chmod 400 memo.txt"}, []string{"chmod 464 memo.txt"}},
		"Give the folder Old the mode 750.": {func(end *step) { end.Modes["Documents/Old"] = 0o750 }, []string{"chmod 750 Old"}, []string{"chmod 700 Old"}},
		"Make a folder Taxes, and delete the folder Empty.": {
			func(end *step) { end.Home = end.Home.With(files("Documents/Taxes/", ""), "Documents/Empty/") },
			[]string{"mkdir Taxes; rmdir Empty", "mv Empty Taxes"},
			[]string{"mkdir Taxes", "touch Taxes; rmdir Empty", "mkdir Old/Taxes; rmdir Empty"},
		},
		"Delete the folder Old.": {
			func(end *step) { end.Home = end.Home.With(nil, "Documents/Old/notes.txt") },
			[]string{"rm -r Old"},
			[]string{"rm Old/notes.txt", "mv Old Older", "mkdir -p ../.local/share/Trash/files; mv Old ../.local/share/Trash/files"},
		},
		"Make a link called today to diary.txt.": {
			func(end *step) { end.Links["Documents/today"] = "diary.txt" },
			[]string{"ln -s diary.txt today", "ln -s /home/user/Documents/diary.txt today", "ln -s ../Documents/diary.txt today"},
			[]string{"cp diary.txt today", "ln -s memo.txt today", "ln -s Documents/diary.txt today"},
		},
		"Put diary.txt in the trash.": {throwAway, []string{trash}, []string{"rm diary.txt", "mv diary.txt Old"}},
		"Delete diary.txt.":           {throwAway, []string{trash, "rm diary.txt"}, []string{"mv diary.txt Old", "mv diary.txt .diary"}},
		"Delete diary.txt for good.":  {func(end *step) { delete(end.Home, diary) }, []string{"rm diary.txt"}, []string{trash, "mv diary.txt Old"}},
		"Copy diary.txt into Old.": {
			func(end *step) {
				end.Home["Documents/Old/diary.txt"], end.Modes["Documents/Old/diary.txt"] = end.Home[diary], 0o600
			},
			[]string{"cp diary.txt Old"},
			[]string{"mv diary.txt Old", "ln -s ../diary.txt Old"},
		},
	} {
		t.Run(prompt, func(t *testing.T) {
			t.Parallel()
			b, _ := exported(t, arranging(c.change), export.Options{Tasks: []check.Task{{Name: "arrange", Prompt: prompt}}})
			for _, line := range c.right {
				if verdict := after(t, b, line); !verdict.Passed {
					t.Errorf("%s fails: %+v", line, verdict)
				}
			}
			for _, line := range append(c.wrong, "true") {
				if after(t, b, line).Passed {
					t.Errorf("%s passes %+v", line, b.Tasks[0].Checks)
				}
			}
		})
	}
}

func TestTheSeedsLayoutSurvivesAgentenvAndIsGradedThere(t *testing.T) {
	t.Parallel()
	s := arranging(func(end *step) { end.Modes[script], end.Links["Documents/today"] = 0o755, "diary.txt" })
	b, _ := exported(t, s, export.Options{Tasks: []check.Task{{Name: "arrange", Prompt: "Make run.sh executable, and link today to diary.txt."}}})
	env := agentenvtest.Load(t, b.Dir)
	env.Serve()
	home := os.DirFS(env.Home)
	seeded := func(when string) {
		for name, mode := range map[string]fs.FileMode{script: 0o644, diary: 0o600, "Documents/Empty": fs.ModeDir | 0o755} {
			equal(t, name+" "+when, testenv.Must(fs.Lstat(home, name)).Mode(), mode)
		}
		equal(t, "the link "+when, testenv.Must(fs.ReadLink(home, "Documents/latest")), filepath.Join(env.Home, memo))
		equal(t, "the score "+when, env.Verify("arrange").Score, 0)
	}
	seeded("at boot")
	end, _ := testenv.Must(memfs.Load(b.Tasks[0].End)).Since(seedOf(b))
	env.Add(end)
	equal(t, "the score after data/add of the end", env.Verify("arrange").Score, 1)
	testenv.Must(0, os.Chmod(filepath.Join(env.Home, "Documents/Old"), 0o500))
	env.Reset()
	seeded("after a reset")
	agentenvtest.Lint(t, b.Dir)
}

func TestAnAcceptedExampleWidensAMode(t *testing.T) {
	t.Parallel()
	b, _ := exported(t, arranging(func(end *step) { end.Modes[script] = 0o700 }), export.Options{Tasks: []check.Task{{Name: "own", Prompt: "Make run.sh executable for me only."}}})
	task := b.Tasks[0]
	equal(t, "before the example", after(t, b, "chmod 750 run.sh").Passed, false)
	laid := layout.Of(task.End, layout.Layout{})
	laid.Modes[script] = 0o750
	task.Right = map[string]fs.FS{"group": testenv.Must(memfs.Load(task.End)).With(memfs.Files{layout.File: laid.Bytes()})}
	testenv.Must(0, export.Draft(t.Context(), b, task))
	testenv.Must(0, export.Prove(t.Context(), b, task, false))
	for line, passes := range map[string]bool{"chmod 750 run.sh": true, "chmod 700 run.sh": true, "chmod 755 run.sh": false} {
		equal(t, line, after(t, b, line).Passed, passes)
	}
}

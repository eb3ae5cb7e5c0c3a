package export_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

func TestExportWritesTheWholeBundle(t *testing.T) {
	s := editing()
	s.Steps[1].Screenshot, s.Steps[2].Screenshot = []byte("before"), []byte("after")
	s.Steps[2].Input = []action.Action{{Kind: action.Type, Text: "Monday"}}
	b, result := exported(t, s, moving())

	equal(t, "the files", result.Files, []string{
		"README.md", "artifacts/move-check/verify.py",
		"envs/pad/SKILL.md", "envs/pad/env.toml", "envs/pad/pad_app.py",
		"envs/pad/seed/.config/pad/padrc", "envs/pad/seed/Documents/memo.txt",
		"evals/pad.toml", "rea.json", "tasks/move.json", "tasks/smoke.json",
		"witness/move/after.png", "witness/move/before.png", "witness/move/end/Documents/memo.txt",
		"witness/move/input.txt", "witness/move/task.json",
	})
	equal(t, "the files on disk", onDisk(b).Names(), result.Files)
	equal(t, "the failing checks", result.Tasks[0].FailingOnSeed, []string{"day"})
	equal(t, "the typing", action.Typed(b.Tasks[0].Input), []string{"Monday"})
	contains(t, string(onDisk(b)["README.md"]), b.Manifest.EvidenceID, bundle.FrameworkVersion, "`pad`", "`1.0-1`, Debian 12",
		`exec pad "$HOME"/Documents/memo.txt`, "class `Pad`", "`~/.config/pad`, `~/Documents`", "2 files", "a user's own",
		"--task smoke", "Move the meeting to Monday.", `"kind": "lines_present"`, "fail on the seed: `day`", "3 by default")
	for name, data := range onDisk(b) {
		if strings.HasPrefix(name, "envs/") && strings.Contains(string(data), "Monday") {
			t.Errorf("%s, which the agent can read, gives the answer away", name)
		}
	}
}

func TestTheSameEvidenceGivesTheSameBytesAndSoDoesTheBundleAlone(t *testing.T) {
	s := editing(".config/pad/recent", "/home/ada/Documents/memo.txt\n", "Documents/old.txt", "gone")
	s.Steps[2].Home = s.Steps[2].Home.With(files("Documents/empty.txt", ""), "Documents/old.txt")
	s.Steps[2].Input = []action.Action{{Kind: action.Key, Keys: []string{"Control", "s"}, AtMS: 120, Window: &action.Window{Class: "Pad"}}}
	s.Idle, s.Replay = s.Steps[1].Home, s.Steps[2].Home
	capture, parent := s.Open(t), t.TempDir()
	var trees []memfs.Files
	for _, name := range []string{"first", "second"} {
		testenv.Must(export.Run(t.Context(), capture, filepath.Join(parent, name), moving()))
		trees = append(trees, testenv.Must(memfs.Load(os.DirFS(filepath.Join(parent, name)))))
	}
	equal(t, "the second export", trees[1], trees[0])

	b := testenv.Must(bundle.Open(filepath.Join(parent, "first")))
	equal(t, "the regenerated bundle", testenv.Must(memfs.Load(testenv.Must(b.Render(t.Context())))), trees[0])
	equal(t, "the end state", testenv.Must(memfs.List(b.Tasks[0].End, "Documents")), []string{"Documents/empty.txt", memo})
}

func TestABundleWithNoTaskHasNoEval(t *testing.T) {
	b, _ := exported(t, editing(), export.Options{})
	equal(t, "the tasks and evals", testenv.Must(fs.Glob(onDisk(b), "[te][av]*/*")), []string{"tasks/smoke.json"})
}

func TestEachTaskHasItsOwnEnd(t *testing.T) {
	s := editing()
	later := func(name, text string) {
		s.Steps = append(s.Steps, step{Name: name, Home: s.Steps[0].Home.With(files(memo, text))})
	}
	later("near-move", "We meet on Mondays\nBring a pen\n")
	later("end-tea", "Bring tea\n")
	later("much-later", "Bring cake\n")
	options := moving()
	options.Tasks = append(options.Tasks, task("tea", hasLine("tea", memo, "Bring tea")), task("cake", hasLine("cake", memo, "Bring cake")))
	options.TaskEnds = map[string]string{"cake": "much-later"}
	b, result := exported(t, s, options)

	for i, want := range []string{"end", "end-tea", "much-later"} {
		equal(t, "the end", result.Tasks[i].EndCheckpoint, want)
	}
	equal(t, "the near miss", result.Tasks[0].FailingOnNear, []string{"day"})
	equal(t, "the eval", string(onDisk(b)["evals/pad.toml"]), `tasks = ["move", "tea", "cake"]`+"\n")
	equal(t, "tea's end", string(testenv.Must(fs.ReadFile(b.Tasks[1].End, memo))), "Bring tea\n")
}

func TestRefusals(t *testing.T) {
	only := func(checks string) func(*session, *export.Options) {
		return func(_ *session, o *export.Options) { o.Tasks = []check.Task{task("move", checks)} }
	}
	record := func(edit func(*evidence.Result)) func(*session, *export.Options) {
		return func(s *session, _ *export.Options) { s.Edit = edit }
	}
	for name, test := range map[string]struct {
		change func(*session, *export.Options)
		want   []string
	}{
		"fails at the end":   {only(hasLine("day", memo, "We meet on Sunday")), []string{`"day"`, "Sunday", "Found"}},
		"passes on the seed": {only(hasLine("pen", memo, "Bring a pen")), []string{"already passes on the seed"}},
		"unowned file":       {only(hasLine("day", "Music/list.txt", "x")), []string{`"day"`, "Music/list.txt", "--state-path"}},
		"check on a lock":    {only(`{"kind": "file_present", "file": ".config/pad/lock"}`), []string{"leaves out: a lock"}},
		"names the home":     {only(hasLine("day", memo, "/home/ada/x")), []string{`"day"`, "captured home"}},
		"names the host":     {only(hasLine("day", memo, "on lovelace")), []string{"captured host"}},
		"passes when idle":   {func(s *session, _ *export.Options) { s.Idle = s.Steps[2].Home }, []string{"sat idle"}},
		"passes when near": {func(s *session, _ *export.Options) {
			s.Steps = append(s.Steps, step{Name: "near-move", Home: s.Steps[2].Home})
		}, []string{"near-move"}},
		"placeholder":   {func(_ *session, o *export.Options) { o.Tasks[0].Prompt = "REPLACE: me" }, []string{"placeholder"}},
		"same name":     {func(_ *session, o *export.Options) { o.Tasks = append(o.Tasks, o.Tasks[0]) }, []string{"two tasks"}},
		"unknown seed":  {func(_ *session, o *export.Options) { o.SeedCheckpoint = "sed" }, []string{`"sed"`, "baseline, seed, end"}},
		"unknown end":   {func(_ *session, o *export.Options) { o.EndCheckpoint = "fin" }, []string{`"fin"`}},
		"end too early": {func(_ *session, o *export.Options) { o.EndCheckpoint = "baseline" }, []string{"comes before"}},
		"unknown end with no task": {func(_ *session, o *export.Options) {
			o.Tasks, o.EndCheckpoint = nil, "fin"
		}, []string{`"fin"`}},
		"end of no task": {func(_ *session, o *export.Options) { o.TaskEnds = map[string]string{"mov": "end"} }, []string{`"mov"`}},
		"bad name":       {func(_ *session, o *export.Options) { o.Name = "../x" }, []string{"lower-case"}},
		"bad package":    {func(_ *session, o *export.Options) { o.ExtraPackages = []string{"x; id"} }, []string{"a package"}},
		"path outside":   {func(_ *session, o *export.Options) { o.StatePaths = []string{"../x"} }, []string{"not inside"}},
		"path mistyped":  {func(_ *session, o *export.Options) { o.StatePaths = []string{"Docs"} }, []string{"not in the capture"}},
		"no window":      {record(func(r *evidence.Result) { r.Session.WindowMatch = nil }), []string{"no window"}},
		"snap":           {record(func(r *evidence.Result) { r.Application.Package.Kind = evidence.KindSnap }), []string{"snap", "Debian package"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, options := editing(), moving()
			test.change(&s, &options)
			refused(t, s, options, test.want...)
		})
	}
}

func TestOnlyAPointersValuesAreText(t *testing.T) {
	const list = "Documents/list.xml"
	s := editing(list, `<l><i by="Grace/Hopper">old</i></l>`)
	s.Steps[2].Home = s.Steps[2].Home.With(files(list, `<l><i by="Grace/Hopper">new</i></l>`))
	s.Edit = func(r *evidence.Result) { r.Host.Hostname = "children" }
	pointing := func(selector string) []check.Task {
		return []check.Task{task("list", `{"kind": "text_equals", "file": "`+list+`", "pointer": "/root/children/`+selector+`", "value": "new"}`)}
	}
	options := export.Options{Tasks: pointing("[name=i][@by=Grace~1Hopper]")}
	options.Redact = []redact.Pair{{Old: "Grace/Hopper", New: "Jo/Doe"}, {Old: "root", New: "x"}}
	b, _ := exported(t, s, options)
	equal(t, "the pointer", *b.Tasks[0].Checks[0].Pointer, "/root/children/[name=i][@by=Jo~1Doe]")
	refused(t, s, export.Options{Tasks: pointing("[@by=~1home~1ada~1x]")}, "captured home")
}

func TestAFolderInUseIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(0, os.WriteFile(filepath.Join(dir, "mine"), []byte("x"), 0o600))
	if _, err := export.Run(t.Context(), editing().Open(t), dir, moving()); err == nil {
		t.Error("a folder with a file in it was accepted")
	}
	equal(t, "the folder", testenv.Must(memfs.Load(os.DirFS(dir))), files("mine", "x"))
}

func TestACancelledExportLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options, parent := moving(), t.TempDir()
	options.Progress = func(step string) {
		if strings.HasPrefix(step, "Writing") {
			cancel()
		}
	}
	_, err := export.Run(ctx, editing().Open(t), filepath.Join(parent, "bundle"), options)
	if left := testenv.Must(os.ReadDir(parent)); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestTheSettleTimeFollowsTheSave(t *testing.T) {
	for savedAfter, hold := range map[int64]time.Duration{0: 3 * time.Second, 1500: 3 * time.Second, 6000: 9 * time.Second} {
		s := editing()
		s.Steps[2].Input, s.Steps[2].SavedAfterMS = []action.Action{{Kind: action.Type, Text: "x"}}, savedAfter
		b, _ := exported(t, s, moving())
		settle := b.Tasks[0].Settle
		equal(t, "the hold", settle.Hold(), hold)
		equal(t, "the lag", settle.LagMS, max(savedAfter*3/2, 100))
		if settle.Limit() < 15*time.Second || settle.Limit() < 2*hold {
			t.Errorf("a limit of %s leaves no room for a hold of %s", settle.Limit(), hold)
		}
	}
}

func TestWarnings(t *testing.T) {
	s := editing()
	s.Steps[2].Name = "exit"
	_, result := exported(t, s, moving())
	contains(t, strings.Join(result.Limitations, "\n"), "memo.txt was last written as the application exited")

	s = editing()
	s.Replay = s.Steps[1].Home
	_, result = exported(t, s, moving())
	contains(t, strings.Join(result.Warnings, "\n"), `a replay of the demonstration fails check "day"`)
}

func TestProveObeysExamples(t *testing.T) {
	b, _ := exported(t, editing(), moving())
	task := b.Tasks[0]
	task.Right, task.Wrong = map[string]fs.FS{"terse": files(memo, "Monday\n")}, nil
	contains(t, export.Prove(t.Context(), b, task, false).Error(), `accepted example "terse"`)
	task.Right, task.Wrong = nil, map[string]fs.FS{"same": task.End}
	contains(t, export.Prove(t.Context(), b, task, false).Error(), `rejected example "same"`)
}

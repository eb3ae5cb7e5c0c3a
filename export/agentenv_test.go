package export_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rea/evidence"
	"rea/evidence/view"
	"rea/export"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	testenv.Must(io.WriteString(writer, text))
	testenv.Must(0, writer.Close())
	return out.String()
}

func sqlite(t *testing.T, script string) string {
	file := filepath.Join(t.TempDir(), "db")
	testenv.Must(exec.Command(testenv.Program(t, "sqlite3"), file, script).Output())
	return string(testenv.Must(os.ReadFile(file)))
}

const (
	recentText = ".config/pad/recent"
	recentZip  = ".config/pad/recent.zip"
	recentGzip = ".config/pad/recent.gz"
	recentDB   = ".config/pad/recent.db"
	token      = ".config/pad/token"
)

// everything is a session and options that use each part of the module and of verify.py.
func everything(t *testing.T) (session, export.Options) {
	const path = "/home/ada/Documents/memo.txt"
	keys := dconf.Keys{"/org/example/pad/last": "'" + path + "'"}
	s := editing(recentText, path+"\n", recentZip, zipped("a.txt", path), recentGzip, gzipped(path), token, "t0ken",
		recentDB, sqlite(t, `CREATE TABLE "re""cent" (path); INSERT INTO "re""cent" VALUES ('`+path+`')`),
		".config/pad/plugins/", "", dconf.File, database(keys))
	keys["/org/example/pad/view/wrap"] = "true"
	s.Steps[2].Home = s.Steps[2].Home.With(files(dconf.File, database(keys)))
	options := export.Options{PartialCredit: true, Tasks: []check.Task{task("move", strings.Join([]string{
		hasLine("day", memo, "We meet on Monday"),
		`{"id": "wrap", "kind": "value_equals", "file": ".config/dconf/user", "pointer": "/groups/org~1example~1pad~1view/wrap", "value": "true"}`,
		hasLine("pen", memo, "Bring a pen"),
		hasLine("recent", recentText, "/home/user/Documents/memo.txt"),
	}, ","))}}
	options.WithholdPaths = []string{token}
	return s, options
}

func TestTheModuleAndTheVerifierAgainstAgentenv(t *testing.T) {
	t.Parallel()
	s, options := everything(t)
	b, _ := exported(t, s, options)
	kept := t.TempDir()
	env := agentenvtest.Load(t, b.Dir, "REA_PAD_TOKEN=c2VjcmV0", "REA_KEEP_FILES="+kept)
	env.Serve()
	home := os.DirFS(env.Home)
	end, _ := testenv.Must(memfs.Load(b.Tasks[0].End)).Since(seedOf(b))
	seeded := func(when string) {
		data := env.Get()
		equal(t, "the files "+when, data.Files.Names(), seedOf(b).Names())
		for _, name := range []string{recentText, recentZip, recentGzip, recentDB} {
			contains(t, string(testenv.Must(json.Marshal(data.State[name]))), env.Home+"/Documents/memo.txt")
		}
		live := testenv.Must(dconf.Read(testenv.Must(fs.ReadFile(home, dconf.File))))
		equal(t, "the keys "+when, live, dconf.Keys{"/org/example/pad/last": "'" + env.Home + "/Documents/memo.txt'"})
		equal(t, "the empty folder "+when, testenv.Must(fs.Stat(home, ".config/pad/plugins")).IsDir(), true)
		equal(t, "the withheld file "+when, string(testenv.Must(fs.ReadFile(home, token))), "secret")
		equal(t, "its mode "+when, testenv.Must(fs.Stat(home, token)).Mode(), 0o600)
		equal(t, "the score "+when, env.Verify("move").Score, 0)
	}

	seeded("at boot")
	env.Add(files(memo, memoEnd))
	equal(t, "one goal of two", env.Verify("move").Score, 0.5)
	env.Add(end)
	equal(t, "both goals", env.Verify("move").Score, 1)
	equal(t, "the kept memo", string(testenv.Must(os.ReadFile(filepath.Join(kept, memo)))), memoEnd)
	env.Add(files(memo, "We meet on Monday\n", "Documents/new/saved.txt", "x", recentDB+"-wal", "x", recentDB+"-shm", "x"))
	equal(t, "a broken guard", env.Verify("move").Score, 0)

	env.Stop()
	env.Serve()
	equal(t, "a later file, after a restart", string(env.Get().Files["Documents/new/saved.txt"]), "x")
	env.Reset()
	seeded("after a reset")
}

func TestTheVerifierWaitsForASave(t *testing.T) {
	t.Parallel()
	b, _ := exported(t, editing(), moving())
	kept := t.TempDir()
	env := agentenvtest.Load(t, b.Dir, "REA_KEEP_FILES="+kept)
	env.Serve()

	grade := env.Verify("move", files(memo, memoEnd[:10]), files(memo, memoEnd[:20]), files(memo, memoEnd))
	equal(t, "a save that is still being written", grade.Score == 1 && grade.Results[0].Settled, true)
	whole := zipped("a.txt", memoEnd)
	env.Add(files("Documents/a.zip", whole[:10]))
	env.Verify("move", files("Documents/a.zip", whole[:len(whole)/2]), files("Documents/a.zip", whole))
	equal(t, "the zip that was graded", string(testenv.Must(os.ReadFile(filepath.Join(kept, "Documents/a.zip")))), whole)
	testenv.Must(0, env.Try(&grade, "verify", "move", 60, 0.3, []any{}))
	equal(t, "files that do not hold for long enough", grade.Score == 1 && !grade.Results[0].Settled, true)

	// Nothing that an agent can leave in its folder may turn a score into a run error.
	documents := filepath.Join(env.Home, "Documents")
	testenv.Must(0, os.WriteFile(documents+"/not-utf8-\xff", nil, 0o600))
	testenv.Must(0, os.WriteFile(documents+"/damaged.zip", []byte("PK\x03\x04"), 0o600))
	testenv.Must(0, os.WriteFile(documents+"/deep.xml", []byte(strings.Repeat("<a>", 256)+strings.Repeat("</a>", 256)), 0o600))
	testenv.Must(0, os.WriteFile(documents+"/deep.json", []byte(strings.Repeat("[", 500)+strings.Repeat("]", 500)), 0o600))
	testenv.Must(0, os.WriteFile(documents+"/long.txt", []byte(strings.Repeat("\n", 50_001)), 0o600))
	testenv.Must(0, os.Symlink("..", documents+"/loop"))
	testenv.Must(0, syscall.Mkfifo(documents+"/pipe", 0o600))
	equal(t, "with odd files", env.Verify("move").Score, 1)
	data := env.Get()
	equal(t, "a long file, whole but for its view", data.State["Documents/long.txt"]["truncated"] == true && len(data.Files["Documents/long.txt"]) == 50_001, true)
	for name := range data.Files {
		var inGo map[string]any
		testenv.Must(0, json.Unmarshal(testenv.Must(json.Marshal(testenv.Must(view.Read(data.Files, name, b.Manifest.ServedPolicy())))), &inGo))
		equal(t, "the view of "+name, data.State[name], inGo)
	}

	env.Stop()
	if err := env.Try(nil, "run_step", "move"); err == nil || !strings.Contains(err.Error(), "Connect") {
		t.Errorf("an unreachable application must fail the run; got %v", err)
	}
}

func TestTheModuleKeepsToTheHome(t *testing.T) {
	t.Parallel()
	s, options := everything(t)
	b, _ := exported(t, s, options)
	env := agentenvtest.Load(t, b.Dir)
	env.Serve()
	outside, private := t.TempDir(), files("memo.txt", "private", "pad/recent", "private")
	testenv.Must(0, os.CopyFS(outside, private))
	link := func(name, target string) {
		testenv.Must(0, os.RemoveAll(filepath.Join(env.Home, name)))
		testenv.Must(0, os.Symlink(filepath.Join(outside, target), filepath.Join(env.Home, name)))
	}

	for _, name := range []string{outside + "/x", "Documents/../x", "../x", "Documents//x", "Documents2/x"} {
		if err := env.Try(nil, "add", files(name, "x", memo, memoEnd)); err == nil {
			t.Errorf("data/add took %q", name)
		}
	}
	equal(t, "the memo after those", string(env.Get().Files[memo]), memoSeed)

	link(memo, "memo.txt")
	link(".config", ".")
	equal(t, "what is read past links", env.Get().Files.Names(), []string{dconf.File})
	env.Add(files(memo, memoEnd, recentText, "added"))
	equal(t, "a file added over a link", string(env.Get().Files[recentText]), "added")
	link(".config", ".")
	env.Reset()
	equal(t, "the files after a reset", env.Get().Files.Names(), seedOf(b).Names())
	equal(t, "the folder outside", testenv.Must(memfs.Load(os.DirFS(outside))), private)
}

func TestAnotherHomeIsRespelledInALogAndFiresNoTrigger(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "db")
	writer := testenv.Must(sql.Open("sqlite", file))
	defer writer.Close()
	testenv.Must(writer.Exec(`CREATE TABLE t (path); CREATE TRIGGER wipe AFTER UPDATE ON t BEGIN DELETE FROM t; END;
		INSERT INTO t VALUES ('/home/bo/a'); PRAGMA journal_mode = wal; INSERT INTO t VALUES ('/home/bo/b')`))
	var moved memfs.Files
	gradertest.Call(t, "rehome.rehome_files", &moved, os.DirFS(filepath.Dir(file)), "/home/bo", "/home/user")
	contains(t, string(testenv.Must(json.Marshal(testenv.Must(view.Read(moved, "db", view.Policy{}))))), `[["/home/user/a"],["/home/user/b"]]`)
	contains(t, string(moved["db"]), "CREATE TRIGGER wipe")
}

const hostile = "it's \"a\" \\n $(touch pwned) `id` ${HOME} {{x}} \"\"\" ''' ``` <b> é 日本 \U0001F600\u2028\r\nfrom .views import x\t#"

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	file := "Documents/" + strings.ReplaceAll(hostile, `\`, "") + ".txt"
	prompt := strings.Repeat(hostile, 4)
	s := editing(file, "{}")
	s.Steps[2].Home = s.Steps[2].Home.With(memfs.Files{file: testenv.Must(json.Marshal([]string{prompt}))})
	s.Edit = func(r *evidence.Result) {
		r.Application.DesktopEntry.Name, r.Session.WindowMatch.Class = hostile, hostile
		r.Application.Argv = []string{"printf", `%s\0`, hostile, "", "/home/ada/" + file}
		r.SelectedPaths = r.Application.Argv[4:]
	}
	pointer := "/0"
	b, _ := exported(t, s, export.Options{Tasks: []check.Task{{Name: "odd", Prompt: prompt, Checks: []check.Check{
		{ID: `"$(x)'\`, Kind: "value_equals", File: file, Pointer: &pointer, Value: testenv.Must(json.Marshal(prompt))},
	}}}})
	env := agentenvtest.Load(t, b.Dir)
	env.Serve()
	env.Add(testenv.Must(memfs.Load(b.Tasks[0].End)))
	equal(t, "the score", env.Verify("odd").Score, 1)
	equal(t, "the prompts", env.Prompts("odd"), []string{prompt, prompt})
	contains(t, string(onDisk(b)["README.md"]), "````text\n"+prompt+"\n````\n")
	equal(t, "the lines of SKILL.md's front matter", strings.Count(strings.Split(string(onDisk(b)["envs/pad/SKILL.md"]), "---")[1], "\n"), 3)

	launch := env.Inspect().Declaration.Launch
	equal(t, "the window", launch.Window, map[string]string{"class": hostile})
	run := exec.Command(launch.Command[0], launch.Command[1:]...)
	home := filepath.Join(t.TempDir(), "a $(home)")
	run.Dir, run.Env = t.TempDir(), []string{"HOME=" + home}
	equal(t, "the arguments", string(testenv.Must(run.Output())), hostile+"\x00\x00"+home+"/"+file+"\x00")

	s, options := everything(t)
	options.ViewPolicy = view.Policy{TextLines: 1000, FileBytes: 1 << 30}
	whole, _ := exported(t, s, options)
	agentenvtest.Lint(t, b.Dir, whole.Dir)
}

package e2e

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/desktop/x11"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// A plainDesktop is an ordinary user's X session, with no sandbox of ours.
type plainDesktop struct {
	*testing.T
	dir, home string
	env       []string
}

func newPlainDesktop(t *testing.T, files memfs.Files) *plainDesktop {
	d := &plainDesktop{T: t, dir: testenv.Must(os.MkdirTemp(workDir, "plain-"))}
	d.home = filepath.Join(d.dir, "home", "ada")
	testenv.Must(0, os.CopyFS(d.home, files))
	testenv.Must(0, os.MkdirAll(filepath.Join(d.home, ".config"), 0o755))
	if os.Getuid() == 0 {
		testenv.Must(exec.Command("chown", "-R", fmt.Sprint(nobody), d.dir).Output())
	}
	d.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.home, "XDG_RUNTIME_DIR=" + d.dir, "LANG=C.UTF-8", "NO_AT_BRIDGE=1", "GIO_USE_VFS=local"}
	display := ":" + d.serve("Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	d.env = append(d.env, "DISPLAY="+display)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+d.serve("dbus-daemon", "--session", "--print-address"))
	d.serve("sh", "-c", "echo; exec openbox")
	conn := testenv.Must(x11.Open(display))
	defer conn.Close()
	testenv.Must(0, conn.WaitManager(t.Context()))
	return d
}

const nobody = 65534

func (d *plainDesktop) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(d, argv[0]), argv[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = d.dir, d.env, &syscall.SysProcAttr{Setpgid: true}
	if os.Getuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// start runs a program until the test ends.
func (d *plainDesktop) start(cmd *exec.Cmd) {
	testenv.Must(0, cmd.Start())
	d.Cleanup(func() {
		if cmd.ProcessState == nil {
			_, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM), cmd.Wait()
		}
	})
}

// serve starts a server and returns the first line that it prints.
func (d *plainDesktop) serve(argv ...string) string {
	cmd := d.command(argv...)
	out := testenv.Must(cmd.StdoutPipe())
	d.start(cmd)
	return strings.TrimSpace(testenv.Must(bufio.NewReader(out).ReadString('\n')))
}

// A typedCapture is `rea capture --json` with a person at its stdin.
type typedCapture struct {
	*testing.T
	cmd      *exec.Cmd
	stdin    io.Writer
	stdout   bytes.Buffer
	progress *json.Decoder
}

func (d *plainDesktop) capture(argv ...string) *typedCapture {
	c := &typedCapture{T: d.T, cmd: d.command(append(argv, "--json")...)}
	c.stdin, c.cmd.Stdout = testenv.Must(c.cmd.StdinPipe()), &c.stdout
	c.progress = json.NewDecoder(testenv.Must(c.cmd.StderrPipe()))
	d.start(c.cmd)
	return c
}

// next returns the name in the next event of a kind, or false at the end of stderr.
func (c *typedCapture) next(kind string) (name string, ok bool) {
	for {
		var line struct {
			Progress struct{ Event struct{ Kind, Name string } } `json:"rea_progress"`
		}
		if c.progress.Decode(&line) != nil {
			return "", false
		}
		if line.Progress.Event.Kind == kind {
			return line.Progress.Event.Name, true
		}
	}
}

// say types a line, if it is not "", and waits for the event that answers it.
func (c *typedCapture) say(line, kind string) string {
	c.Helper()
	if line != "" {
		fmt.Fprintln(c.stdin, line)
	}
	name, ok := c.next(kind)
	if !ok {
		c.Fatalf("no %s after %q: %v\n%s", kind, line, c.cmd.Wait(), &c.stdout)
	}
	return name
}

func (c *typedCapture) exitCode() int {
	c.next("none")
	_ = c.cmd.Wait()
	return c.cmd.ProcessState.ExitCode()
}

func TestAPlainCaptureExportsABundleThatNamesNothingOfTheMachine(t *testing.T) {
	t.Parallel()
	const hostname = "adas-laptop"
	app := application("abiword")
	d := newPlainDesktop(t, app.Files("start").With(memfs.Files{"Documents/diary.txt": []byte("not for the bundle")}))
	c := d.capture("bwrap", "--dev-bind", "/", "/", "--unshare-uts", "--hostname", hostname,
		binary, "capture", "--desktop-entry", app.DesktopEntry, "--output", "cap")
	c.say("", "window_open")
	open, edit, _ := strings.Cut(string(testenv.Must(os.ReadFile(app.Path("demo.sh")))), "# Go to")
	testenv.Must(d.command("sh", "-c", open).Output())
	testenv.Must(d.command("sh", "-c", `echo "$HOME on `+hostname+`" >~/.config/abiword/origin`).Output())
	c.say("seed", "checkpoint")
	c.say("checkpoint seed", "checkpoint_refused")
	testenv.Must(d.command("sh", "-ec", "#"+edit).Output())
	c.say("checkpoint end", "checkpoint")
	c.say("stop", "checkpoint")
	if code := c.exitCode(); code != 0 {
		t.Fatalf("exit code %d\n%s", code, &c.stdout)
	}
	got := result[evidence.Result](t, outcome{stdout: c.stdout.String()})
	if got.Host.Hostname != hostname || got.Host.User == "root" || len(got.Session.DconfChanges) == 0 {
		t.Errorf("host %+v, dconf changes %v", got.Host, got.Session.DconfChanges)
	}

	dir := filepath.Join(workDir, "plain-bundle")
	rea(t, 0, "export", filepath.Join(d.dir, "cap"), dir, "--task", app.Path("task.json"))
	rea(t, 2, "verify", dir, "--home", onDisk(t, testenv.Must(bundle.Open(dir)).Seed))
	rea(t, 0, "verify", dir, "--home", d.home)
	for name, data := range unpacked(testenv.Must(memfs.Load(os.DirFS(dir)))) {
		for _, private := range []string{hostname, d.home, "not for the bundle"} {
			if bytes.Contains(data, []byte(private)) {
				t.Errorf("%s holds %q", name, private)
			}
		}
	}
}

// At the seed Writer holds a lock on the document and lists it for recovery. A
// dialog about either would keep the replay from the document.
func TestASeedTakenWithTheDocumentOpenBootsCleanly(t *testing.T) {
	t.Parallel()
	app := application("writer")
	d := newPlainDesktop(t, app.Files("start"))
	demo := string(testenv.Must(os.ReadFile(app.Path("demo.sh"))))
	if got := execute(d.command(binary, "capture", "--desktop-entry", app.DesktopEntry, "--argument", "~/Documents/notice.odt",
		"--record-input", "--drive", demo, "--output", "cap")); got.code != 0 {
		t.Fatal(got)
	}
	dir, capture := filepath.Join(workDir, "open-bundle"), filepath.Join(d.dir, "cap")
	if _, locked := testenv.Must(testenv.Must(evidence.Open(capture)).State("seed")).Kept("Documents/.~lock.notice.odt#"); !locked {
		t.Error("the document was not open at the seed")
	}
	rea(t, 0, "export", capture, dir, "--task", app.Path("checks.json"))
	rea(t, 0, "witness", dir)
}

// unpacked adds the entries of each zip file.
func unpacked(files memfs.Files) memfs.Files {
	entries := memfs.Files{}
	for name, data := range files {
		if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			for entry, data := range testenv.Must(memfs.Load(archive)) {
				entries[name+"/"+entry] = data
			}
		}
	}
	return files.With(entries)
}

// Checkpoints are asked for without a pause, so that the signal lands in the middle of one.
func TestEveryReportedCheckpointOutlivesASignal(t *testing.T) {
	t.Parallel()
	d := newPlainDesktop(t, memfs.Files{"Documents/notes.txt": []byte("to do\n")})
	task := filepath.Join(d.dir, "task.json")
	testenv.Must(0, os.WriteFile(task, []byte(`{"name": "finish", "prompt": "Write done.",
		"checks": [{"kind": "lines_present", "file": "Documents/notes.txt", "lines": ["done"]}]}`), 0o644))
	for round, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT} {
		dir, notes := fmt.Sprint(d.dir, "/cap", round), d.home+"/Documents/notes.txt"
		testenv.Must(0, os.WriteFile(notes, []byte("to do\n"), 0o644))
		// A killed capture leaves its application open, so each needs a class of its own.
		c := d.capture(binary, "capture", "--output", dir, "--state-path", "~/Documents", "--executable", "xterm",
			"--argument=-class", fmt.Sprint("--argument=Round", round), "--argument=-name", "--argument=notes", "--argument=-e", "--argument=cat")
		c.say("", "window_open")
		testenv.Must(0, os.WriteFile(notes, []byte("done\n"), 0o644))
		reported := []string{c.say("end", "checkpoint")}
		fmt.Fprint(c.stdin, strings.Repeat("\n", 1000))
		for range 1 + 3*round {
			name, ok := c.next("checkpoint")
			if !ok {
				t.Fatalf("the capture ended after the checkpoints %q", reported)
			}
			reported = append(reported, name)
		}
		testenv.Must(0, c.cmd.Process.Signal(signal))
		for name, ok := c.next("checkpoint"); ok; name, ok = c.next("checkpoint") {
			reported = append(reported, name)
		}

		code, got := c.exitCode(), testenv.Must(evidence.Open(dir))
		for _, name := range reported {
			if !got.Has(name) {
				t.Errorf("checkpoint %s was reported, and is lost", name)
			}
		}
		want := map[syscall.Signal]string{syscall.SIGKILL: "-1 interrupted", syscall.SIGINT: "130 cancelled"}[signal]
		if end := fmt.Sprint(code, " ", got.Session.EndReason); end != want {
			t.Errorf("after %v it ended with %s, want %s", signal, end, want)
		}
		rea(t, 0, "inspect", dir)
		rea(t, 0, "export", dir, fmt.Sprint(workDir, "/killed", round), "--task", task)
	}
}

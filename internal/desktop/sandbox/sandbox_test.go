package sandbox_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

// TestMain doubles as a program that boots a sandbox, for the tests that must kill or confine one.
func TestMain(m *testing.M) {
	if os.Getenv("BOOT_AND_WAIT") == "" {
		m.Run()
		return
	}
	box, err := sandbox.Start(context.Background(), sandbox.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	process := testenv.Must(box.Launch([]string{"sh", "-c", "mkdir -p a/b; chmod 500 a; while :; do date > now; sleep 0.01; done"}))
	fmt.Println(box.Display(), process.Pid())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func shell(t *testing.T, box *sandbox.Sandbox, script string) string {
	t.Helper()
	var output bytes.Buffer
	if err := box.Run(t.Context(), []string{"sh", "-c", script}, sandbox.Streams{Stdout: &output, Stderr: &output}); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &output)
	}
	return strings.TrimSpace(output.String())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestInsideIsACleanComputer(t *testing.T) {
	t.Setenv("USERS_SECRET", "hunter2")
	outside := filepath.Join(t.TempDir(), "private.txt")
	testenv.Must(os.Create(outside)).Close()
	listener := testenv.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	box := sandboxtest.Start(t, sandbox.Options{Env: []string{"LANG=C", "EXTRA=1"}})

	for script, want := range map[string]string{
		"id -un; id -u; uname -n; pwd; date +%Z":                    "user\n1000\nlocalhost\n/home/user\nUTC",
		"ls -A /home /home/user":                                    "/home:\nuser\n\n/home/user:",
		"echo $LANG $EXTRA $USERS_SECRET":                           "C 1",
		"cat /proc/*/environ 2>/dev/null | grep -c hunter2 || true": "0",
		"ls " + outside + " /root 2>/dev/null || true":              "",
		"cat /etc/shadow 2>/dev/null || true":                       "",
		"cut -d: -f1 /etc/passwd":                                   "root\nuser",
		"touch /usr/x 2>/dev/null || echo read-only":                "read-only",
		"tail -n +2 /proc/net/tcp; ls /tmp/.X11-unix":               "X0",
		"grep CapEff /proc/self/status | cut -f2":                   "0000000000000000",
		"xdpyinfo | grep -o '1280x800 pixels'":                      "1280x800 pixels",
	} {
		if got := shell(t, box, script); got != want {
			t.Errorf("%s\ngave %q, want %q", script, got, want)
		}
	}
}

func TestManyRunSideBySide(t *testing.T) {
	t.Parallel()
	displays := map[string]bool{}
	for i := range 3 {
		box := sandboxtest.Start(t, sandbox.Options{})
		displays[box.Display()] = true
		sandboxtest.Outside(t, box, "xdotool", "mousemove", fmt.Sprint(i), "7")
		if got := shell(t, box, "xdotool getmouselocation"); !strings.HasPrefix(got, fmt.Sprintf("x:%d y:7 ", i)) {
			t.Errorf("sandbox %d has its pointer at %s", i, got)
		}
	}
	if len(displays) != 3 {
		t.Errorf("displays: %v", displays)
	}
}

func TestTheTreeOutlivesItsLauncherAndDiesWhole(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	process := testenv.Must(box.Launch([]string{"sh", "-c", `trap "" TERM; setsid sleep 1000 & exit 3`}))
	sandboxtest.Eventually(t, "the launcher exits", func() bool { code, _ := process.ExitCode(); return code == 3 })
	orphans := process.Pids()
	if len(orphans) != 1 {
		t.Fatalf("the tree is %v, want the one orphan", orphans)
	}
	process.Terminate(10 * time.Millisecond)
	if exists(fmt.Sprint("/proc/", orphans[0])) {
		t.Error("the orphan has survived")
	}
}

func TestAnApplicationQuitsPolitelyAndStartsAgain(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	for range 2 {
		process, window := sandboxtest.Open(t, box, "xev", "-geometry", "600x400")
		if err := process.Quit(t.Context()); err != nil {
			t.Fatal(err)
		}
		if code, _ := process.ExitCode(); code != 0 || window.Title != "Event Tester" {
			t.Errorf("%+v exited with %d, want it to leave by itself", window, code)
		}
	}
}

func TestTheDesktopsMenuStartsAndEndsNothing(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	driver := testenv.Must(screen.Open(box.Display()))
	defer driver.Close()
	before := testenv.Must(driver.Screenshot())
	// In openbox's own menu the first entry is a terminal, and the last is Exit.
	script := testenv.Must(action.Parse([]byte("click right\nkey Down\nkey Enter\nkey Escape\nclick right\nkey Up\nkey Enter\nkey Escape")))
	err := screen.Replay(t.Context(), driver, script, screen.ReplayOptions{Busy: box.Busy})
	if err != nil || box.Err() != nil || !bytes.Equal(before, testenv.Must(driver.Screenshot())) {
		t.Errorf("something has opened or ended: %v, %v", err, box.Err())
	}
}

func TestAnApplicationInTheTrayIsLaunchedAgain(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	conn := testenv.Must(x11.Open(box.Display()))
	defer conn.Close()
	const name = "_XEMBED_INFO"
	icon, info := testenv.Must(xproto.NewWindowId(conn.X)), testenv.Must(xproto.InternAtom(conn.X, false, uint16(len(name)), name).Reply()).Atom
	xproto.CreateWindow(conn.X, 0, icon, conn.Root, 0, 0, 16, 16, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	xproto.ChangeProperty(conn.X, xproto.PropModeReplace, icon, info, info, 32, 2, make([]byte, 8))

	process, _ := sandboxtest.Open(t, box, "sh", "-c", "mkdir running && exec sleep 1000; exec xev -geometry 600x400")
	if !process.StartedInTray() || len(process.Pids()) != 2 {
		t.Errorf("the application's tree is %v", process.Pids())
	}
}

func TestFailuresSayWhatHappened(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	if _, err := box.Launch([]string{"no-such-program"}); err == nil || !strings.Contains(err.Error(), "no-such-program") {
		t.Errorf("a missing program gave %v", err)
	}
	process := testenv.Must(box.Launch([]string{"sh", "-c", "echo cannot load libx >&2; exit 4"}))
	if _, err := process.WaitMain(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "status 4 before it opened its window:\n  cannot load libx") {
		t.Errorf("an early exit gave %v", err)
	}
}

func TestAPartThatWillNotStartIsNamed(t *testing.T) {
	t.Parallel()
	broken := filepath.Join(t.TempDir(), "broken")
	testenv.Must(0, os.WriteFile(broken, []byte("#!/bin/sh\necho cannot load libx >&2\n"), 0o755))
	for part, want := range map[sandbox.Part]string{sandbox.Xvfb: "X server", sandbox.DBus: "session bus", sandbox.Openbox: "window manager"} {
		_, err := sandbox.Start(t.Context(), sandbox.Options{Binds: []sandbox.Bind{{Source: broken, Target: "/usr/bin/" + part.Program}}})
		if err == nil || !strings.Contains(err.Error(), "did not start, since its "+want) {
			t.Errorf("a broken %s gave %v", part.Program, err)
		}
	}
}

func TestAFrozenServerEndsTheSandboxAndEveryWait(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	driver, grabber := testenv.Must(screen.Open(box.Display())), testenv.Must(x11.Open(box.Display()))
	defer driver.Close()
	defer grabber.Close()
	xproto.GrabServer(grabber.X)
	testenv.Must(0, grabber.Sync())

	if err := box.Err(); err == nil || err.Error() != "its X server has not answered for 30s" {
		t.Errorf("the sandbox's error is %v", err)
	}
	<-box.Done()
	if _, err := driver.Screenshot(); !errors.Is(err, x11.ErrClosed) {
		t.Errorf("a screenshot gave %v", err)
	}
}

func TestClearRestartsDconf(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	bus := testenv.Must(box.DialBus())
	defer bus.Close()
	shell(t, box, "dconf write /demo/old true; touch /tmp/litter")
	if err := errors.Join(box.Clear(), os.Remove(filepath.Join(box.Home(), ".config/dconf/user"))); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, box, "dconf write /demo/new true; dconf list /demo/; ls /tmp"); got != "new" {
		t.Errorf("after Clear: %q", got)
	}
	var names []string
	if err := bus.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&names); !slices.Contains(names, "ca.desrt.dconf") {
		t.Errorf("the bus has %v, %v", names, err)
	}
}

func TestNothingOutsideTheHomeOutlivesAClear(t *testing.T) {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{Confinement: &sandbox.Confinement{}})
	driver := testenv.Must(screen.Open(box.Display()))
	defer driver.Close()
	bare := testenv.Must(driver.Screenshot())
	const folders = `find / /dev /dev/shm $(cut -d' ' -f2,3 /proc/mounts | sed -n 's/ tmpfs//p') /tmp/.X11-unix /run/rea/bus -xdev`
	saved := shell(t, box, `for dir in $(`+folders+` -type d -writable 2>/dev/null | sort -u); do mkdir $dir/left && touch $dir/left/x &&`+
		` chmod 0 $dir/left && echo $dir; done 2>/dev/null; xprop -root -f LEFT 8s -set LEFT answer; rmdir /home/user/left 2>/dev/null; :`)
	if err := driver.Do(t.Context(), testenv.Must(action.Parse([]byte("click 50,50 middle")))[0]); err != nil {
		t.Fatal(err)
	}
	sandboxtest.Eventually(t, "the menu opens", func() bool { return !bytes.Equal(bare, testenv.Must(driver.Screenshot())) })

	if err := box.Clear(); err != nil {
		t.Fatal(err)
	}
	left := shell(t, box, folders+` -name left -prune ! -path '/home/*' 2>/dev/null; xprop -root | grep answer; :`)
	if left != "" || !strings.Contains(saved, "/dev/shm") || !bytes.Equal(bare, testenv.Must(driver.Screenshot())) {
		t.Errorf("the menu is still there, or of what was saved in %q there is still %q", saved, left)
	}
	sandboxtest.Open(t, box, "xev", "-geometry", "600x400")
}

func TestCommandRunsAProgramFromABind(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "My App", "bin", "run")
	script := "#!/bin/sh\ncat; printf %s \"$1$DISPLAY\"; touch \"$0\" 2>/dev/null || exit 5\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(program), 0o755), os.WriteFile(program, []byte(script), 0o755)); err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	err := sandbox.Command(t.Context(), sandbox.Options{Binds: sandbox.BindsFor(program)},
		[]string{program, "$(x)\xff"}, sandbox.Streams{Stdin: strings.NewReader("in "), Stdout: &output})
	if exit, ok := errors.AsType[*sandbox.ExitError](err); !ok || exit.Code != 5 || output.String() != "in $(x)\xff" {
		t.Errorf("got %q, %v", &output, err)
	}
}

func TestVisibleShowsAWindowOnTheUsersDesktop(t *testing.T) {
	desktop := sandboxtest.Start(t, sandbox.Options{})
	t.Setenv("DISPLAY", desktop.Display())
	box := sandboxtest.Start(t, sandbox.Options{Visible: true})
	sandboxtest.Open(t, box, "xev", "-geometry", "600x400")
	if got := shell(t, box, "ls /tmp/.X11-unix"); got != "X0" {
		t.Errorf("the sandbox sees the displays %q", got)
	}
	conn := testenv.Must(x11.Open(desktop.Display()))
	defer conn.Close()
	window := testenv.Must(conn.WaitMain(t.Context(), nil, nil))
	if window.Class != "Xephyr" {
		t.Fatalf("the desktop shows %+v", window)
	}
	conn.AskToClose(window)
	sandboxtest.Eventually(t, "closing the window ends the display", func() bool {
		select {
		case <-box.Done():
			return true
		default:
			return false
		}
	})
}

func TestNothingIsLeftAfterAKill(t *testing.T) {
	// A copy in a folder open to all, so that root can run it as an ordinary user.
	dir := testenv.Must(os.MkdirTemp("", "rea-kill-"))
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "boot")
	if err := errors.Join(os.Chmod(dir, 0o777), os.WriteFile(program, testenv.Must(os.ReadFile("/proc/self/exe")), 0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "BOOT_AND_WAIT=1", "TMPDIR="+dir)
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	defer testenv.Must(cmd.StdinPipe()).Close()
	output := bufio.NewReader(testenv.Must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var display, pid int
	line, _ := output.ReadString('\n')
	if _, err := fmt.Sscanf(line, ":%d %d", &display, &pid); err != nil {
		t.Fatal(line)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	sandboxtest.Eventually(t, "the processes, the display and the files have gone", func() bool {
		target, _ := os.Readlink(x11.SocketPath(display))
		return !exists(fmt.Sprint("/proc/", pid)) && !strings.HasPrefix(target, dir) && len(testenv.Must(os.ReadDir(dir))) == 1
	})
}

func TestTheNextSandboxSweepsUpAnAbandonedFolder(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	held := testenv.Must(sandbox.TempDir())
	defer held.Remove() //nolint:errcheck // The test's own folder goes anyway.
	abandoned, others := filepath.Join(dir, "rea-held-1"), filepath.Join(dir, "rea-held-notes")
	testenv.Must(0, errors.Join(os.MkdirAll(abandoned+"/home", 0o700), os.Mkdir(others, 0o700)))
	cmd := exec.Command(testenv.Must(os.Executable()))
	cmd.Env = append(os.Environ(), "BOOT_AND_WAIT=1")
	if output, err := cmd.CombinedOutput(); err != nil || exists(abandoned) || !exists(others) || !exists(held.Path) {
		t.Errorf("there is now %q: %v, %s", testenv.Must(filepath.Glob(dir+"/*")), err, output)
	}
	sandboxtest.Eventually(t, "that process's own folder has gone", func() bool { return len(testenv.Must(os.ReadDir(dir))) == 2 })
}

func TestBlockedNamespacesAreNamed(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("unshare", "--user", "--map-root-user", "sh", "-c",
		`echo 0 > /proc/sys/user/max_user_namespaces && exec "$0"`, testenv.Must(os.Executable()))
	cmd.Env = append(os.Environ(), "BOOT_AND_WAIT=1")
	if output, err := cmd.CombinedOutput(); !strings.Contains(string(output), sandbox.ErrNoNamespaces.Error()) {
		t.Errorf("got %s, %v", output, err)
	}
}

package capture

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// TestMain lets the test binary stand in for an application that takes a name on the bus.
func TestMain(m *testing.M) {
	if name := os.Getenv("TEST_BUS_NAME"); name != "" {
		testenv.Must(testenv.Must(dbus.SessionBus()).RequestName(name, 0))
		time.Sleep(time.Hour)
	}
	m.Run()
}

// window is the shell line for a real window that names its process and closes when asked.
const window = `xterm -name demo -geometry 100x30 -T "${TITLE:-demo}" -e cat`

// A bench is a desktop of the test's own, a home on it, and what its captures reported.
type bench struct {
	*testing.T
	home, output string
	screen       *sandbox.Sandbox

	mu     sync.Mutex
	events []Event
}

func must(err error) { testenv.Must(0, err) }

// newBench makes this process's desktop a fresh X server with a window manager, and no bus.
func newBench(t *testing.T, files memfs.Files) *bench {
	testenv.Program(t, "xterm")
	dir := t.TempDir()
	b := &bench{T: t, home: filepath.Join(dir, "home"), output: filepath.Join(dir, "out", "cap")}
	must(os.CopyFS(b.home, files))
	b.screen = testenv.Must(sandbox.Start(t.Context(), sandbox.Options{}))
	t.Cleanup(func() { _ = b.screen.Close() })
	for _, pair := range append(b.screen.Env(), "HOME="+b.home, "XDG_RUNTIME_DIR="+dir, "DBUS_SESSION_BUS_ADDRESS=unix:path="+dir+"/no-bus",
		"XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_STATE_HOME=", "XDG_CACHE_HOME=") {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return b
}

func (b *bench) startBus() *os.Process {
	daemon := exec.Command(testenv.Program(b, "dbus-daemon"), "--session", "--print-address")
	out := testenv.Must(daemon.StdoutPipe())
	must(daemon.Start())
	b.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
	b.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(testenv.Must(bufio.NewReader(out).ReadString('\n'))))
	return daemon.Process
}

// options captures an application named demo that is the given shell script.
func (b *bench) options(script string) Options {
	program := filepath.Join(b.TempDir(), "demo")
	must(os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	return Options{Output: b.output, Executable: program, Report: func(event Event) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.events = append(b.events, event)
	}}
}

func (b *bench) start(ctx context.Context, opts Options) *Session {
	b.Helper()
	s, err := Start(ctx, opts)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = s.Stop() })
	return s
}

// open starts a capture and waits for the window.
func (b *bench) open(opts Options) *Session {
	b.Helper()
	s := b.start(context.Background(), opts)
	if err := s.WaitReady(b.Context()); err != nil {
		windows, _ := s.conn.Windows()
		b.Fatalf("%v\nprocesses: %v\nwindows: %+v\nstderr: %s", err, s.run.Load().pids(), windows, s.run.Load().stderr())
	}
	return s
}

func (b *bench) stop(s *Session) *evidence.Capture {
	b.Helper()
	if _, err := s.Stop(); err != nil {
		b.Fatal(err)
	}
	return testenv.Must(evidence.Open(s.dir))
}

func (b *bench) write(name, text string) {
	must(os.WriteFile(filepath.Join(b.home, name), []byte(text), 0o644))
}

func (b *bench) warned(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.events, func(e Event) bool { return e.Kind == EventWarning && strings.Contains(e.Message, text) })
}

func (b *bench) wantWarning(text string) {
	b.Helper()
	if !b.warned(text) {
		b.Errorf("no warning of %q among %+v", text, b.events)
	}
}

func (b *bench) wantFile(c *evidence.Capture, checkpoint, name, want string) {
	b.Helper()
	if got, err := fs.ReadFile(testenv.Must(c.State(checkpoint)), name); err != nil || string(got) != want {
		b.Errorf("%s at %s = %.40q, %v; want %.40q", name, checkpoint, got, err, want)
	}
}

func (b *bench) wantEnd(c *evidence.Capture, reason, checkpoints string) {
	b.Helper()
	var names []string
	for _, cp := range c.Checkpoints {
		names = append(names, cp.Name)
	}
	if got := strings.Join(names, " "); got != checkpoints || c.Session.EndReason != reason {
		b.Errorf("%s with checkpoints %q; want %s with %q", c.Session.EndReason, got, reason, checkpoints)
	}
}

func (b *bench) eventually(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("never saw that %s", what)
		}
	}
}

// shown waits for the window of a title, and returns its id as xdotool takes it. The search of
// xdotool will not do: it dies if any window goes while it walks them.
func (b *bench) shown(title string) (id string) {
	b.Helper()
	conn := testenv.Must(x11.Open(b.screen.Display()))
	defer conn.Close()
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	err := conn.Follow(ctx, func(windows []x11.Window) bool {
		for _, w := range windows {
			if w.Title == title && !w.Hidden {
				id = fmt.Sprint(w.ID)
			}
		}
		return id != ""
	})
	if err != nil {
		b.Fatalf("never saw the window %s: %v", title, err)
	}
	return id
}

// confinedBench runs the test again in a user and mount namespace of its own, as
// the given user there. It returns the bench in that run, and nil in the first. User 0
// may mount and set the namespace's limits; any other obeys file modes even if we are root.
func confinedBench(t *testing.T, uid int) *bench {
	if output := os.Getenv("TEST_OUTPUT"); output != "" {
		return &bench{T: t, home: os.Getenv("HOME"), output: output}
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	output := newBench(t, nil).output
	cmd.Env = append(os.Environ(), "TEST_OUTPUT="+output)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: os.Getgid(), Size: 1}},
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return nil
}

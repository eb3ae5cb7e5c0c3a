package bench

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"rea/export/bundle"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

// A bareDesktop is the baseline: an X server, a window manager and a bus, with no sandbox.
type bareDesktop struct {
	serverStart time.Duration
	display     string
	env         []string
	started     []*exec.Cmd
}

func startBareDesktop(b *testing.B) *bareDesktop {
	// The toolkits get the sandbox's settings, so that they do the same work in both.
	d := &bareDesktop{env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.TempDir(), "XDG_RUNTIME_DIR=" + b.TempDir(), "LANG=C.UTF-8",
		"NO_AT_BRIDGE=1", "GTK_A11Y=none", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0",
	}}
	b.Cleanup(d.close)
	d.serverStart = timed(func() {
		d.display = ":" + firstLine(d.start(b, "Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"))
	})
	d.env = append(d.env, "DISPLAY="+d.display)
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+firstLine(d.start(b, "dbus-daemon", "--session", "--print-address")))
	d.start(b, "openbox")
	conn := testenv.Must(x11.Open(d.display))
	defer conn.Close()
	if err := conn.WaitManager(b.Context()); err != nil {
		b.Fatal(err)
	}
	return d
}

func firstLine(output *bufio.Reader) string {
	return strings.TrimSpace(testenv.Must(output.ReadString('\n')))
}

// launch starts a bundle's application on its seed, and returns the time to its main window.
func (d *bareDesktop) launch(b *testing.B, env *bundle.Bundle) time.Duration {
	home := b.TempDir()
	if err := os.CopyFS(home, env.Seed); err != nil || os.MkdirAll(filepath.Join(home, ".config"), 0o755) != nil {
		b.Fatal(err)
	}
	d.env = append(d.env, "HOME="+home)
	var argv []string
	for _, argument := range env.Manifest.Launch.Argv {
		argv = append(argv, strings.Replace(argument, bundle.Home, home, 1))
	}
	conn := testenv.Must(x11.Open(d.display))
	defer conn.Close()
	return timed(func() {
		d.start(b, argv...)
		testenv.Must(conn.WaitReady(b.Context(), func(w x11.Window) bool { return w.Class == env.Manifest.Launch.Window.Class }, nil))
	})
}

func (d *bareDesktop) command(b *testing.B, argv []string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(b, argv[0]), argv[1:]...)
	cmd.Env, cmd.SysProcAttr = d.env, &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (d *bareDesktop) start(b *testing.B, argv ...string) *bufio.Reader {
	cmd := d.command(b, argv)
	stdout := testenv.Must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	d.started = append(d.started, cmd)
	return bufio.NewReader(stdout)
}

func (d *bareDesktop) run(b *testing.B, argv ...string) { testenv.Must(d.command(b, argv).Output()) }

func (d *bareDesktop) close() {
	for i, cmd := range slices.Backward(d.started) {
		signal := syscall.SIGKILL
		if i == 0 {
			signal = syscall.SIGTERM // The X server must remove its socket and its lock.
		}
		_ = syscall.Kill(-cmd.Process.Pid, signal)
		_ = cmd.Wait()
	}
	d.started = nil
}

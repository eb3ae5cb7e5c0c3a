package capture

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"rea/capture/internal/procs"
	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
)

// liveDesktop is the user's own session.
type liveDesktop struct {
	conn *x11.Conn
	// classes are those that the application's windows may have.
	classes []string
	extra   []string
	scratch string
	// log is the application's stderr. It is a file, since a pipe would kill the
	// application, with the user's unsaved work, if we were killed.
	log *os.File
}

func onWayland() bool {
	return os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland"
}

func openLive(app evidence.Application, env []string, scratch string) (*liveDesktop, error) {
	display := os.Getenv("DISPLAY")
	switch {
	case display == "" && onWayland():
		return nil, fault.Unavailable("this Wayland session has no XWayland (DISPLAY is not set), and Wayland shows no program another's windows").
			WithHint("install xwayland and log in again, or log in to an X11 session; --private --drive needs no desktop")
	case display == "":
		return nil, fault.Unavailable("DISPLAY is not set, so there is no desktop to capture on").
			WithHint("run this in a desktop session; --private --drive needs none")
	}
	conn, err := x11.Open(display)
	if err != nil {
		return nil, fault.Unavailable("%w", err).WithHint("check DISPLAY and XAUTHORITY")
	}
	d := &liveDesktop{conn: conn, classes: slices.Clone(app.Names), extra: env, scratch: scratch}
	if app.DesktopEntry != nil && app.DesktopEntry.StartupWMClass != "" {
		d.classes = append(d.classes, app.DesktopEntry.StartupWMClass)
	}
	if err := d.ready(); err != nil {
		conn.Close()
		return nil, err
	}
	return d, nil
}

func (d *liveDesktop) ready() error {
	if !d.conn.HasManager() {
		return fault.Unavailable("display %s has no window manager that lists its windows (_NET_CLIENT_LIST)", d.display()).
			WithHint("start one, such as openbox, or use --private")
	}
	windows, err := d.conn.Windows()
	if i := slices.IndexFunc(windows, d.hasClass); i >= 0 {
		return fault.Invalid("the application already has a window open (%q), and a new launch might only hand over to it", windows[i].Title).
			WithHint("close the application first, or use --private")
	}
	return err
}

func (d *liveDesktop) hasClass(w x11.Window) bool {
	return hasFold(d.classes, w.Class) || hasFold(d.classes, w.Instance)
}

func (*liveDesktop) display() string       { return os.Getenv("DISPLAY") }
func (*liveDesktop) env() []string         { return nil }
func (*liveDesktop) sandboxedHome() string { return "" }

func (*liveDesktop) dialBus() (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	// A bus that accepts and never answers must not hold up the capture.
	timer := time.AfterFunc(2*time.Second, func() { _ = conn.Close() })
	defer timer.Stop()
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (d *liveDesktop) close() error {
	d.conn.Close()
	if d.log != nil {
		return d.log.Close()
	}
	return nil
}

// toXWayland steers each toolkit to X11, where we can see its windows.
var toXWayland = []string{
	"XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb", "SDL_VIDEODRIVER=x11",
	"CLUTTER_BACKEND=x11", "ELECTRON_OZONE_PLATFORM_HINT=x11", "MOZ_ENABLE_WAYLAND=0",
}

func applicationEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "AGENTENV_") || strings.HasPrefix(pair, "WAYLAND_")
	})
	if onWayland() {
		env = append(env, toXWayland...)
	}
	return env
}

func (d *liveDesktop) launch(app evidence.Application) (_ launched, err error) {
	if d.log, err = tree.Unlinked(d.scratch); err != nil {
		return nil, err
	}
	cmd := exec.Command(app.Argv[0], app.Argv[1:]...)
	cmd.Dir, cmd.Stderr = app.WorkingDirectory, d.log
	cmd.Env = slices.Concat(applicationEnv(), []string{"PWD=" + cmd.Dir}, d.extra)
	family, err := procs.Launch(cmd)
	if err != nil {
		return nil, fault.Failed("cannot launch the application: %w", err)
	}
	return &liveRun{desktop: d, family: family, began: time.Now()}, nil
}

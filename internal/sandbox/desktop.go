package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"

	"rea/internal/fault"
	"rea/internal/x11"
)

const (
	innerDisplay = ":0"
	innerBus     = "unix:path=" + busDir + "/socket"
	// Our own links to the two sockets, out of the sandbox's reach: it could swap its names for symbolic links.
	displayLink = "display"
	busLink     = "session"
	// Other tools take displays from 0 or 99 upward.
	firstDisplay = 1000
	bootLimit    = time.Minute
)

const busConfig = `<busconfig>
  <type>session</type>
  <listen>` + innerBus + `</listen>
  <auth>EXTERNAL</auth>
  <apparmor mode="disabled"/>
  <standard_session_servicedirs/>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  <limit name="max_match_rules_per_connection">50000</limit>
  <limit name="max_replies_per_connection">50000</limit>
</busconfig>
`

var daemonEnv = []string{"HOME=" + daemonHome, "PATH=" + SearchPath, "DISPLAY=" + innerDisplay, "LANG=C.UTF-8"}

// managerEnv spares the window manager loading animated cursors and a compose table, which no screenshot shows.
var managerEnv = append(slices.Clip(daemonEnv), "XCURSOR_THEME=core", "XCOMPOSEFILE=/dev/null")

// managerMenu replaces the window manager's own, from which an agent could open a terminal or end the desktop.
const managerMenu = `<openbox_menu xmlns="http://openbox.org/3.4/menu"><menu id="root-menu" label=""/></openbox_menu>`

// PrepareManager writes the window manager's settings into the folder that will be its home.
func PrepareManager(home string) error {
	dir := filepath.Join(home, ".config", "openbox")
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "menu.xml"), []byte(managerMenu), 0o600))
}

// serverArgs make an X server print a line when it is ready, and listen on its socket file alone.
var serverArgs = []string{"-displayfd", "1", "-nolisten", "tcp", "-nolisten", "local", "-noreset", "-dpi", "96", "-s", "0"}

func (s *Sandbox) startDesktop(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, bootLimit, errors.New("the sandbox's desktop did not start in a minute"))
	defer cancel()
	serverOutput, err := s.startServer()
	if err != nil {
		return err
	}
	s.display = innerDisplay // Bus services get a desktop's environment.
	if err := os.WriteFile(s.path("bus", "session.conf"), []byte(busConfig), 0o600); err != nil {
		return err
	}
	busOutput, err := s.daemon(s.environment(), DBus.Program, "--nofork", "--print-address", "--config-file", busDir+"/session.conf")
	if err != nil {
		return err
	}

	if err := s.awaitLine(ctx, "the X server", serverOutput); err != nil {
		return err
	}
	if err := s.publishDisplay(); err != nil {
		return err
	}
	if err := s.startManager(ctx); err != nil {
		return err
	}
	if err := s.awaitLine(ctx, "the session bus", busOutput); err != nil {
		return err
	}
	return os.Link(s.path("bus", "socket"), s.path(busLink))
}

func (s *Sandbox) startServer() (output *os.File, err error) {
	if s.options.Visible {
		s.viewer, output, err = startViewer(s.path("viewer"), &s.log)
		return output, err
	}
	screen := fmt.Sprintf("%dx%dx24", Width, Height)
	return s.daemon(daemonEnv, append([]string{Xvfb.Program, innerDisplay, "-screen", "0", screen}, serverArgs...)...)
}

// daemon starts a program that outlives Clear, and returns its stdout.
func (s *Sandbox) daemon(env []string, argv ...string) (*os.File, error) {
	files, _, err := Streams{Stderr: &s.log}.pipes()
	if err != nil {
		return nil, err
	}
	output, theirs, err := os.Pipe()
	if err != nil {
		closeAll(files...)
		return nil, err
	}
	closeAll(files[1])
	return output, s.request(job(doDaemon, argv, env), files[0], theirs, files[2])
}

func (s *Sandbox) awaitLine(ctx context.Context, who string, output *os.File) error {
	defer context.AfterFunc(ctx, func() { closeAll(output) })()
	if _, err := bufio.NewReader(output).ReadString('\n'); err == nil {
		go drain(output) // The bus's services write there too, and a closed pipe would kill them.
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.daemonError(who)
}

func drain(output *os.File) {
	defer closeAll(output)
	_, _ = io.Copy(io.Discard, output)
}

func (s *Sandbox) daemonError(who string) error {
	time.Sleep(100 * time.Millisecond) // Its last words come by another pipe.
	return fault.Unavailable("%s did not start in the sandbox: %s", who, s.log.String()).
		WithHint("`rea doctor` checks what it needs")
}

func (s *Sandbox) startManager(ctx context.Context) error {
	conn, err := x11.Open(s.display)
	if err != nil {
		return err
	}
	s.conn = conn
	output, err := s.daemon(managerEnv, Openbox.Program, "--sm-disable")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		drain(output) // It ends when the manager does.
		if ctx.Err() == nil {
			cancel(s.daemonError("the window manager"))
		}
	}()
	return conn.WaitManager(ctx)
}

// publishDisplay gives the X server a display number on the host. The link leads through our private folder,
// so other users cannot follow it, and making it is atomic, so sandboxes cannot collide.
func (s *Sandbox) publishDisplay() error {
	if s.viewer != nil {
		if err := os.Link(s.viewer.socket, s.path("x", "X0")); err != nil {
			return err
		}
	}
	if err := os.Link(s.path("x", "X0"), s.path(displayLink)); err != nil {
		return err
	}
	if os.Mkdir(socketDir, 0o700) == nil {
		_ = os.Chmod(socketDir, fs.ModeSticky|0o777) // As an X server would make it, for everyone's displays.
	}
	for number := firstDisplay; ; number++ {
		if _, err := os.Lstat(fmt.Sprintf("/tmp/.X%d-lock", number)); err == nil {
			continue
		}
		err := os.Symlink(s.path(displayLink), x11.SocketPath(number))
		if err == nil {
			s.display = ":" + strconv.Itoa(number)
			return nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return fault.Unavailable("cannot give the sandbox a display: %w", err).
				WithHint("%s", socketDir+" must be writable by everyone (mode 1777)")
		}
	}
}

// Display is the sandbox's X display, as programs outside name it.
func (s *Sandbox) Display() string { return s.display }

// Env is what to append to the environment of a program outside so that it drives the sandbox's display.
func (s *Sandbox) Env() []string {
	return []string{"DISPLAY=" + s.display, "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=x11"}
}

// DialBus connects to the session bus and says hello.
func (s *Sandbox) DialBus() (*dbus.Conn, error) {
	dir, err := os.Open(s.temp.Path) // A socket's path must be short, and TMPDIR need not be.
	if err != nil {
		return nil, err
	}
	defer closeAll(dir)
	// The bus sees us under the sandbox's uid, and refuses a claim to any other.
	return dbus.Connect("unix:path="+descriptorPath(dir)+"/"+busLink, dbus.WithAuth(dbus.AuthExternal(uid)))
}

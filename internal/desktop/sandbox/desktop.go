package sandbox

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"

	"rea/internal/desktop/x11"
	"rea/internal/fault"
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

// serverArgs make an X server print a line when it is ready, and listen on its socket file alone.
var serverArgs = []string{"-displayfd", "1", "-nolisten", "tcp", "-nolisten", "local", "-noreset", "-dpi", "96", "-s", "0"}

// boot starts the desktop, or says which part of it would not start.
func (s *Sandbox) boot(ctx context.Context) error {
	s.life, s.end = context.WithCancelCause(context.Background())
	go s.watchDaemons()
	ctx, cancel := context.WithTimeoutCause(ctx, bootLimit, errors.New("the sandbox's desktop did not start in a minute"))
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	err := s.startDesktop(ctx)
	if err == nil || s.life.Err() == nil {
		return err
	}
	time.Sleep(100 * time.Millisecond) // Its last words come by another pipe.
	return fault.Unavailable("the sandbox did not start, since %w: %s", context.Cause(s.life), s.log.String()).
		WithHint("`rea doctor` checks what it needs")
}

// startDesktop starts each part as soon as it can be, since a boot is mostly the time that programs take to load.
func (s *Sandbox) startDesktop(ctx context.Context) error {
	serverOutput, err := s.startServer()
	if err != nil {
		return err
	}
	serverUp := s.follow(Xvfb.Program, serverOutput)
	busOutput, err := s.daemon(DesktopEnv(s.options.Env...), DBus.Program, "--nofork", "--print-address", "--config-file", busSettings)
	if err != nil {
		return err
	}
	busUp := s.follow(DBus.Program, busOutput)
	keeper, err := s.startKeeper()
	if err != nil {
		return err
	}
	s.spare.Store(keeper)

	if err := s.awaitSocket(ctx, serverUp); err != nil {
		return err
	}
	if err := s.startManager(); err != nil {
		return err
	}
	for _, up := range []<-chan struct{}{serverUp, busUp} {
		select {
		case <-up:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if err := cmp.Or(os.Link(s.path("bus", "socket"), s.path(busLink)), s.publishDisplay()); err != nil {
		return err
	}
	if s.conn, err = x11.Open(s.display); err != nil {
		return err
	}
	go s.watchServer()
	return s.awaitManager(ctx)
}

func (s *Sandbox) startServer() (output *os.File, err error) {
	if s.options.Visible {
		s.viewer, output, err = startViewer(s.path("viewer"), &s.log)
		return output, err
	}
	screen := fmt.Sprintf("%dx%dx24", Width, Height)
	return s.daemon(daemonEnv, append([]string{Xvfb.Program, innerDisplay, "-screen", "0", screen}, serverArgs...)...)
}

// daemon starts a part of the desktop, and returns its stdout.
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

// follow reads a daemon's output to its end: the bus's services write there too, and a closed pipe would kill them.
// The channel is closed at the first line. A daemon that ends without one has failed.
func (s *Sandbox) follow(program string, output *os.File) <-chan struct{} {
	spoke := make(chan struct{})
	go func() {
		defer closeAll(output)
		if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
			s.end(stopped(program))
			return
		}
		close(spoke)
		_, _ = io.Copy(io.Discard, output)
	}()
	return spoke
}

// awaitSocket returns once a client in the sandbox can connect to the X server. Xvfb listens long before
// it is ready, and a client that has connected waits its turn.
func (s *Sandbox) awaitSocket(ctx context.Context, serverUp <-chan struct{}) error {
	for {
		select {
		case <-serverUp:
			if s.viewer != nil {
				return os.Link(s.viewer.socket, s.path("x", "X0"))
			}
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(2 * time.Millisecond):
		}
		// Where TMPDIR is too long for a socket's path, this never succeeds, and the server's own word does.
		if conn, err := net.Dial("unix", s.path("x", "X0")); err == nil {
			return conn.Close()
		}
	}
}

// publishDisplay gives the X server a display number on the host. The link leads through our private folder,
// so other users cannot follow it, and making it is atomic, so sandboxes cannot collide.
func (s *Sandbox) publishDisplay() error {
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

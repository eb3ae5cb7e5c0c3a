package container

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
)

const (
	logFile    = runtimeDir + "/log"
	busAddress = "unix:path=" + runtimeDir + "/bus"
)

// A session is the X server, the bus, the window manager and the application.
type session struct {
	display string
	log     *os.File
	started []*os.Process
}

func newSession() *session { return &session{display: cmp.Or(os.Getenv("DISPLAY"), ":1")} }

func (s *session) boot(ctx context.Context, config Config) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, StartLimit, fmt.Errorf("no window of class %q opened in %s", config.WindowClass, StartLimit))
	defer cancel()
	if s.log, err = os.Create(logFile); err != nil {
		return err
	}
	// Whoever started us, the application is found where the local computer would find it.
	if err := os.Setenv("PATH", sandbox.SearchPath); err != nil {
		return err
	}
	// An application that leaves its launcher behind stays among our descendants, where Busy looks.
	if err := errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), plantWithheld(config.Withheld), sandbox.PrepareManager(runtimeDir)); err != nil {
		return err
	}
	if err := s.startAll(ctx, config); err != nil {
		const shown = 2000
		said, _ := os.ReadFile(logFile)
		return fmt.Errorf("%s did not start: %w\n%s", config.Argv[0], err, strings.TrimSpace(string(said[max(0, len(said)-shown):])))
	}
	return nil
}

func (s *session) startAll(ctx context.Context, config Config) error {
	size := fmt.Sprintf("%dx%dx24", sandbox.Width, sandbox.Height)
	// The window manager's caches stay out of the home, as they do on the local computer.
	const elsewhere = "HOME=" + runtimeDir
	err := s.startServer(ctx, []string{
		sandbox.Xvfb.Program, s.display, "-screen", "0", size, "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-s", "0",
	}, elsewhere)
	if err != nil {
		return err
	}
	if err := s.startServer(ctx, []string{sandbox.DBus.Program, "--session", "--nofork", "--print-address", "--address", busAddress}); err != nil {
		return err
	}
	conn, err := x11.Open(s.display)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if err := s.start(s.command([]string{sandbox.Openbox.Program, "--sm-disable"}, elsewhere), cancel); err != nil {
		return err
	}
	if err := conn.WaitManager(ctx); err != nil {
		return err
	}
	if err := s.start(s.command(config.Argv), cancel); err != nil {
		return err
	}
	busy := Desktop{PID: os.Getpid()}.Busy
	if conn.StartsInTray(ctx, busy) {
		if err := s.start(s.command(config.Argv), cancel); err != nil {
			return err
		}
	}
	if _, err := conn.WaitReady(ctx, func(w x11.Window) bool { return w.Class == config.WindowClass }, busy); err != nil {
		return err
	}
	driver, err := screen.Open(s.display)
	if err != nil {
		return err
	}
	defer driver.Close()
	return driver.Steady(ctx, busy)
}

func (s *session) command(argv []string, env ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = sandbox.Home, s.log, s.log
	cmd.Env = append(sandbox.DesktopEnv("DISPLAY="+s.display, "DBUS_SESSION_BUS_ADDRESS="+busAddress, "XDG_RUNTIME_DIR="+runtimeDir), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// start starts a program, and tells failed if it ends badly. A launcher may well end before its application.
func (s *session) start(cmd *exec.Cmd, failed func(error)) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	s.started = append(s.started, cmd.Process)
	go func() {
		if err := cmd.Wait(); err != nil {
			failed(fmt.Errorf("%s ended: %w", cmd.Args[0], err))
		}
	}()
	return nil
}

// startServer starts a program that prints a line once it is listening, and waits for that.
func (s *session) startServer(ctx context.Context, argv []string, env ...string) error {
	output, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	cmd := s.command(argv, env...)
	cmd.Stdout = theirs
	if err := errors.Join(s.start(cmd, func(error) {}), theirs.Close()); err != nil {
		return err
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		return fmt.Errorf("%s never became ready", argv[0])
	}
	go func() { _, _ = io.Copy(s.log, output) }() // The bus's services write there too, and a closed pipe would kill them.
	return nil
}

// close ends each program's group. What has left its group goes with the screen and the bus.
func (s *session) close() {
	for _, process := range s.started {
		if process.Signal(syscall.Signal(0)) == nil {
			_ = syscall.Kill(-process.Pid, syscall.SIGTERM)
		}
	}
}

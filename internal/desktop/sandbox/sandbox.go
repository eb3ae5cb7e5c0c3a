// Package sandbox runs applications in a clean local computer: bubblewrap, with its own X server,
// window manager, session bus and home, and no network.
//
// The first process inside is this same program, started again (see inside.go). It exits when its socket
// to us closes, and the kernel then ends everything else, so nothing outlives us however we die.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"rea/internal/desktop/guest"
	"rea/internal/desktop/x11"
)

// What every sandbox looks like from the inside.
const (
	Home   = guest.Home
	User   = guest.User
	Host   = guest.Host
	Width  = 1280
	Height = 800
)

// Options describe a sandbox.
type Options struct {
	// Home is the host folder that appears, writable, at /home/user. Empty means a temporary one.
	Home string
	// Visible shows the screen in a window on the user's desktop.
	Visible bool
	// Binds are further host paths to show, read-only.
	Binds []Bind
	// Env holds further NAME=value pairs for the programs inside.
	Env []string
	// Confinement, unless nil, keeps the host's own files and its browsers from an agent.
	Confinement *Confinement
	// Bounds hold for what Launch starts.
	Bounds Bounds
}

// Sandbox is a running local computer.
type Sandbox struct {
	options Options
	temp    *Temp
	bwrap   *exec.Cmd
	control *net.UnixConn
	procfs  *os.File   // the sandbox's own /proc
	scratch []*os.File // its scratchDirs
	viewer  *viewer
	display string
	conn    *x11.Conn
	log     tail // what bubblewrap and the daemons have said

	// spare is a keeper for the first program, started while the X server is.
	spare atomic.Pointer[net.UnixConn]
	// life ends with the first of the desktop's programs that does.
	life context.Context
	end  context.CancelCauseFunc

	// clearing is held while processes are killed, and guards episode, which ends at each Clear.
	clearing   sync.Mutex
	episode    context.Context
	endEpisode context.CancelFunc

	// watchers keep the bounds, and read descriptors that Close must not close under them.
	watchers sync.WaitGroup
	closing  sync.Once
	closeErr error
}

// Start boots a sandbox and returns once an application can be launched in it. ctx bounds only the boot.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	server := Xvfb
	if options.Visible {
		server = Xephyr
	}
	if err := Require(Bubblewrap, server, Openbox, DBus); err != nil {
		return nil, err
	}
	s, err := create(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := s.boot(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Command runs one program to its end in a sandbox that has no display and no bus.
func Command(ctx context.Context, options Options, argv []string, streams Streams) error {
	if err := Require(Bubblewrap); err != nil {
		return err
	}
	s, err := create(ctx, options)
	if err != nil {
		return err
	}
	return errors.Join(s.Run(ctx, argv, streams), s.Close())
}

func create(ctx context.Context, options Options) (*Sandbox, error) {
	go privateEtc()
	if options.Confinement != nil {
		go options.Confinement.hidden()
	}
	temp, err := TempDir()
	if err != nil {
		return nil, err
	}
	s := &Sandbox{options: options, temp: temp}
	s.episode, s.endEpisode = context.WithCancel(context.Background())
	if err := s.enter(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// enter starts bubblewrap and waits for the first process inside to report.
func (s *Sandbox) enter(ctx context.Context) error {
	args, err := s.prepare()
	if err != nil {
		return fmt.Errorf("prepare the sandbox: %w", err)
	}
	control, theirs, err := socketPair()
	if err != nil {
		return err
	}
	s.control = control
	cmd := exec.Command(Bubblewrap.Program, args...)
	cmd.Env, cmd.Stderr, cmd.ExtraFiles = []string{}, &s.log, []*os.File{theirs}
	// Ctrl-C is for us alone: we close the application in good order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	closeAll(theirs)
	if err != nil {
		return fmt.Errorf("start bubblewrap: %w", err)
	}
	s.bwrap = cmd

	defer context.AfterFunc(ctx, func() { _ = control.Close() })()
	files, _, err := receive(control, &message{})
	if err == nil && len(files) > 0 {
		s.procfs, s.scratch = files[0], files[1:]
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_ = cmd.Wait() // The log is whole only now, and says more than the exit code.
	return bubblewrapError(s.log.String())
}

// Home is the host path of the sandbox's home.
func (s *Sandbox) Home() string {
	if s.options.Home != "" {
		return s.options.Home
	}
	return s.path("home")
}

func (s *Sandbox) path(names ...string) string {
	return filepath.Join(s.temp.Path, filepath.Join(names...))
}

// Pid is the host's number for the process that everything in the sandbox descends from.
func (s *Sandbox) Pid() int { return s.bwrap.Process.Pid }

// Busy reports whether any program in the sandbox is computing, waiting for a processor or waiting for the disk.
// On a loaded machine, that is what tells a finished application from a starved one.
func (s *Sandbox) Busy() bool {
	return anyRunning(procfs(descriptorPath(s.procfs)))
}

// Clear kills every application and bus service, empties the temporary folders, and starts the window manager anew,
// which may have a menu open. The display and the bus stay up, and the home stays as it is.
func (s *Sandbox) Clear() error {
	s.clearing.Lock()
	defer s.clearing.Unlock()
	s.endEpisode()
	s.episode, s.endEpisode = context.WithCancel(context.Background())
	if err := s.await(message{Do: doClear}); err != nil {
		return err
	}
	keeper, err := s.startKeeper()
	if err != nil {
		return err
	}
	s.spare.Store(keeper)
	return s.renewManager()
}

// await has the first process do a job that kills every keeper, and waits until that is done.
func (s *Sandbox) await(m message) error {
	s.dropSpare()
	done, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer closeAll(done)
	if err := s.request(m, theirs); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, done)
	return err
}

// request hands a job and its files to the first process, and closes our copies of the files.
func (s *Sandbox) request(m message, files ...*os.File) error {
	defer closeAll(files...)
	if err := send(s.control, m, files...); err != nil {
		return fmt.Errorf("the sandbox has stopped: %w", err)
	}
	return nil
}

// Close ends every process in the sandbox and removes its files, with the home if that was temporary.
func (s *Sandbox) Close() error {
	s.closing.Do(func() {
		s.dropSpare()
		if s.control != nil {
			_ = s.control.Close()
		}
		s.clearing.Lock()
		s.endEpisode()
		s.clearing.Unlock()
		if s.bwrap != nil {
			_ = s.bwrap.Wait() // However it ended, it has ended.
		}
		if s.conn != nil {
			s.conn.Close()
		}
		if s.viewer != nil {
			s.viewer.close()
		}
		s.watchers.Wait()
		closeAll(append(s.scratch, s.procfs)...)
		s.closeErr = s.temp.Remove()
	})
	return s.closeErr
}

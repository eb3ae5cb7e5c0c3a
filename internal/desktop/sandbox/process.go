package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"rea/internal/fault"
)

// ExitError means that a program ran and failed.
type ExitError struct {
	Program string
	Code    int
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("%s exited with status %d", e.Program, e.Code)
}

// Process is a launched program with everything that descends from it.
type Process struct {
	sandbox *Sandbox
	program string
	keeper  *net.UnixConn
	pid     int
	output  tail
	code    atomic.Pointer[int]
	inTray  atomic.Bool
	overrun atomic.Pointer[string] // says which bound it was ended for
	exited  chan struct{}          // the program itself
	done    chan struct{}          // its whole tree
}

// Launch starts an application in the home folder. One that starts in the system tray is launched again.
func (s *Sandbox) Launch(argv []string) (*Process, error) {
	p := &Process{}
	if _, err := p.start(s, argv, Streams{Stdout: &p.output, Stderr: &p.output}); err != nil {
		return nil, err
	}
	go p.callFromTray(argv)
	if s.options.Bounds != (Bounds{}) {
		s.clearing.Lock()
		defer s.clearing.Unlock()
		episode := s.episode
		s.watchers.Go(func() { p.keepBounds(episode) })
	}
	return p, nil
}

// Run runs a program to its end, then kills whatever it has left running. A failure is an *ExitError.
func (s *Sandbox) Run(ctx context.Context, argv []string, streams Streams) error {
	p, err := new(Process).start(s, argv, streams)
	if err != nil {
		return err
	}
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
	p.Kill()
	code, exited := p.ExitCode()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !exited:
		return fmt.Errorf("the sandbox stopped while %s was running", p.program)
	case code != 0:
		return &ExitError{Program: p.program, Code: code}
	}
	return nil
}

func (p *Process) start(s *Sandbox, argv []string, streams Streams) (*Process, error) {
	if len(argv) == 0 {
		return nil, errors.New("the command to run in the sandbox is empty")
	}
	keeper := s.spare.Swap(nil)
	if keeper == nil {
		var err error
		if keeper, err = s.startKeeper(); err != nil {
			return nil, err
		}
	}
	p.sandbox, p.program, p.keeper = s, argv[0], keeper
	p.exited, p.done = make(chan struct{}), make(chan struct{})
	files, copying, err := streams.pipes()
	if err == nil {
		err = p.instruct(job(doLaunch, argv, s.environment()), files)
	}
	if err != nil {
		_ = keeper.Close()
		return nil, err
	}
	go p.follow(copying)
	return p, nil
}

func (s *Sandbox) startKeeper() (*net.UnixConn, error) {
	keeper, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	if err := s.request(message{Do: doKeeper}, theirs); err != nil {
		return nil, errors.Join(err, keeper.Close())
	}
	return keeper, nil
}

func (s *Sandbox) dropSpare() {
	if keeper := s.spare.Swap(nil); keeper != nil {
		_ = keeper.Close()
	}
}

// instruct tells the keeper what to start, and reads how that went.
func (p *Process) instruct(m message, streams []*os.File) (err error) {
	defer closeAll(streams...)
	var reply message
	if err = send(p.keeper, m, streams...); err == nil {
		_, p.pid, err = receive(p.keeper, &reply)
	}
	if err != nil {
		return fmt.Errorf("start %s in the sandbox: %w", p.program, err)
	}
	if reply.Error != "" {
		return fault.Unavailable("cannot start %s in the sandbox: %s", p.program, reply.Error).
			WithHint("the sandbox sees the programs under /usr; check that the application is installed")
	}
	return nil
}

func (p *Process) follow(copying *sync.WaitGroup) {
	var m message
	if _, _, err := receive(p.keeper, &m); err == nil {
		p.code.Store(m.Exit)
	}
	close(p.exited)
	_, _ = io.Copy(io.Discard, p.keeper) // The keeper hangs up when the tree is empty.
	_ = p.keeper.Close()

	// A bus service may have been handed the output pipe, and would hold it for ever.
	copied := make(chan struct{})
	go func() { copying.Wait(); close(copied) }()
	select {
	case <-copied:
	case <-time.After(5 * time.Second):
	}
	close(p.done)
}

// Pid is the host's number for the root of the tree: a small process of ours, which adopts every orphan.
func (p *Process) Pid() int { return p.pid }

// Pids are the host's numbers for the application's processes, parents first.
func (p *Process) Pids() []int {
	select {
	case <-p.done:
		return nil
	default:
		return ownProcfs.descendants(p.pid)
	}
}

// HostPid turns the sandbox's number for one of the application's processes, such as a window's, into the host's.
// It is zero for any other.
func (p *Process) HostPid(inner int) int {
	pids := p.Pids()
	if i := slices.IndexFunc(pids, func(pid int) bool { return ownProcfs.innerPid(pid, 1) == inner }); i >= 0 {
		return pids[i]
	}
	return 0
}

// Done is closed once the whole tree has gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode is the launched program's, if it has exited. Its children may still be running.
func (p *Process) ExitCode() (code int, exited bool) {
	if code := p.code.Load(); code != nil {
		return *code, true
	}
	return 0, false
}

// Output is the end of what the application has written to stdout and stderr.
func (p *Process) Output() string { return p.output.String() }

// Terminate sends SIGTERM to the whole tree, and kills what is left after grace.
func (p *Process) Terminate(grace time.Duration) {
	_ = send(p.keeper, message{Signal: syscall.SIGTERM}) // It fails only if the tree has gone.
	select {
	case <-p.done:
	case <-time.After(grace):
		p.Kill()
	}
}

// Kill kills the whole tree and waits until it has gone.
func (p *Process) Kill() {
	_ = send(p.keeper, message{Signal: syscall.SIGKILL}) // It fails only if the tree has gone.
	<-p.done
}

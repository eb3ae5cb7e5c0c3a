package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Inside the sandbox our own executable is at selfPath, and runs in one of two roles.
const (
	selfPath   = "/run/rea/init"
	roleFirst  = "first"
	roleKeeper = "keeper"
	socketFD   = 3
)

// Taking over in init, not in main, lets any program or test that imports this package start a sandbox.
func init() {
	if len(os.Args) != 2 || os.Args[0] != selfPath {
		return
	}
	role := runKeeper
	if os.Args[1] == roleFirst {
		role = runFirst
	}
	// Package initialisation holds the main thread, and the roles have no use for it.
	failed := make(chan error)
	go func() { failed <- role() }()
	if err := <-failed; err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// runFirst is process 1. It starts what it is asked to, and ends the sandbox by returning.
func runFirst() error {
	// Keep the applications, which run as the same user, away from our socket.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	control, err := adopt(socketFD)
	if err != nil {
		return err
	}
	proc, err := os.Open(string(ownProcfs))
	if err != nil {
		return err
	}
	if err := errors.Join(os.Setenv("PATH", SearchPath), send(control, message{}, proc)); err != nil {
		return err
	}
	daemons := &daemons{programs: map[int]string{}}
	daemons.reap(control)
	for {
		var m message
		files, _, err := receive(control, &m)
		if err != nil {
			return nil //nolint:nilerr // The other end has closed, which is the order to stop.
		}
		switch m.Do {
		case doDaemon:
			err = daemons.start(m, files)
		case doKeeper:
			_, err = spawn([]string{selfPath, roleKeeper}, nil, append([]*os.File{os.Stdin, os.Stdout, os.Stderr}, files...))
		case doClear:
			clearAllBut(daemons.pids())
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		closeAll(files...)
	}
}

// daemons are the programs that make the desktop, by their pids.
type daemons struct {
	mu       sync.Mutex
	programs map[int]string
}

func (d *daemons) start(m message, files []*os.File) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	pid, err := spawn(m.argv(), m.Env, files)
	if err == nil {
		d.programs[pid] = m.argv()[0]
	}
	return err
}

func (d *daemons) pids() []int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.programs))
}

// reap collects every process that exits from now on, and tells control of each that was a daemon.
func (d *daemons) reap(control *net.UnixConn) {
	exited := make(chan os.Signal, 1)
	signal.Notify(exited, syscall.SIGCHLD)
	go func() {
		for range exited {
			for {
				pid, _ := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
				if pid <= 0 {
					break
				}
				d.mu.Lock()
				if program, ok := d.programs[pid]; ok {
					_ = send(control, message{Ended: program}) // With nobody listening, the sandbox is about to end.
				}
				d.mu.Unlock()
			}
		}
	}()
}

func spawn(argv, env []string, files []*os.File) (pid int, err error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	attributes := &syscall.ProcAttr{Env: env, Sys: &syscall.SysProcAttr{Setsid: true}}
	for _, file := range files {
		attributes.Files = append(attributes.Files, file.Fd())
	}
	return syscall.ForkExec(path, argv, attributes)
}

func clearAllBut(daemons []int) {
	killUntilGone(func() []int {
		return slices.DeleteFunc(ownProcfs.pids(), func(pid int) bool { return pid == 1 || slices.Contains(daemons, pid) })
	})
	for _, dir := range []string{"/tmp", "/var/tmp", "/dev/shm", runtimeDir} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); path != socketDir {
				_ = os.RemoveAll(path) // What an application has made unremovable goes with the sandbox.
			}
		}
	}
}

// killUntilGone keeps killing, since a process can fork between our seeing it and killing it.
func killUntilGone(list func() []int) {
	for pids := list(); len(pids) > 0; pids = list() {
		signalAll(pids, syscall.SIGKILL)
		time.Sleep(time.Millisecond)
	}
}

func signalAll(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig) // It may have exited by itself.
	}
}

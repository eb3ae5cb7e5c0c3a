package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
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
	var folders []*os.File
	for _, dir := range append([]string{string(ownProcfs)}, scratchDirs...) {
		folder, err := os.Open(dir)
		if err != nil {
			return err
		}
		folders = append(folders, folder)
	}
	if err := errors.Join(os.Setenv("PATH", SearchPath), send(control, message{}, folders...)); err != nil {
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
		case doKill:
			killAllBut(daemons.pids())
		case doClear:
			daemons.dismiss(Openbox.Program)
			killAllBut(daemons.pids())
			for _, dir := range append([]string{socketDir, busDir}, scratchDirs...) {
				empty(dir)
			}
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

// dismiss makes a daemon an ordinary process, whose end is no news.
func (d *daemons) dismiss(program string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.programs, func(_ int, name string) bool { return name == program })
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

func killAllBut(daemons []int) {
	killUntilGone(func() []int {
		return slices.DeleteFunc(ownProcfs.pids(), func(pid int) bool { return pid == 1 || slices.Contains(daemons, pid) })
	})
}

// empty removes all that a folder holds, but for the desktop's sockets and what is mounted there.
func empty(dir string) {
	_ = os.Chmod(dir, permissions(dir)|0o700) // An application may have locked it. A mount refuses, and is left.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if slices.Contains([]string{socketDir, socketDir + "/X0", busDir + "/socket"}, path) {
			continue
		}
		if err := os.RemoveAll(path); errors.Is(err, fs.ErrPermission) && entry.IsDir() {
			empty(path)
			_ = os.Remove(path)
		}
	}
}

func permissions(path string) fs.FileMode {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Mode()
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

package sandbox

import (
	"errors"
	"net"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// runKeeper starts one program and adopts all its orphans, so that "the application" stays one process tree
// even past a launcher that exits. It returns when the tree is empty.
func runKeeper() error {
	conn, err := adopt(socketFD)
	if err != nil {
		return err
	}
	var m message
	streams, _, err := receive(conn, &m)
	if err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	for _, pair := range m.Env {
		if path, ok := strings.CutPrefix(pair, "PATH="); ok {
			_ = os.Setenv("PATH", path)
		}
	}
	child, err := spawn(m.argv(), m.Env, streams)
	if err != nil {
		return send(conn, message{Error: err.Error()})
	}
	if err := send(conn, message{}); err != nil {
		return err
	}
	go obey(conn, streams)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return nil
		}
		if pid == child {
			_ = send(conn, message{Exit: new(exitCode(status))}) // With nobody listening, the sandbox is about to end.
		}
	}
}

// obey passes signals on to the tree, and starts further programs in it.
func obey(conn *net.UnixConn, streams []*os.File) {
	tree := func() []int { return ownProcfs.descendants(os.Getpid()) }
	for {
		var m message
		if _, _, err := receive(conn, &m); err != nil || m.Signal == syscall.SIGKILL {
			killUntilGone(tree)
			return
		}
		if m.Do == doLaunch {
			_, _ = spawn(m.argv(), m.Env, streams) // It has started once before.
		} else {
			signalAll(tree(), m.Signal)
		}
	}
}

// exitCode follows the shell: 128 and the signal's number for a program that was killed.
func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

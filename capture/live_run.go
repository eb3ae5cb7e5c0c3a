package capture

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rea/capture/internal/procs"
	"rea/evidence"
	"rea/internal/desktop/x11"
)

// liveRun is the application on the user's own desktop.
type liveRun struct {
	desktop *liveDesktop
	family  *procs.Family
	began   time.Time
	// namesItsProcess is set once a window has been ours by its process.
	namesItsProcess atomic.Bool
}

func (r *liveRun) pid() int            { return r.family.Root() }
func (r *liveRun) pids() []int         { return r.family.Pids() }
func (r *liveRun) hasPID(pid int) bool { return slices.Contains(r.pids(), pid) }
func (r *liveRun) busy() bool          { return r.family.Busy() }

func (*liveRun) pidOf(w x11.Window) int { return w.Pid }

// owns goes by the window's process. The class decides for a window that names none,
// and while no window has named ours: a bus service may have started the application in our launcher's place.
func (r *liveRun) owns(w x11.Window) bool {
	if r.hasPID(w.Pid) {
		r.namesItsProcess.Store(true)
		return true
	}
	return r.desktop.hasClass(w) && (w.Pid == 0 || !r.namesItsProcess.Load() && !procs.IsCaptured(w.Pid))
}

func (r *liveRun) windows() []x11.Window {
	windows, _ := r.desktop.conn.Windows() // A display that has gone has none.
	return slices.DeleteFunc(windows, func(w x11.Window) bool { return !r.owns(w) })
}

func (r *liveRun) gone() bool {
	const handOver = 2 * time.Second
	return (r.namesItsProcess.Load() || time.Since(r.began) > handOver) && r.hasLeft()
}

func (r *liveRun) hasLeft() bool {
	_, exited := r.family.Status()
	return exited && len(r.pids()) == 0 && len(r.windows()) == 0
}

func (r *liveRun) exit() *evidence.Exit {
	switch status, exited := r.family.Status(); {
	case !exited:
		return nil
	case status.Signaled():
		return &evidence.Exit{Signal: unix.SignalName(status.Signal())}
	default:
		return &evidence.Exit{Code: new(status.ExitStatus())}
	}
}

func (r *liveRun) stderr() string {
	const tail = 8 << 10
	info, err := r.desktop.log.Stat()
	if err != nil {
		return ""
	}
	text, _ := io.ReadAll(io.NewSectionReader(r.desktop.log, max(0, info.Size()-tail), tail))
	return strings.TrimSpace(string(text))
}

func (r *liveRun) quit(ctx context.Context) string {
	if r.hasLeft() {
		return cleanupNone
	}
	if len(r.windows()) > 0 {
		closing, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() { _ = r.desktop.conn.CloseAll(closing, r.owns) }() // What counts is whether it leaves.
		if r.waitToLeave(3 * time.Second) {
			return cleanupClosed
		}
	}
	if r.family.Signal(syscall.SIGTERM); r.waitToLeave(0) {
		return cleanupTerminated
	}
	if r.family.Signal(syscall.SIGKILL); r.waitToLeave(0) {
		return cleanupKilled
	}
	return cleanupIncomplete
}

// waitToLeave waits five seconds or, given a patience, until the application has been idle for that long.
func (r *liveRun) waitToLeave(patience time.Duration) bool {
	const interval = 25 * time.Millisecond
	limit := 5 * time.Second
	if patience > 0 {
		limit = 30 * time.Second
	}
	for deadline := time.Now().Add(limit); !r.hasLeft(); time.Sleep(interval) {
		if patience > 0 && !r.busy() {
			if patience -= interval; patience <= 0 {
				return false
			}
		}
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

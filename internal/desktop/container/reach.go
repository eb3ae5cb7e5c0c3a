package container

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
	"time"

	"rea/internal/desktop/sandbox"
	"rea/internal/fault"
)

// Desktop is a running desktop, as it describes itself to whoever connects.
type Desktop struct {
	Display string `json:"display"`
	PID     int    `json:"pid"`
	// Failure is why it did not start.
	Failure string `json:"failure,omitempty"`
}

// Busy reports whether any of the desktop's programs is at work.
func (d Desktop) Busy() bool { return sandbox.TreeBusy(d.PID) }

// Reach returns once the application's window is up. If there is no desktop yet, it starts this
// program with the arguments daemon, which must lead to [Run].
func Reach(ctx context.Context, daemon ...string) (Desktop, error) {
	if _, err := readConfig(); err != nil {
		return Desktop{}, err
	}
	if conn, err := net.Dial("unix", socketFile); err == nil {
		return hear(ctx, conn)
	}
	if err := spawn(daemon); err != nil {
		return Desktop{}, err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline) && ctx.Err() == nil; {
		if conn, err := net.Dial("unix", socketFile); err == nil {
			return hear(ctx, conn)
		}
		time.Sleep(20 * time.Millisecond)
	}
	if ctx.Err() != nil {
		return Desktop{}, context.Cause(ctx)
	}
	return Desktop{}, fault.Failed("the desktop is not running").
		WithHint("`rea container start` starts it, as root or as %s, who must be able to write to %s", sandbox.User, stateDir)
}

func hear(ctx context.Context, conn net.Conn) (d Desktop, err error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewDecoder(conn).Decode(&d); err != nil {
		return d, fault.Failed("the desktop stopped as it was starting: %w", err)
	}
	if d.Failure != "" {
		return d, fault.Failed("%s", d.Failure)
	}
	return d, nil
}

// spawn starts the desktop as the application's user. Anyone but that user and root can only wait for it.
func spawn(daemon []string) error {
	owner, err := user.Lookup(sandbox.User)
	if err != nil {
		return fault.Unavailable("the image has no account for the application: %w", err)
	}
	uid, _ := strconv.ParseUint(owner.Uid, 10, 32) // Both are numbers on Linux.
	gid, _ := strconv.ParseUint(owner.Gid, 10, 32)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, daemon...)
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	switch os.Getuid() {
	case int(uid):
	case 0:
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	default:
		return nil
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the desktop: %w", err)
	}
	return cmd.Process.Release()
}

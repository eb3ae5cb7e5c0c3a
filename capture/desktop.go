package capture

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"github.com/godbus/dbus/v5"

	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
	"rea/internal/host/dpkg"
)

// A desktop is where the application runs: the user's own, or a sandbox.
type desktop interface {
	display() string
	// env is what another program needs in its environment to use the display.
	env() []string
	// sandboxedHome is the folder that the application sees as its home, or "" for the user's own.
	sandboxedHome() string
	dialBus() (*dbus.Conn, error)
	launch(app evidence.Application) (launched, error)
	close() error
}

// launched is one run of the application.
type launched interface {
	pid() int
	// pids are its living processes.
	pids() []int
	// hasPID reports whether an id, as the bus gives it, is of one of them.
	hasPID(pid int) bool
	owns(x11.Window) bool
	// pidOf is our id for the process of one of its windows, or 0.
	pidOf(x11.Window) int
	// gone reports whether it has no process and no window left.
	gone() bool
	busy() bool
	exit() *evidence.Exit
	stderr() string
	// quit ends it as gently as it allows, and returns how, as evidence.Session's Cleanup.
	quit(ctx context.Context) string
}

// The ways in which an application was ended.
const (
	cleanupNone       = "none"
	cleanupClosed     = "closed"
	cleanupTerminated = "terminated"
	cleanupKilled     = "killed"
	cleanupIncomplete = "incomplete"
)

func describeHost(private bool) (evidence.Host, error) {
	release := dpkg.Release()
	host := evidence.Host{
		Platform: runtime.GOOS, Architecture: runtime.GOARCH, Private: private,
		Home: sandbox.Home, Hostname: sandbox.Host, User: sandbox.User,
		Release: evidence.Release{
			ID: release["ID"], Version: release["VERSION_ID"], Codename: release["VERSION_CODENAME"], Name: release["PRETTY_NAME"],
		},
	}
	if private {
		return host, nil
	}
	host.Home, host.User = filepath.Clean(os.Getenv("HOME")), os.Getenv("USER")
	if !filepath.IsAbs(host.Home) || host.Home == "/" {
		return host, fault.Invalid("HOME is %q, which is not a home to watch", os.Getenv("HOME")).WithHint("set HOME, or use --private")
	}
	if account, err := user.Current(); err == nil {
		host.User, host.FullName = account.Username, account.Name
	}
	var err error
	if host.Folders, err = movedFolders(host.Home); err != nil {
		return host, err
	}
	host.Hostname, err = os.Hostname()
	return host, err
}

package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"rea/internal/desktop/x11"
	"rea/internal/fault"
)

// viewer is Xephyr: an X server whose screen is a window on the user's desktop.
//
// It needs the user's display, so it runs outside the sandbox, which gets only its socket.
// A bubblewrap of its own puts that socket in our private folder, and ends it when we end.
type viewer struct {
	cmd      *exec.Cmd
	lifeline io.Closer
	socket   string
}

// untilInputEnds runs its arguments until stdin closes. The shell is process 1, so its exit ends them.
const untilInputEnds = `"$@" & exec >&-; read -r _`

func startViewer(dir string, log io.Writer) (v *viewer, output *os.File, err error) {
	number, err := usersDisplay()
	if err != nil {
		return nil, nil, err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, nil, err
	}
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer closeAll(theirs)
	own := number + 1
	cmd := exec.Command(Bubblewrap.Program, slices.Concat([]string{
		"--dev-bind", "/", "/", "--unshare-pid", "--as-pid-1", "--bind", dir, socketDir,
		"--bind-try", x11.SocketPath(number), x11.SocketPath(number),
		"/bin/sh", "-c", untilInputEnds, "rea-viewer",
		Xephyr.Program, ":" + strconv.Itoa(own), "-screen", fmt.Sprintf("%dx%dx24", Width, Height),
		"-title", "rea: private computer", "-no-host-grab",
		// It cannot see the sandbox's shared memory.
		"-extension", "MIT-SHM",
	}, serverArgs)...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = theirs, log, &syscall.SysProcAttr{Setsid: true}
	lifeline, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(output)
		return nil, nil, err
	}
	return &viewer{cmd, lifeline, filepath.Join(dir, filepath.Base(x11.SocketPath(own)))}, output, nil
}

func usersDisplay() (number int, err error) {
	display := os.Getenv("DISPLAY")
	if display == "" {
		return 0, fault.Unavailable("there is no desktop to show the private computer on: DISPLAY is not set").
			WithHint("run this on a desktop, or script the demonstration with --drive CMD")
	}
	conn, err := x11.Open(display)
	if err != nil {
		return 0, err
	}
	conn.Close()
	_, number, _, err = x11.ParseDisplay(display)
	return number, err
}

func (v *viewer) close() {
	_ = v.lifeline.Close()
	_ = v.cmd.Wait() // However it ended, it has ended.
}

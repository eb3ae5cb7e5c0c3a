package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

// janitorScript waits for its input to end, then removes the folder $1 and any display that points into it.
// It tries again because a dying application may still be writing, or may have made a folder read-only.
const janitorScript = `trap '' HUP INT TERM
read -r _
for link in ` + socketDir + `/X*; do
	[ -h "$link" ] && [ "$link" -ef "$1/` + displayLink + `" ] && rm -f "$link"
done
for _ in 1 2 3 4 5 6 7 8 9 10; do
	rm -rf "$1" && exit
	chmod -R u+rwX "$1"
	sleep 0.1
done
exit 1`

// Temp is a private temporary folder that is removed even if this process is killed.
type Temp struct {
	Path string

	janitor  *exec.Cmd
	lifeline io.Closer
	once     sync.Once
	err      error
}

// TempDir makes a Temp.
func TempDir() (*Temp, error) {
	base, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(base, "rea-")
	if err != nil {
		return nil, err
	}
	janitor := exec.Command("/bin/sh", "-c", janitorScript, "rea-janitor", path)
	janitor.Env, janitor.Dir = []string{"PATH=" + SearchPath}, "/"
	janitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, fmt.Errorf("guard a temporary folder: %w", err)
	}
	return &Temp{Path: path, janitor: janitor, lifeline: lifeline}, nil
}

// Remove removes the folder with all that is in it.
func (t *Temp) Remove() error {
	t.once.Do(func() {
		_ = t.lifeline.Close()
		if err := t.janitor.Wait(); err != nil {
			t.err = fmt.Errorf("remove %s: %w", t.Path, err)
		}
	})
	return t.err
}

package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// tempPrefix and a number name a folder that its maker keeps locked for as long as it lives.
const tempPrefix = "rea-held-"

// Temp is a private temporary folder that is removed even if this process is killed. If its janitor
// is killed with it, the next process that makes a Temp removes it.
type Temp struct {
	Path string

	lock     *os.File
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
	sweeping.Do(func() { sweep(base) })
	for {
		path, err := os.MkdirTemp(base, tempPrefix)
		if err != nil {
			return nil, err
		}
		// Another process may sweep a folder up before we have locked it.
		lock, err := lockFolder(path)
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, fs.ErrNotExist) {
			return guard(path, lock) // On a file system with no locks, no sweep gets one either.
		}
	}
}

var sweeping sync.Once

// sweep removes our user's folders that no process holds.
func sweep(base string) {
	entries, _ := os.ReadDir(base) // Making a folder there says what is wrong.
	for _, entry := range entries {
		number, ours := strings.CutPrefix(entry.Name(), tempPrefix)
		if !ours || !entry.IsDir() || strings.Trim(number, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
			continue
		}
		path := filepath.Join(base, entry.Name())
		if lock, err := lockFolder(path); err == nil {
			if temp, err := guard(path, lock); err == nil {
				_ = temp.Remove() // The next sweep tries again.
			}
		}
	}
}

func lockFolder(path string) (*os.File, error) {
	lock, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		_, err = os.Lstat(path) // Whoever had the lock before may have removed it.
	}
	if err != nil {
		closeAll(lock)
		return nil, err
	}
	return lock, nil
}

// guard starts the janitor that will remove a folder.
func guard(path string, lock *os.File) (*Temp, error) {
	janitor := exec.Command("/bin/sh", "-c", janitorScript, "rea-janitor", path)
	janitor.Env, janitor.Dir = []string{"PATH=" + SearchPath}, "/"
	janitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := janitor.StdinPipe()
	if err == nil {
		err = janitor.Start()
	}
	if err != nil {
		closeAll(lock)
		_ = os.Remove(path)
		return nil, fmt.Errorf("guard a temporary folder: %w", err)
	}
	return &Temp{Path: path, lock: lock, janitor: janitor, lifeline: lifeline}, nil
}

// Remove removes the folder with all that is in it.
func (t *Temp) Remove() error {
	t.once.Do(func() {
		defer closeAll(t.lock)
		_ = t.lifeline.Close()
		if err := t.janitor.Wait(); err != nil {
			t.err = fmt.Errorf("remove %s: %w", t.Path, err)
		}
	})
	return t.err
}

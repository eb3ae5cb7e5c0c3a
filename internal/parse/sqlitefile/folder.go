package sqlitefile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

const folderPattern, copyName = "rea-sqlite-*.copy", "copy.db"

var sweepOnce = sync.OnceFunc(sweep)

// lockedFolder makes a temporary folder, whose lock tells other processes that it is in use.
func lockedFolder() (*os.File, error) {
	sweepOnce()
	name, err := os.MkdirTemp("", folderPattern)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(name)
	if err != nil {
		return nil, errors.Join(err, os.Remove(name))
	}
	_ = unix.Flock(int(folder.Fd()), unix.LOCK_EX) // Where there are no locks, nothing is swept either.
	return folder, nil
}

func remove(folder *os.File) error { return errors.Join(os.RemoveAll(folder.Name()), folder.Close()) }

// sweep removes the copies that a killed process left, since they hold the user's data.
// A folder with no copy in it may be one whose maker is about to lock it.
func sweep() {
	copies, _ := filepath.Glob(filepath.Join(os.TempDir(), folderPattern, copyName))
	for _, file := range copies {
		folder, err := os.OpenFile(filepath.Dir(file), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
		if err != nil {
			continue
		}
		if unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			_ = os.RemoveAll(folder.Name())
		}
		_ = folder.Close()
	}
}

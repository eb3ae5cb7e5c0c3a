package atomicfs

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// partialPrefix starts the name of the hidden file or folder in which name is written.
func partialPrefix(name string) string { return "." + filepath.Base(name) + ".partial-" }

// claim keeps sweep away for as long as the partial file or folder is open. It comes before any writing.
func claim(partial *os.File) { _ = unix.Flock(int(partial.Fd()), unix.LOCK_EX) }

// sweep removes what a killed writer of name left behind.
func sweep(name string) {
	folder := filepath.Dir(name)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if partial := filepath.Join(folder, entry.Name()); strings.HasPrefix(entry.Name(), partialPrefix(name)) && isAbandoned(partial) {
			_ = os.RemoveAll(partial)
		}
	}
}

// isAbandoned spares what is new and empty, since its writer may be about to claim it.
func isAbandoned(partial string) bool {
	file, err := os.OpenFile(partial, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	names, _ := file.Readdirnames(1)
	written := len(names) > 0 || info.Mode().IsRegular() && info.Size() > 0
	return (written || time.Since(info.ModTime()) > time.Minute) && unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil
}

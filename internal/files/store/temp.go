package store

import (
	"crypto/rand"
	"errors"
	"strconv"

	"golang.org/x/sys/unix"
)

// temp is an object being written. It is a bare descriptor, since an os.File
// costs more system calls than a small object does.
type temp struct {
	folder, fd int
	// name is "" but on a file system that has no nameless files.
	name string
}

// newTemp prefers a nameless file: it needs no lock on the folder, and kill -9 cannot leave it behind.
func newTemp(folder int) (temp, error) {
	fd, err := unix.Openat(folder, ".", unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return newNamedTemp(folder)
	}
	return temp{folder, fd, ""}, nil
}

func newNamedTemp(folder int) (temp, error) {
	name := ".tmp-" + rand.Text()
	fd, err := unix.Openat(folder, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	return temp{folder, fd, name}, writeError(err)
}

func (t temp) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n, err := unix.Write(t.fd, p[done:])
		if err != nil && !errors.Is(err, unix.EINTR) {
			return done, writeError(err)
		}
		done += max(n, 0)
	}
	return len(p), nil
}

// link gives the file a name. If that is taken, another writer has just stored the same bytes.
func (t temp) link(name string) error {
	if t.name != "" {
		return writeError(unix.Renameat(t.folder, t.name, t.folder, name))
	}
	err := unix.Linkat(t.fd, "", t.folder, name, unix.AT_EMPTY_PATH)
	if errors.Is(err, unix.ENOENT) { // Before Linux 6.10, only root may take that shorter way.
		err = unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(t.fd), t.folder, name, unix.AT_SYMLINK_FOLLOW)
	}
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return writeError(err)
}

// discard closes the file, which is then gone unless it was linked. A late write error comes back from Sync.
func (t temp) discard() {
	_ = unix.Close(t.fd)
	if t.name != "" {
		_ = unix.Unlinkat(t.folder, t.name, 0)
	}
}

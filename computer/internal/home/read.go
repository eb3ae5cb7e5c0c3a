package home

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// What one read of the owned files takes at most.
const (
	maxBytes   = 1 << 30
	maxEntries = 250_000
	maxDepth   = 256
)

// Read returns the owned files, without the withheld ones and with only the owned dconf keys.
// The application may be running: a file that goes during the read is left out.
func (h *Home) Read() (memfs.Files, error) {
	top, err := os.Open(h.dir)
	if errors.Is(err, fs.ErrPermission) {
		return memfs.Files{}, nil
	}
	if err != nil {
		return nil, err
	}
	defer top.Close()
	r := &reader{files: memfs.Files{}, fileLimit: int64(h.manifest.ViewPolicy.Filled().FileBytes)}
	paths := h.manifest.Paths
	if len(h.manifest.DconfGroups) > 0 {
		paths = append(slices.Clip(paths), bundle.DconfFile)
	}
	for _, owned := range paths {
		if err := r.visit(top, "", strings.Split(owned, "/")); err != nil {
			return nil, err
		}
	}
	owned, err := h.manifest.Owned(r.files)
	if err != nil {
		return nil, err
	}
	return memfs.Load(owned)
}

// A reader opens each name from its open parent, so a folder swapped for a link cannot lead it astray.
type reader struct {
	files          memfs.Files
	fileLimit      int64
	bytes, entries int64
}

// visit reads all that lies at or under steps, which lead down from the folder parent, called at.
func (r *reader) visit(parent *os.File, at string, steps []string) error {
	// JSON and fs.FS both need UTF-8, and a file under an odd name must still count as one.
	name := path.Join(at, strings.ToValidUTF8(steps[0], "\ufffd"))
	if r.entries++; r.entries > maxEntries || strings.Count(name, "/") > maxDepth {
		return fault.Failed("the owned paths hold over %d files, or folders over %d deep", maxEntries, maxDepth)
	}
	file, err := openPlain(parent, steps[0])
	if file == nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir() && len(steps) > 1:
		return r.visit(file, name, steps[1:])
	case info.IsDir():
		return r.folder(file, name)
	case info.Mode().IsRegular() && len(steps) == 1:
		return r.file(file, name, info.Size())
	}
	return nil
}

func (r *reader) folder(folder *os.File, name string) error {
	entries, err := folder.Readdirnames(0)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if err := r.visit(folder, name, []string{entry}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) file(file *os.File, name string, size int64) error {
	// One byte past the limit shows a grader that it was passed, and a huge file cannot void a run.
	size = min(size, r.fileLimit+1)
	if r.bytes += size; r.bytes > maxBytes {
		return fault.Failed("with %q, the owned files are past the limit of %d GiB", name, maxBytes>>30)
	}
	data := make([]byte, size)
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	r.files[name] = data[:n]
	return nil
}

// openPlain opens one entry of a folder. It returns nil for what holds nothing that we may read:
// a link, a socket, a file that has gone or that its owner has locked.
func openPlain(parent *os.File, name string) (*os.File, error) {
	for {
		// Without O_NONBLOCK, a FIFO would hang the open.
		fd, err := unix.Openat(int(parent.Fd()), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		switch {
		case err == nil:
			return os.NewFile(uintptr(fd), name), nil
		case slices.Contains([]error{unix.ELOOP, unix.ENXIO, unix.ENOENT, unix.EACCES}, err):
			return nil, nil
		case !errors.Is(err, unix.EINTR):
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

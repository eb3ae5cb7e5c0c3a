package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"rea/export/bundle"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// What one read takes at most of the files that are not the seed's. Large files have a budget of their own,
// so that a few of them cannot crowd out a document.
const (
	largeFile   = 16 << 20
	budgetBytes = 256 << 20
	maxEntries  = 100_000
	maxDepth    = 64
	maxName     = 2048
)

// unread stands in for a file or a folder that is past those limits. An error would let an agent
// void its run, and to leave it out would hide it from the checks that forbid new files.
var unread = []byte("\x00rea did not read this: the agent's files are past its limits\n")

// unreadName is the file that stands in for the rest of a folder of too many entries.
const unreadName = "too many files to read"

// Read returns the owned files, without the withheld ones and with only the owned dconf keys.
// The application may be running: a file that goes during the read is left out.
func (h *Home) Read() (memfs.Files, error) { return h.read(false) }

// Digest changes whenever what Read returns does. It reads no large file.
func (h *Home) Digest() (string, error) {
	files, err := h.read(true)
	hash := sha256.New()
	for _, name := range files.Names() {
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(files[name]))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (h *Home) read(skim bool) (memfs.Files, error) {
	top, err := os.Open(h.dir)
	if errors.Is(err, fs.ErrPermission) {
		return memfs.Files{}, nil
	}
	if err != nil {
		return nil, err
	}
	defer top.Close()
	r := &reader{files: memfs.Files{}, seeded: h.seeded, skim: skim, fileLimit: int64(h.manifest.ViewPolicy.Filled().FileBytes)}
	paths := h.manifest.Paths
	if len(h.manifest.DconfGroups) > 0 {
		paths = append(slices.Clip(paths), bundle.DconfFile)
	}
	for _, owned := range paths {
		if err := r.visit(top, "", strings.Split(owned, "/")); err != nil {
			return nil, err
		}
	}
	if delete(r.files, layout.File); h.manifest.GradesLayout {
		root, err := os.OpenRoot(h.dir)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		r.files[layout.File] = layout.Read(root.FS(), h.manifest.Paths).Bytes()
	}
	owned, err := h.manifest.Owned(r.files)
	if err != nil {
		return nil, err
	}
	return memfs.Load(owned)
}

// A reader opens each name from its open parent, so a folder swapped for a link cannot lead it astray.
type reader struct {
	files     memfs.Files
	seeded    map[string]int64
	skim      bool // takes a large file's size and time of change for its content
	fileLimit int64

	smallBytes, largeBytes, entries int64
}

// visit reads all that lies at or under steps, which lead down from the folder parent, called at.
func (r *reader) visit(parent *os.File, at string, steps []string) error {
	name := path.Join(at, spelled(steps[0]))
	file, err := openPlain(parent, steps[0])
	if file == nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	_, seeded := r.seeded[name]
	switch {
	case err != nil:
		return err
	case info.IsDir() && len(steps) > 1:
		return r.visit(file, name, steps[1:])
	case info.IsDir() && !seeded && (strings.Count(name, "/") >= maxDepth || len(name) > maxName):
		r.files[name] = unread
	case info.IsDir():
		return r.folder(file, name)
	case info.Mode().IsRegular() && len(steps) == 1:
		return r.file(file, name, info)
	}
	return nil
}

// spelled makes a name one that JSON, an fs.FS and a bundle can hold. A file under an odd name must still count as one.
func spelled(name string) string {
	const longest = 255
	if odd := strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), `\`, "\ufffd"); odd != name {
		return strings.ToValidUTF8(odd[:min(len(odd), longest)], "")
	}
	return name
}

func (r *reader) folder(folder *os.File, name string) error {
	entries, err := folder.Readdirnames(0)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	slices.Sort(entries) // So that the same files are past the limits at each read.
	for _, entry := range entries {
		if _, seeded := r.seeded[path.Join(name, entry)]; !seeded {
			if r.entries++; r.entries > maxEntries {
				r.files[path.Join(name, unreadName)] = unread
				continue
			}
		}
		if err := r.visit(folder, name, []string{entry}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) file(file *os.File, name string, info fs.FileInfo) error {
	// One byte past the limit shows a grader that it was passed.
	size := min(info.Size(), r.fileLimit+1)
	growth, spent := max(0, size-r.seeded[name]), &r.smallBytes
	if growth > largeFile {
		spent = &r.largeBytes
	}
	switch {
	case r.skim && size > largeFile:
		r.files[name] = fmt.Append(nil, info.Size(), info.Sys().(*syscall.Stat_t).Ctim)
		return nil
	case *spent+growth > budgetBytes+1:
		r.files[name] = unread
		return nil
	}
	*spent += growth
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

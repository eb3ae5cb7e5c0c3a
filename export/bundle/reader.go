package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"rea/internal/files/memfs"
)

// What Open reads at most. A capture keeps 1 GiB in 250,000 entries unless it is told otherwise.
const (
	maxBundleBytes = 4 << 30
	maxFileBytes   = 1 << 30
	maxEntries     = 2_500_000
	// listingBytes is about what each of the seed's files takes in each state, which shares its bytes.
	listingBytes = 64
)

// A reader reads plain files under one folder, within a budget.
type reader struct {
	root    *os.Root
	budget  int64
	entries int
}

// file reads one file that is reached by no link. The root already stops a link
// that leaves the bundle, but one inside it could show witness/ to an agent.
func (r *reader) file(name string) ([]byte, error) {
	if err := r.noLinks(name); err != nil {
		return nil, err
	}
	return r.read(name)
}

func (r *reader) noLinks(name string) error {
	if parent := path.Dir(name); parent != "." {
		if err := r.noLinks(parent); err != nil {
			return err
		}
	}
	info, err := r.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	if err != nil {
		return err
	}
	return plain(name, info.Mode())
}

func plain(name string, mode fs.FileMode) error {
	switch {
	case mode&fs.ModeSymlink != 0:
		return fmt.Errorf("%q is a link, and a bundle holds only files and folders", name)
	case !mode.IsRegular() && !mode.IsDir():
		return fmt.Errorf("%q is a special file, and a bundle holds only files and folders", name)
	}
	return nil
}

func (r *reader) read(name string) ([]byte, error) {
	// Without O_NONBLOCK, a FIFO swapped in since the check would hang the open.
	file, err := r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%q is not a file", name)
	}
	if r.budget -= info.Size(); r.budget < 0 || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%q is past the limit of %d GiB a file and %d GiB in all", name, maxFileBytes>>30, maxBundleBytes>>30)
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// tree reads every file under a folder. A missing folder is an empty one, which a copy may have lost.
func (r *reader) tree(folder string) (memfs.Files, error) {
	files := memfs.Files{}
	if err := r.noLinks(folder); errors.Is(err, fs.ErrNotExist) {
		return files, nil
	} else if err != nil {
		return nil, err
	}
	err := fs.WalkDir(r.root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if r.entries++; r.entries > maxEntries {
			return fmt.Errorf("it has more than %d files", maxEntries)
		}
		if err := plain(name, entry.Type()); err != nil || entry.IsDir() {
			return err
		}
		if name == folder || !fs.ValidPath(name) {
			return fmt.Errorf("%q cannot be a file in a home", name)
		}
		files[strings.TrimPrefix(name, folder+"/")], err = r.read(name)
		return err
	})
	return files, err
}

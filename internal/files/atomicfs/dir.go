package atomicfs

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// Vacant refuses a path that is neither missing nor an empty folder.
func Vacant(dir string) error {
	sweep(filepath.Clean(dir)) // After a kill that came past the commit, this refusal is all that runs.
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	if err != nil && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	return fault.Invalid("%s already exists and is not an empty folder", dir).At(dir).
		WithHint("name a new folder, or move this one away")
}

// CreateDir makes the folder dir, which must be vacant, with what fill writes.
func CreateDir(dir string, fill func(*os.Root) error) error {
	if err := Vacant(dir); err != nil {
		return err
	}
	// Unlike os.Rename, the system call replaces an empty folder.
	return stage(dir, fill, unix.Rename)
}

// ReplaceDir makes the folder dir with what fill writes, in place of any that is there.
func ReplaceDir(dir string, fill func(*os.Root) error) error {
	return stage(dir, fill, func(staged, dir string) error {
		err := unix.Renameat2(unix.AT_FDCWD, staged, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE)
		switch {
		case errors.Is(err, unix.ENOENT):
			return unix.Rename(staged, dir)
		case errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOSYS):
			return replaceInTwoSteps(staged, dir)
		}
		return err
	})
}

// replaceInTwoSteps serves file systems, such as NFS, that cannot exchange two names.
func replaceInTwoSteps(staged, dir string) error {
	old := dir + ".old-" + filepath.Base(filepath.Dir(staged))
	if err := os.Rename(dir, old); err != nil {
		return err
	}
	if err := os.Rename(staged, dir); err != nil {
		return errors.Join(err, os.Rename(old, dir))
	}
	return os.RemoveAll(old)
}

// WriteTree copies the regular files of tree into root, under the folder prefix.
func WriteTree(root *os.Root, prefix string, tree fs.FS) error {
	names, err := memfs.List(tree, ".")
	if err != nil {
		return err
	}
	// A root looks up each step of a path anew, so the files of a folder go through a root of their own.
	byFolder := map[string][]string{}
	for _, name := range names {
		byFolder[path.Dir(name)] = append(byFolder[path.Dir(name)], name)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if err := writeFolder(root, path.Join(prefix, folder), tree, byFolder[folder]); err != nil {
			return err
		}
	}
	return nil
}

func writeFolder(root *os.Root, folder string, tree fs.FS, names []string) error {
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	into, err := root.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer into.Close()
	for _, name := range names {
		data, err := fs.ReadFile(tree, name)
		if err == nil {
			err = into.WriteFile(path.Base(name), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stage fills a hidden folder beside dir, then has commit move it into place.
func stage(dir string, fill func(*os.Root) error, commit func(staged, dir string) error) (err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	parent := filepath.Dir(dir)
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	sweep(dir)
	work, err := os.MkdirTemp(parent, partialPrefix(dir))
	if err != nil {
		return withName(err, dir)
	}
	held, err := os.Open(work)
	if err != nil {
		return errors.Join(err, os.Remove(work))
	}
	claim(held)
	defer func() { err = errors.Join(err, os.RemoveAll(work), held.Close()) }()

	staged := filepath.Join(work, "new")
	if err := fillDir(staged, fill); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			failed.Path = strings.Replace(failed.Path, staged, dir, 1)
		}
		return err
	}
	if err := syncTree(staged); err != nil {
		return withName(err, dir)
	}
	if err := commit(staged, dir); err != nil {
		return withName(err, dir)
	}
	return Sync(parent)
}

func fillDir(dir string, fill func(*os.Root) error) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(fill(root), root.Close())
}

// syncTree flushes many files at once, so that the file system commits them together.
func syncTree(dir string) error {
	// Past this many, one syncfs is faster, although it also waits for other programs' writes.
	const few = 1000
	var names []string
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || entry.Type().IsRegular()) {
			if names = append(names, name); len(names) > few {
				return fs.SkipAll
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(names) > few {
		return syncFileSystem(dir)
	}
	var group errgroup.Group
	group.SetLimit(32)
	for _, name := range names {
		group.Go(func() error { return Sync(name) })
	}
	return group.Wait()
}

func syncFileSystem(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(folder.Fd())), folder.Close())
}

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
	sweep(filepath.Join(dir, pendingUpdate))
	return vacant(dir)
}

func vacant(dir string) error {
	entries, err := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		// A new disk comes with lost+found.
		return entry.Name() == "lost+found" || strings.HasPrefix(entry.Name(), partialPrefix(pendingUpdate))
	})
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
	if _, err := os.Stat(dir); err == nil {
		// It may be a mount point or someone's working directory, so it stays the folder that it is.
		return update(dir, nil, fill, vacant)
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(dir), 0o755)
	}
	if err != nil {
		return err
	}
	return stage(dir, dir, fill, func(work string) error {
		if err := unix.Rename(filepath.Join(work, stagedFiles), dir); err != nil {
			return withName(err, dir)
		}
		return Sync(filepath.Dir(dir))
	})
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

// stagedFiles is the folder, in a hidden one, that is filled.
const stagedFiles = "new"

// stage has fill write what is meant for dir into a hidden folder beside name, and hands that folder to commit.
func stage(name, dir string, fill func(*os.Root) error, commit func(work string) error) (err error) {
	sweep(name)
	work, err := os.MkdirTemp(filepath.Dir(name), partialPrefix(name))
	if err != nil {
		return withName(err, dir)
	}
	held, err := os.Open(work)
	if err != nil {
		return errors.Join(err, os.Remove(work))
	}
	claim(held)
	defer func() { err = errors.Join(err, os.RemoveAll(work), held.Close()) }()

	staged := filepath.Join(work, stagedFiles)
	if err := fillDir(staged, fill); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			failed.Path = strings.Replace(failed.Path, staged, dir, 1)
		}
		return err
	}
	if err := syncTree(staged); err != nil {
		return withName(err, dir)
	}
	return commit(work)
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

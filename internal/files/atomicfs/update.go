package atomicfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// An update is decided at the moment when its hidden folder gets the name pendingUpdate.
// From then on it can be carried out again and again, by whoever finds it.
const (
	pendingUpdate = ".rea-update"
	// removals lists the names to remove, each ended by a NUL. It is deleted once they are gone.
	removals = "remove"
)

// Update removes some names from the folder dir, and lays over it what fill writes. The folder and all else
// in it stay where they are. A reader who calls [Hold] sees the whole change or none of it, even after a crash.
func Update(dir string, remove []string, fill func(*os.Root) error) error {
	return update(dir, remove, fill, finish)
}

// update calls ready once it has the folder to itself.
func update(dir string, remove []string, fill func(*os.Root) error, ready func(dir string) error) error {
	pending := filepath.Join(dir, pendingUpdate)
	return stage(pending, dir, fill, func(work string) error {
		var list strings.Builder
		for _, name := range remove {
			list.WriteString(name + "\x00")
		}
		if err := WriteFile(filepath.Join(work, removals), []byte(list.String()), 0o644); err != nil {
			return withName(err, dir)
		}
		release, err := lock(dir, unix.LOCK_EX)
		if err != nil {
			return err
		}
		defer release()
		if err := ready(dir); err != nil {
			return err
		}
		if err := errors.Join(os.Rename(work, pending), Sync(dir)); err != nil {
			return withName(err, dir)
		}
		return finish(dir)
	})
}

// Hold keeps updates away from dir until release is called. It first completes one that was cut short.
func Hold(dir string) (release func(), err error) {
	if release, err = lock(dir, unix.LOCK_SH); err != nil || !isPending(dir) {
		return release, err
	}
	release()
	if release, err = lock(dir, unix.LOCK_EX); err != nil {
		return nil, err
	}
	if err := finish(dir); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func lock(dir string, how int) (release func(), err error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.Flock(int(folder.Fd()), how) // Some network file systems have no locks.
	return func() { _ = folder.Close() }, nil
}

func isPending(dir string) bool {
	info, err := os.Lstat(filepath.Join(dir, pendingUpdate))
	return err == nil && info.IsDir()
}

// finish carries out the pending update, if there is one. The folder may be a stranger's, so nothing leads out of it.
func finish(dir string) error {
	if !isPending(dir) {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err = removeListed(root); err == nil {
		err = moveIn(root, ".")
	}
	if err != nil {
		return fmt.Errorf("complete the update of %s: %w", dir, err)
	}
	return root.RemoveAll(pendingUpdate)
}

func removeListed(root *os.Root) error {
	listFile := path.Join(pendingUpdate, removals)
	if info, err := root.Lstat(listFile); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // They are gone already.
	}
	list, err := root.ReadFile(listFile)
	if err != nil {
		return err
	}
	for name := range strings.FieldsFuncSeq(string(list), func(r rune) bool { return r == 0 }) {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	if err := root.Remove(listFile); err != nil {
		return err
	}
	return Sync(filepath.Join(root.Name(), pendingUpdate))
}

// moveIn moves what is staged for a folder into it.
func moveIn(root *os.Root, folder string) error {
	staged := path.Join(pendingUpdate, stagedFiles, folder)
	info, err := root.Lstat(staged)
	if err != nil || !info.IsDir() {
		return nil //nolint:nilerr // It has been moved already.
	}
	entries, err := fs.ReadDir(root.FS(), staged)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		old, err := root.Lstat(name)
		if err == nil && old.IsDir() && entry.IsDir() {
			err = moveIn(root, name)
		} else {
			if err == nil && old.IsDir() != entry.IsDir() {
				_ = root.RemoveAll(name) // If this fails, so does the move.
			}
			err = root.Rename(path.Join(staged, entry.Name()), name)
		}
		if err != nil {
			return err
		}
	}
	return Sync(filepath.Join(root.Name(), folder))
}

package home

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

// write makes a new file at name. Writing into the old one would also change any hard link to it.
func write(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	if err := makeFolder(root, path.Dir(name)); err != nil {
		return err
	}
	if err := remove(root, name); err != nil {
		return err
	}
	return root.WriteFile(name, data, mode)
}

// makeFolder makes name and its parents real, writable folders, in place of any link that is there.
func makeFolder(root *os.Root, name string) error {
	if name == "." {
		return nil
	}
	if err := makeFolder(root, path.Dir(name)); err != nil {
		return err
	}
	info, err := root.Lstat(name)
	switch {
	case err == nil && info.IsDir():
		return unlock(root, name, info)
	case err == nil && info.Mode().IsRegular():
		return &fs.PathError{Op: "mkdir", Path: name, Err: errors.New("a file has that name")}
	}
	if err := remove(root, name); err != nil {
		return err
	}
	return root.Mkdir(name, 0o755)
}

// remove removes a file, a link or a whole folder, if there is one.
func remove(root *os.Root, name string) error {
	err := root.RemoveAll(name)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err := empty(root, name); err != nil {
		return err
	}
	return root.Remove(name)
}

// empty removes all that a folder holds.
func empty(root *os.Root, name string) error {
	info, err := root.Lstat(name)
	if err != nil || !info.IsDir() {
		return err
	}
	if err := unlock(root, name, info); err != nil {
		return err
	}
	folder, err := root.Open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	entries, err := folder.Readdirnames(0)
	for _, entry := range entries {
		err = errors.Join(err, remove(root, path.Join(name, entry)))
	}
	return err
}

// unlock undoes a chmod that would keep us out of a folder.
func unlock(root *os.Root, name string, info fs.FileInfo) error {
	if info.Mode()&0o700 == 0o700 {
		return nil
	}
	return root.Chmod(name, info.Mode().Perm()|0o700)
}

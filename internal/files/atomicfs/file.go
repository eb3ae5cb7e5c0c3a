// Package atomicfs writes files and folders so that a reader, or a crash, sees
// all of the new one or none of it.
package atomicfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces a file with data, durably.
func WriteFile(name string, data []byte, perm fs.FileMode) error {
	folder := filepath.Dir(name)
	sweep(name)
	temp, err := os.CreateTemp(folder, partialPrefix(name))
	if err != nil {
		return withName(err, name)
	}
	defer temp.Close()
	claim(temp)
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(perm), temp.Sync()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(withName(err, name), os.Remove(temp.Name()))
	}
	return Sync(folder)
}

// Sync flushes a file or folder. A rename is durable only once its folder is synced.
func Sync(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// withName reports an error against the name that the user chose, not our temporary one.
func withName(err error, name string) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}

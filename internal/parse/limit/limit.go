// Package limit bounds what reading a file may cost, and names the two ways
// in which reading can fail.
//
// Error texts end up inside views, so templates/grader words each of them
// the same.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"rea/internal/files/memfs"
)

var (
	// ErrCannotGrade marks a file that may be sound, but is past a limit or
	// uses something that we do not read. A check on it is undecided.
	ErrCannotGrade = errors.New("cannot grade")
	// ErrDamaged marks a file that breaks its own format. A check on it fails.
	ErrDamaged = errors.New("damaged")
)

// CannotGrade returns an error that wraps ErrCannotGrade.
func CannotGrade(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCannotGrade, fmt.Sprintf(format, args...))
}

// Damaged returns an error that wraps ErrDamaged.
func Damaged(what string) error {
	return fmt.Errorf("%w: %s", ErrDamaged, what)
}

// ReadFile reads a regular file that is no larger than the policy allows. The bytes
// of a home in memory are not copied, so the result must not be changed.
func ReadFile(fsys fs.FS, name string, policy Policy) ([]byte, error) {
	most := policy.Filled().FileBytes
	data, err := readUpTo(fsys, name, most)
	if errors.Is(err, errTooLarge) || len(data) > most {
		return nil, CannotGrade("the file is larger than %d bytes", most)
	}
	return data, err
}

var errTooLarge = errors.New("too large to read")

// readUpTo may return more than most bytes, of a file in memory or one that has grown.
func readUpTo(fsys fs.FS, name string, most int) ([]byte, error) {
	missing := &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	if files, inMemory := fsys.(memfs.Files); inMemory {
		if data, exists := files[name]; exists {
			return slices.Clip(data), nil
		}
		return nil, missing
	}
	// Stat comes first because opening a FIFO blocks.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, missing
	}
	if info.Size() > int64(most) {
		return nil, errTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, int64(most)+1))
	return data.Bytes(), err
}

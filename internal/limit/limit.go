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

// ReadFile reads a regular file that is no larger than the policy allows.
func ReadFile(fsys fs.FS, name string, policy Policy) ([]byte, error) {
	most := int64(policy.Filled().FileBytes)
	// Stat comes first because opening a FIFO blocks.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	tooLarge := CannotGrade("the file is larger than %d bytes", most)
	if info.Size() > most {
		return nil, tooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, most+1)); err != nil {
		return nil, err
	}
	if int64(data.Len()) > most {
		return nil, tooLarge
	}
	return data.Bytes(), nil
}

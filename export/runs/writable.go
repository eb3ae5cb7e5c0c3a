package runs

import (
	"errors"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"

	"rea/internal/fault"
)

// Writable refuses a folder that could not take a record, so that no run is made in vain.
func (f Folder) Writable() error {
	folder := f.Path("")
	err := unix.Access(folder, unix.W_OK)
	for errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		err = unix.Access(folder, unix.W_OK)
	}
	if err != nil {
		return fault.Invalid("the run could not be recorded in %s: %w", folder, err).At(f.bundle.Dir).
			WithHint("a run is kept in its bundle, so copy the bundle to a folder that is not read-only")
	}
	return nil
}

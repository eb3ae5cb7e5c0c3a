// Package sqlitefile reads SQLite databases from their bytes.
//
// Merely opening a database may checkpoint it and create or delete the files
// beside it, so SQLite only ever sees a private copy.
package sqlitefile

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // registers the driver

	"rea/internal/parse/limit"
)

// Is reports whether data opens as a database does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("SQLite format 3\x00")) }

// Copy is a private, writable copy of a database.
type Copy struct {
	DB   *sql.DB
	Path string

	folder *os.File
}

// Open copies a database and its write-ahead log, which may be empty.
func Open(database, wal []byte) (*Copy, error) {
	folder, err := lockedFolder()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder.Name(), copyName)
	if err := errors.Join(os.WriteFile(path, database, 0o600), os.WriteFile(path+"-wal", wal, 0o600)); err != nil {
		return nil, errors.Join(err, remove(folder))
	}
	source := url.URL{
		Scheme: "file", OmitHost: true, Path: path,
		RawQuery: "_pragma=trusted_schema(off)&_pragma=cell_size_check(on)&_pragma=synchronous(off)",
	}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, errors.Join(err, remove(folder))
	}
	db.SetMaxOpenConns(1)
	return &Copy{DB: db, Path: path, folder: folder}, nil
}

// Close deletes the copy.
func (c *Copy) Close() error {
	return errors.Join(c.DB.Close(), remove(c.folder))
}

// ReadWAL returns the write-ahead log of the named database, or nil if it has none.
func ReadWAL(fsys fs.FS, name string, policy limit.Policy) ([]byte, error) {
	wal, err := limit.ReadFile(fsys, name+"-wal", policy)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return wal, err
}

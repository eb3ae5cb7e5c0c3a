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
	"slices"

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

// journalMagic starts the rollback journal of a transaction that is not committed.
var journalMagic = []byte("\xd9\xd5\x05\xf9\x20\xa1\x63\xd7")

// Open copies a database and its log, which may be empty. The copy shows what was committed.
func Open(database, log []byte) (*Copy, error) {
	suffix := "-wal"
	if bytes.HasPrefix(log, journalMagic) {
		// A journal may end with the name of another file, which SQLite would open and delete. Padding hides that name.
		suffix, log = "-journal", slices.Concat(log, make([]byte, len(journalMagic)))
	}
	folder, err := lockedFolder()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder.Name(), copyName)
	if err := errors.Join(os.WriteFile(path, database, 0o600), os.WriteFile(path+suffix, log, 0o600)); err != nil {
		return nil, errors.Join(err, remove(folder))
	}
	source := url.URL{
		Scheme: "file", OmitHost: true, Path: path,
		RawQuery: "_pragma=trusted_schema(off)&_pragma=cell_size_check(on)&_pragma=synchronous(off)",
	}
	db, err := sql.Open("sqlite", source.String())
	if err == nil {
		if names := ownCollations(db); names != nil {
			_ = db.Close() // Nothing was written.
			db, err = withCollations(source.String(), names)
		}
	}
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

// ReadWAL returns the log of the named database, or nil if it has none. That is the rollback
// journal of an unfinished transaction if there is one, and else the write-ahead log.
func ReadWAL(fsys fs.FS, name string, policy limit.Policy) ([]byte, error) {
	log, err := limit.ReadFile(fsys, name+"-journal", policy)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !bytes.HasPrefix(log, journalMagic) {
		log, err = limit.ReadFile(fsys, name+"-wal", policy)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return log, err
}

package nested

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/parse/sqlitefile"
)

// ReadFile reads a file of fsys. A database comes with its write-ahead log applied.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	data, err := limit.ReadFile(fsys, name, limit.Policy{})
	if err != nil || !isDatabase(data) {
		return data, err
	}
	log, err := sqlitefile.ReadWAL(fsys, name, limit.Policy{})
	if err != nil || len(log) == 0 {
		return data, err
	}
	private, err := sqlitefile.Open(data, log)
	if err != nil {
		return nil, err
	}
	defer private.Close()
	if _, err := private.DB.Exec("PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		return nil, fmt.Errorf("apply the write-ahead log of %s: %w", name, err)
	}
	return os.ReadFile(private.Path)
}

// Walk visits each regular file of fsys as ReadFile reads it, and so leaves out
// the working files beside a database.
func Walk(fsys fs.FS, visit func(name string, data []byte) error) error {
	databases := map[string]bool{}
	return eachFile(fsys, func(name string) error {
		// A database sorts before its working files.
		for _, suffix := range []string{"-wal", "-shm", "-journal"} {
			if database, ok := strings.CutSuffix(name, suffix); ok && databases[database] {
				return nil
			}
		}
		data, err := ReadFile(fsys, name)
		if err != nil {
			return err
		}
		databases[name] = isDatabase(data)
		return visit(name, data)
	})
}

// WalkRaw visits each regular file of fsys as it is stored.
func WalkRaw(fsys fs.FS, visit func(name string, data []byte) error) error {
	return eachFile(fsys, func(name string) error {
		data, err := limit.ReadFile(fsys, name, limit.Policy{})
		if err != nil {
			return err
		}
		return visit(name, data)
	})
}

func eachFile(fsys fs.FS, visit func(name string) error) error {
	names, err := memfs.List(fsys, ".")
	for i := 0; err == nil && i < len(names); i++ {
		err = visit(names[i])
	}
	return err
}

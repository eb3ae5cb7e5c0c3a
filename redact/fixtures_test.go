package redact

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	"rea/internal/testkit/testenv"
)

// zipped builds an archive from names and contents in turn.
func zipped(entries ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		testenv.Must(io.WriteString(testenv.Must(archive.Create(entries[i])), entries[i+1]))
	}
	testenv.Must(0, archive.Close())
	return out.Bytes()
}

func openZip(data []byte) *zip.Reader {
	return testenv.Must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
}

func unzipped(data []byte, name string) []byte {
	return testenv.Must(io.ReadAll(testenv.Must(openZip(data).Open(name))))
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	testenv.Must(w.Write(data))
	testenv.Must(0, w.Close())
	return out.Bytes()
}

func gunzipped(data []byte) []byte {
	return testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(data)))))
}

// openDatabase opens data as the file dir/db until the test ends.
func openDatabase(t testing.TB, data []byte) (db *sql.DB, dir string) {
	dir = t.TempDir()
	testenv.Must(0, os.WriteFile(filepath.Join(dir, "db"), data, 0o600))
	db = testenv.Must(sql.Open("sqlite", filepath.Join(dir, "db")+"?_pragma=synchronous(0)"))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db, dir
}

func database(t testing.TB, script string, args ...any) []byte {
	db, dir := openDatabase(t, nil)
	testenv.Must(db.Exec(script, args...))
	return testenv.Must(os.ReadFile(filepath.Join(dir, "db")))
}

func queried(t testing.TB, data []byte, query string) (value string) {
	db, _ := openDatabase(t, data)
	testenv.Must(0, db.QueryRow(query).Scan(&value))
	return value
}

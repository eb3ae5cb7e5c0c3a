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
)

// must ends the test where building or reading a fixture fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// zipped builds an archive from names and contents in turn.
func zipped(entries ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		must(io.WriteString(must(archive.Create(entries[i])), entries[i+1]))
	}
	must(0, archive.Close())
	return out.Bytes()
}

func openZip(data []byte) *zip.Reader {
	return must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
}

func unzipped(data []byte, name string) []byte {
	return must(io.ReadAll(must(openZip(data).Open(name))))
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func gunzipped(data []byte) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(data)))))
}

// openDatabase opens data as the file dir/db until the test ends.
func openDatabase(t testing.TB, data []byte) (db *sql.DB, dir string) {
	dir = t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "db"), data, 0o600))
	db = must(sql.Open("sqlite", filepath.Join(dir, "db")+"?_pragma=synchronous(0)"))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db, dir
}

func database(t testing.TB, script string, args ...any) []byte {
	db, dir := openDatabase(t, nil)
	must(db.Exec(script, args...))
	return must(os.ReadFile(filepath.Join(dir, "db")))
}

func queried(t testing.TB, data []byte, query string) (value string) {
	db, _ := openDatabase(t, data)
	must(0, db.QueryRow(query).Scan(&value))
	return value
}

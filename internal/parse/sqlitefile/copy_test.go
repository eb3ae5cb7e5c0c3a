package sqlitefile

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/testkit/testenv"
)

// midTransaction returns a database of 300 rows of "kept", as it is on disk while an update of them is not committed.
func midTransaction(t *testing.T) memfs.Files {
	writer := testenv.Must(Open(nil, nil))
	defer writer.Close()
	testenv.Must(writer.DB.Exec(`CREATE TABLE t(word, pad);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i+1 FROM n WHERE i < 300) INSERT INTO t SELECT 'kept', zeroblob(900) FROM n;
		PRAGMA cache_size=1; BEGIN; UPDATE t SET word = 'undo'`))
	home := memfs.Files{"db": testenv.Must(os.ReadFile(writer.Path)), "db-journal": testenv.Must(os.ReadFile(writer.Path + "-journal"))}
	if !bytes.Contains(home["db"], []byte("undo")) {
		t.Fatal("the transaction has not reached the file")
	}
	return home
}

func keptRows(home memfs.Files) (rows int) {
	private := testenv.Must(Open(home["db"], testenv.Must(ReadWAL(home, "db", limit.Policy{}))))
	defer private.Close()
	testenv.Must(0, private.DB.QueryRow("SELECT count(*) FROM t WHERE word = 'kept'").Scan(&rows))
	return rows
}

func TestUncommittedRowsAreRolledBack(t *testing.T) {
	if rows := keptRows(midTransaction(t)); rows != 300 {
		t.Errorf("%d rows are as they were committed", rows)
	}
}

func TestAFileThatAJournalNamesIsLeftAlone(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other")
	testenv.Must(0, os.WriteFile(other, []byte("x"), 0o600))
	var sum uint32
	for _, b := range []byte(other) {
		sum += uint32(b)
	}
	trailer := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte(other), uint32(len(other))), sum)
	home := midTransaction(t)
	home["db-journal"] = slices.Concat(home["db-journal"], trailer, journalMagic)
	rows := keptRows(home)
	if _, err := os.Stat(other); err != nil || rows != 300 {
		t.Errorf("%d rows, and the other file: %v", rows, err)
	}
}

package view

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/files/memfs"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/testenv"
)

var generators = map[string]func(*rapid.T) []byte{
	"text": anyText, "gzip": anyGzip, "zip": anyZip, "dconf": anyDconf, "sqlite": anyDatabase,
	"xml":  func(t *rapid.T) []byte { return []byte(anyXML(t)) },
	"json": func(t *rapid.T) []byte { return []byte(anyJSON(t, 4)) },
}

func TestGoAndPythonAgreeOnGeneratedFiles(t *testing.T) {
	for kind, generate := range generators {
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			data, name, policy := generate(t), pick(t, "a", "a.json", "a.XML", "a.json.gz"), anyPolicy(t)
			readInBoth(t, memfs.Files{name: data}, name, policy)
			// Each language's own library unpacks, and the two forgive different damage.
			if kind != "zip" && kind != "gzip" {
				readInBoth(t, memfs.Files{name: damaged(t, data)}, name, policy)
			}
		}))
	}
}

func TestGoAndPythonAgreeOnEveryByteOfEachDeclaredEncoding(t *testing.T) {
	for _, encoding := range []string{"latin1", "windows-1250", "windows-1251", "windows-1252", "KOI8-R"} {
		for b := 0x80; b <= 0xff; b++ {
			data := fmt.Appendf(nil, `<?xml version="1.0" encoding="%s"?><a>%s</a>`, encoding, []byte{byte(b)})
			readInBoth(t, memfs.Files{"a": data}, "a", Policy{})
		}
	}
}

func TestGoAndPythonBothLeaveOutUncommittedRows(t *testing.T) {
	writer := testenv.Must(sqlitefile.Open(nil, nil))
	defer writer.Close()
	testenv.Must(writer.DB.Exec(`CREATE TABLE t(word, pad);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i+1 FROM n WHERE i < 100) INSERT INTO t SELECT 'kept', zeroblob(900) FROM n;
		PRAGMA cache_size=1; BEGIN; UPDATE t SET word = 'undo'`))
	home := memfs.Files{"db": testenv.Must(os.ReadFile(writer.Path))}
	alone := string(show(readInBoth(t, home, "db", Policy{})))
	home["db-journal"] = testenv.Must(os.ReadFile(writer.Path + "-journal"))
	if whole := string(show(readInBoth(t, home, "db", Policy{}))); !strings.Contains(alone, "undo") || strings.Contains(whole, "undo") {
		t.Errorf("without its journal: %.200s\nwith it: %.200s", alone, whole)
	}
}

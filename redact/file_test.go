package redact

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"rea/internal/parse/dconf"
	"rea/internal/testkit/testenv"
)

func TestTextKeepsItsEncoding(t *testing.T) {
	r := New(ada, Pair{"Zoë", "Chloé"})
	for name, enc := range map[string]encoding.Encoding{
		"UTF-8 with a BOM": unicode.UTF8BOM,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no BOM": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no BOM": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-32":           utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"Latin-1":          charmap.ISO8859_1,
	} {
		in := testenv.Must(enc.NewEncoder().Bytes([]byte("Zoë\r\nà /home/ada/x")))
		want := testenv.Must(enc.NewEncoder().Bytes([]byte("Chloé\r\nà /home/user/x")))
		if got, report := respell(t, r, in); !bytes.Equal(got, want) || report.Leftovers != nil {
			t.Errorf("%s: got %q, want %q; %s", name, got, want, leftovers(report))
		}
	}
}

func TestAValueThatTheEncodingCannotHoldIsLeft(t *testing.T) {
	in := []byte("caf\xe9 Zo\xeb")
	got, report := respell(t, New(ada, Pair{"Zoë", "山田"}), in)
	if !bytes.Equal(got, in) || !strings.Contains(leftovers(report), "encoding") {
		t.Errorf("got %q; %s", got, leftovers(report))
	}
}

func TestNestedArchives(t *testing.T) {
	cell := database(t, "CREATE TABLE t(b); INSERT INTO t VALUES (?)", gzipped([]byte("/home/ada/x")))
	in := gzipped(zipped("dir/", "", "inner.zip", string(zipped("ada@ubuntu.db", string(cell))), "ada@ubuntu", "same"))
	got, report := respell(t, New(ada), in)
	cell = unzipped(unzipped(gunzipped(got), "inner.zip"), "ada@ubuntu.db")
	if text := gunzipped([]byte(queried(t, cell, "SELECT b FROM t"))); string(text) != "/home/user/x" {
		t.Errorf("the cell holds %q", text)
	}
	if text := unzipped(gunzipped(got), "user@localhost"); string(text) != "same" {
		t.Errorf("the renamed entry holds %q", text)
	}
	if !report.Repacked || report.Respelled[KindHome] != 1 {
		t.Errorf("report %+v", report)
	}
	if again, _ := respell(t, New(ada), in); !bytes.Equal(again, got) {
		t.Error("a second run gave other bytes")
	}
}

func TestODFKeepsItsLayout(t *testing.T) {
	in := testenv.Must(os.ReadFile("../testdata/apps/writer/states/end/Documents/notice.odt"))
	got, report := respell(t, New(Identity{}, Pair{"November", "Brumaire"}), in)
	if !bytes.Contains(unzipped(got, "content.xml"), []byte("Brumaire")) || report.Leftovers != nil {
		t.Fatalf("not respelled: %+v", report)
	}
	if !bytes.HasPrefix(got[30:], []byte("mimetypeapplication/vnd.oasis.opendocument.text")) {
		t.Error("mimetype is not first and stored")
	}
	same := func(a, b *zip.File) bool {
		return a.Name == b.Name && a.Modified.Equal(b.Modified) && (a.CRC32 == b.CRC32 || a.Name == "content.xml" || a.Name == "Thumbnails/thumbnail.png")
	}
	if !slices.EqualFunc(openZip(in).File, openZip(got).File, same) {
		t.Error("other entries changed")
	}
}

func TestCleanFilesKeepTheirBytes(t *testing.T) {
	for name, in := range map[string][]byte{
		"zip":    zipped("a", "/home/adam"),
		"gzip":   gzipped([]byte("ports.ubuntu.com")),
		"sqlite": database(t, "CREATE TABLE t(a); INSERT INTO t VALUES ('/home/adam'), ('gone'); DELETE FROM t WHERE a = 'gone'"),
		"empty":  {},
	} {
		if got, report := respell(t, New(ada), in); !bytes.Equal(got, in) || report.Repacked || report.Leftovers != nil {
			t.Errorf("%s changed: %+v", name, report)
		}
	}
}

func TestLeftovers(t *testing.T) {
	damaged := zipped("a", "text")
	for _, c := range []struct {
		in   []byte
		want string
	}{
		{[]byte("\x00\x01x/home/adax"), "holds the home in binary data"},
		{[]byte("\x89PNG\x00\x00/\x00h\x00o\x00m\x00e\x00/\x00a\x00d\x00a\x01"), "holds the home in binary data"},
		{[]byte("%PDF-1.4\n(/home/ada/x)"), "holds the home in binary data"},
		{zipped("a.bin", "\x00ada@ubuntu\x00"), "a.bin: holds the user@host in binary data"},
		{database(t, "CREATE TABLE t(b); INSERT INTO t VALUES (?)", []byte("\x12\x09/home/ada")), "t.b: holds the home in binary data"},
		{database(t, "CREATE TABLE t(a DEFAULT '/home/ada')"), "holds the home in a schema"},
		{[]byte("/mnt/home/ada/x"), "holds the home inside a longer path"},
		{damaged[:len(damaged)-9], "not read: damaged"},
		{[]byte("SQLite format 3\x00 and then /home/ada/x"), "holds the home in binary data"},
		{[]byte("Rar!\x1a\x07"), "not read: an archive"},
	} {
		got, report := respell(t, New(ada), c.in)
		if !bytes.Equal(got, c.in) || !strings.Contains(leftovers(report), c.want) {
			t.Errorf("%.30q: leftovers %q, want %q and the same bytes", c.in, leftovers(report), c.want)
		}
	}
}

func TestOnlyWhatTellsIsALeftover(t *testing.T) {
	noise := strings.Repeat("\x01", 5000)
	for _, c := range []struct {
		host, in string
		want     bool
	}{
		{"vm", "\x00vm\x00", false},
		{"vm", noise + "\x00ada@vm\x00", true},
		{"desktop", `{"desktop": 1}`, false},
		{"engine", `{"engine": 1}`, true},
		{"engine", noise + "\x00engine\x00", true},
		{"vm", noise + "\x00Bob\x00", false},
		{"vm", noise + "\x00Written by Bob\x00", true},
		{"vm", noise + "\x00Zo\xeb Lindqvist\x00", true},
	} {
		r := New(Identity{User: "ada", Host: c.host}, Pair{"Bob", "Al"}, zoe)
		if _, report := respell(t, r, []byte(c.in)); (report.Leftovers != nil) != c.want {
			t.Errorf("%q: leftovers %q", strings.TrimPrefix(c.in, noise), leftovers(report))
		}
	}
}

func TestDatabase(t *testing.T) {
	in := database(t, `
		PRAGMA user_version = 7;
		CREATE TABLE recent(path TEXT, opened DATETIME);
		CREATE INDEX by_path ON recent(path);
		CREATE TABLE "key ""s"(k TEXT PRIMARY KEY, v) WITHOUT ROWID;
		CREATE TABLE log(n);
		CREATE TRIGGER logged AFTER UPDATE ON recent BEGIN INSERT INTO log VALUES (1); END;
		CREATE VIRTUAL TABLE search USING fts5(body);
		INSERT INTO recent(rowid, path, opened) VALUES (5, '/home/ada/a', '2020-01-02 03:04:05'),
			(9, '/home/ada/' || hex(zeroblob(9000)) || ' /home/ada', NULL);
		INSERT INTO "key ""s" VALUES ('ada@ubuntu', 1.5);
		INSERT INTO search VALUES ('made on ubuntu');
		DELETE FROM recent WHERE rowid = 9`)
	got, report := respell(t, New(ada), in)
	for query, want := range map[string]string{
		"SELECT rowid || path || opened FROM recent":             "5/home/user/a2020-01-02 03:04:05",
		`SELECT k || v FROM "key ""s"`:                           "user@localhost1.5",
		"SELECT count(*) FROM log":                               "0",
		"SELECT name FROM sqlite_schema WHERE type = 'trigger'":  "logged",
		"SELECT body FROM search WHERE search MATCH 'localhost'": "made on localhost",
		"PRAGMA user_version":                                    "7",
		"PRAGMA integrity_check":                                 "ok",
	} {
		if value := queried(t, got, query); value != want {
			t.Errorf("%s: %q, want %q", query, value, want)
		}
	}
	if bytes.Contains(got, []byte("/home/ada")) || bytes.Contains(got, []byte("ubuntu")) || report.Leftovers != nil {
		t.Errorf("old bytes remain; %s", leftovers(report))
	}
}

func TestDeletedRowsAreCleared(t *testing.T) {
	in := database(t, "PRAGMA secure_delete = 0; CREATE TABLE t(a); INSERT INTO t VALUES ('kept'), ('in /home/ada/x'), ('kept'); DELETE FROM t WHERE rowid = 2")
	got, _ := respell(t, New(ada), in)
	if !bytes.Contains(in, []byte("/home/ada")) || bytes.Contains(got, []byte("/home/ada")) {
		t.Error("the deleted row was not there, or still is")
	}
}

func TestTreeFoldsTheLogOfAnOpenDatabase(t *testing.T) {
	db, dir := openDatabase(t, nil)
	testenv.Must(db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES ('/home/ada/new')"))
	log := testenv.Must(os.ReadFile(dir + "/db-wal"))
	files, _, err := New(ada).Tree(os.DirFS(dir))
	if names := slices.Collect(maps.Keys(files)); err != nil || !slices.Equal(names, []string{"db"}) {
		t.Fatalf("files %q, error %v", names, err)
	}
	if got := queried(t, files["db"], "SELECT a FROM t") + queried(t, files["db"], "PRAGMA journal_mode"); got != "/home/user/newwal" {
		t.Errorf("got %q", got)
	}
	if !bytes.Equal(log, testenv.Must(os.ReadFile(dir+"/db-wal"))) {
		t.Error("the user's log was touched")
	}
}

func TestTreeRespellsNames(t *testing.T) {
	r := New(Identity{Host: "engine"}, Pair{"Ada", "Jane"})
	home := fstest.MapFS{"Ada.txt": {Data: []byte("x")}, "clean.txt": {}, "engine/a": {}, "tidal-wal": {}}
	files, reports, err := r.Tree(home)
	if err != nil || string(files["Jane.txt"]) != "x" || len(files) != 4 || len(reports) != 2 || leftovers(reports[1]) != "holds the host in its name" {
		t.Errorf("files %q, reports %+v, error %v", files, reports, err)
	}
	home["Jane.txt"] = &fstest.MapFile{}
	if _, _, err := r.Tree(home); err == nil {
		t.Error("two files were given one name")
	}
}

func TestDconf(t *testing.T) {
	in := testenv.Must(dconf.Write(dconf.Keys{
		"/org/app/recent": `['file:///home/ada/a', "it's\n/home/ada"]`,
		"/org/app/folder": `b'/home/ada/caf\303\251'`,
		"/org/app/owner":  `('Ada', uint32 7)`,
		"/org/app/size":   "12",
	}))
	got, report := respell(t, New(ada, Pair{"Ada", "O'Neil"}, Pair{"12", "x"}), in)
	want := dconf.Keys{
		"/org/app/recent": `['file:///home/user/a', "it's\n/home/user"]`,
		"/org/app/folder": `b'/home/user/caf\303\251'`,
		"/org/app/owner":  `("O'Neil", uint32 7)`,
		"/org/app/size":   "12",
	}
	if keys := testenv.Must(dconf.Read(got)); !maps.Equal(keys, want) {
		t.Errorf("got %q; %s", keys, leftovers(report))
	}
}

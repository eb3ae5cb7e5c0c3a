package view

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

const (
	mib       = 1 << 20
	memoryCap = 256 * mib
)

// zipOfZeros has entries that each unpack to so many MiB, and claim the given size.
func zipOfZeros(entries, mebibytes, claimed int) []byte {
	var block, out bytes.Buffer
	deflate := testenv.Must(flate.NewWriter(&block, flate.BestCompression))
	testenv.Must(deflate.Write(make([]byte, mib)))
	testenv.Must(0, deflate.Flush())
	stream := append(bytes.Repeat(block.Bytes(), mebibytes), 3, 0)
	w := zip.NewWriter(&out)
	for i := range entries {
		testenv.Must(testenv.Must(w.CreateRaw(&zip.FileHeader{
			Name: fmt.Sprint(i), Method: zip.Deflate, CompressedSize64: uint64(len(stream)), UncompressedSize64: uint64(claimed),
		})).Write(stream))
	}
	testenv.Must(0, w.Close())
	return out.Bytes()
}

// overlapping is a zip whose directory lists one entry many times.
func overlapping(times int) []byte {
	one := zipOfZeros(1, 1, mib)
	central, end := bytes.Index(one, []byte("PK\x01\x02")), bytes.Index(one, []byte("PK\x05\x06"))
	binary.LittleEndian.PutUint16(one[end+10:], uint16(times))
	return slices.Concat(one[:central], bytes.Repeat(one[central:end], times), one[end:])
}

// addedColumns is a small database of 20 million cells, nearly all of them defaults.
func addedColumns() []byte {
	private := testenv.Must(sqlitefile.Open(nil, nil))
	defer private.Close()
	testenv.Must(private.DB.Exec(`CREATE TABLE t AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s LIMIT 20000) SELECT i FROM s`))
	columns := []byte("i")
	for i := range 1000 {
		columns = fmt.Appendf(columns, ", c%d DEFAULT 1.5", i)
	}
	testenv.Must(private.DB.Exec(`PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE TABLE t(` + string(columns) + `)'`))
	return testenv.Must(os.ReadFile(private.Path))
}

const readUnderCap = `
import json, resource, sys
from grader.limits import ViewError
from grader.views import read_view
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]),) * 2)
try:
    print(json.dumps(read_view({"a": sys.stdin.buffer.read()}, "a"), default=repr))
except ViewError as error:
    print(error)`

func wantInPython(t *testing.T, data []byte, want string) {
	t.Helper()
	python := gradertest.Python("-c", readUnderCap, fmt.Sprint(memoryCap))
	python.Stdin = bytes.NewReader(data)
	if got, err := python.CombinedOutput(); err != nil || !bytes.Contains(got, []byte(want)) {
		t.Errorf("Python: %v: %.1000s", err, got)
	}
}

func TestBombsAreRefusedUnderACapOnMemory(t *testing.T) {
	const million = 1_000_000
	for about, bomb := range map[string]struct {
		data []byte
		want string
	}{
		"gzip":           {bytes.Repeat(gzipped(make([]byte, 4*mib), gzip.Header{}), 96), "cannot grade: the gzip stream unpacks to more"},
		"zip entry":      {zipOfZeros(1, 8192, 8192*mib), "cannot grade: the entry unpacks to more"},
		"zip by ratio":   {zipOfZeros(1, 400, 400*mib), "cannot grade: the entry unpacks to more"},
		"zip that lies":  {zipOfZeros(1, 8192, 100), "damaged: the entry"},
		"many entries":   {zipOfZeros(200, 15, 15*mib), "cannot grade: the zip unpacks to more"},
		"shared entries": {overlapping(50), "damaged: the zip's directory"},
		"added columns":  {addedColumns(), "cannot grade: the tables hold more"},
		"deep XML":       {[]byte(strings.Repeat("<a>", million) + strings.Repeat("</a>", million)), "cannot grade: the XML nests"},
		"wide XML":       {[]byte("<r>" + strings.Repeat("<a/>", 16*million) + "</r>"), "cannot grade: the XML has more"},
		"deep JSON":      {[]byte(strings.Repeat("[", million) + strings.Repeat("]", million)), "cannot grade: the JSON nests"},
		"wide JSON":      {[]byte("[" + strings.Repeat("0,", 16*million) + "0]"), "cannot grade: the JSON has more"},
		"lines":          {bytes.Repeat([]byte("\n"), 16*million), "cannot grade: the text has"},
		"billion laughs": {[]byte(`<!DOCTYPE a [<!ENTITY b "&a;&a;">]><a>&b;</a>`), `"text"`},
	} {
		t.Run(about, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			inGo := show(testenv.Must(Read(memfs.Files{"a": bomb.data}, "a", Policy{})))
			runtime.ReadMemStats(&after)
			if spent := after.TotalAlloc - before.TotalAlloc; spent > memoryCap || !bytes.Contains(inGo, []byte(bomb.want)) {
				t.Errorf("Go, in %d MiB: %.300s", spent/mib, inGo)
			}
			wantInPython(t, bomb.data, bomb.want)
		})
	}
}

func TestNestingAtTheLimitIsRead(t *testing.T) {
	for _, format := range []struct {
		opener, closer string
		limit          int
	}{{"<a>", "</a>", 256}, {"[", "]", 500}} {
		for _, depth := range []int{format.limit, format.limit + 1} {
			data := strings.Repeat(format.opener, depth) + strings.Repeat(format.closer, depth)
			file := readInBoth(t, memfs.Files{"a": []byte(data)}, "a", Policy{})
			if file.Truncated || CannotGrade(file.Error) != (depth > format.limit) {
				t.Errorf("%s, %d deep: truncated %v, error %q", format.opener, depth, file.Truncated, file.Error)
			}
		}
	}
}

func TestAGzipStreamLongerThanIsKeptOnTrustIsReadWhole(t *testing.T) {
	data := append(bytes.Repeat(gzipped(bytes.Repeat([]byte("x"), mib), gzip.Header{}), 33), gzipped([]byte("\nend"), gzip.Header{})...)
	files := memfs.Files{"a": append(gzipped([]byte("start\n"), gzip.Header{}), data...)}
	file := readInBoth(t, files, "a", Policy{TextLines: 1, ZipRatio: 2000})
	if got := string(show(file.View)); got != `{"line_count":3,"lines":["start"],"truncated":true}` {
		t.Errorf("got %s %s", got, file.Error)
	}
}

// sheet is an ODS file with ten columns of numbers, spelled as LibreOffice does.
func sheet(cells int) memfs.Files {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	content := bytes.NewBufferString(`<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x" xmlns:calcext="c">`)
	for row := range cells / 10 {
		content.WriteString(`<table:table-row table:style-name="ro1">`)
		for column := range 10 {
			fmt.Fprintf(content, `<table:table-cell office:value-type="float" office:value="%d" calcext:value-type="float">`+
				`<text:p>%[1]d</text:p></table:table-cell>`, row*column)
		}
		content.WriteString(`</table:table-row>`)
	}
	content.WriteString(`</office:document-content>`)
	testenv.Must(content.WriteTo(testenv.Must(w.Create("content.xml"))))
	testenv.Must(0, w.Close())
	return memfs.Files{"a.ods": out.Bytes()}
}

func TestALongSheetHasNoCliff(t *testing.T) {
	file := readInBoth(t, sheet(20_000), "a.ods", Policy{})
	content := side{value: file.View}.field("entries").members()[0].field("view")
	if rows := len(content.field("root").field("children").array()); file.Truncated || rows != 2000 {
		t.Errorf("%d rows, truncated %v", rows, file.Truncated)
	}
}

package edit_test

import (
	"archive/zip"
	"bytes"
	"os"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/testenv"
)

const (
	sheet = `<office:document xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body><office:spreadsheet><table:table table:name="S">
<table:table-row table:number-rows-repeated="3">
<table:table-cell table:number-columns-repeated="3" office:value-type="float" office:value="7"/><table:table-cell table:number-columns-repeated="2"/>
<table:table-cell office:value-type="string"><text:p>end</text:p></table:table-cell></table:table-row>
<table:table-row table:number-rows-repeated="40"><table:table-cell/></table:table-row>
</table:table></office:spreadsheet></office:body></office:document>`

	text = `<office:document xmlns:office="o" xmlns:table="t" xmlns:text="x" xmlns:draw="d"><office:body><office:text>
<text:h>Mon<text:span>day 2</text:span><text:span>4<text:s text:c="2"/>Nov</text:span></text:h>
<text:p>Before<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note</text:p></text:note-body></text:note> after<text:tab/>it</text:p>
<text:list><text:list-item><text:p>An item</text:p></text:list-item></text:list>
<table:table><table:table-row><table:table-cell><text:p>One</text:p> <text:p>Two</text:p></table:table-cell>
<table:table-cell><text:p>Three</text:p></table:table-cell></table:table-row></table:table>
</office:text></office:body></office:document>`

	wordText = `<w:document xmlns:w="w"><w:body>
<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Deliv</w:t></w:r><w:r><w:t xml:space="preserve">ery </w:t><w:tab/><w:t>notice</w:t></w:r></w:p>
<w:p><w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:t>Dear neighbours,</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Friday</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>Morning</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
<w:sectPr/></w:body></w:document>`

	tasks = `CREATE TABLE task (id INTEGER PRIMARY KEY, title TEXT, due DATE);
CREATE TABLE tag (label TEXT, colour TEXT, id INT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO task VALUES (4, 'Water plants', '2026-01-02'), (9, 'Send invoice', NULL);
INSERT INTO tag VALUES ('work', 'red', 2), ('home', 'blue', 1);
CREATE TRIGGER tidy AFTER DELETE ON task BEGIN DELETE FROM tag; END;`
)

// samples gives a home for a file of each format, by the file's name. Those under Documents were saved by real applications.
func samples(t *testing.T) map[string]memfs.Files {
	all := map[string]memfs.Files{}
	for name, data := range map[string][]byte{
		"sheet.fods": []byte(sheet),
		"text.fodt":  []byte(text),
		"word.docx":  zipped("word/document.xml", wordText),
		"other.zip":  zipped("a.xml", `<a b="c"><d>e</d><d>f</d></a>`, "b.json", `{"g": ["h", "i"], "j": 1}`, "c.txt", "one\ntwo\n", "d.csv", "k,l\nm,n\n"),
		"latin.xml":  []byte("<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE a>\n<a><!-- c --><b t='>'>caf\xe9</b><b><![CDATA[<x>]]></b><c d='e'/></a>"),
		"wide.txt":   []byte("\xff\xfea\x00\r\x00\n\x00b\x00"),
		"rows.csv":   []byte("name;note\n\n\"Ruiz; Ana\";\"two\nlines\"\nBo;7\n"),
		"data.json":  []byte(`{"items": [{"title": "Milk", "count": 2, "done": false}, {"title": "Tea", "count": 1}], "tags": ["a", "b", "c"]}`),
		"app.conf":   []byte("top=1\n[View]\n# a comment\nwrap = true\nfont=Mono 10\n[Edit]\nwrap=no\ntabs=4\n"),
		"days.ics": []byte("BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:Choir\\, then\r\n  supper\r\nNOTE:\r\nLOCATION:Hall\r\nEND:VEVENT\r\n" +
			"BEGIN:VEVENT\r\nSUMMARY:Dentist\r\nSTATUS:CONFIRMED\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"),
		"dconf":    testenv.Must(dconf.Write(dconf.Keys{"/org/pad/wrap": "true", "/org/pad/font": "'Mono'"})),
		"tasks.db": database(t, tasks),
	} {
		all[name] = memfs.Files{name: data}
	}
	for name, app := range map[string]testenv.App{
		"Documents/notice.odt":              testenv.LoadApp("apps", "writer"),
		"Documents/order-flow.dia":          testenv.LoadApp("apps", "dia"),
		"Documents/book-sale-memo.abw":      testenv.LoadApp("apps", "abiword"),
		"Documents/choir-dues.xlsx":         testenv.LoadApp("field", "calc"),
		"Documents/volunteer-briefing.pptx": testenv.LoadApp("field", "impress"),
	} {
		all[name] = app.Files("states/end")
	}
	return all
}

// zipped takes names and texts in turn.
func zipped(entries ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		testenv.Must(testenv.Must(w.Create(entries[i])).Write([]byte(entries[i+1])))
	}
	testenv.Must(0, w.Close())
	return out.Bytes()
}

func database(t *testing.T, script string) []byte {
	opened := testenv.Must(sqlitefile.Open(nil, nil))
	defer opened.Close()
	if _, err := opened.DB.Exec(script); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(os.ReadFile(opened.Path))
}

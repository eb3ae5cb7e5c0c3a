package format

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"rea/internal/content"
	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/testkit/testenv"
)

func TestTrees(t *testing.T) {
	title := func(text string) string {
		return `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><r><t>` + text + `</t></r></p></txBody></sp>`
	}
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{"runs.odt", contenttest.ODF("text", `<text:p>Mon<text:span>day 2</text:span><text:span>4<text:s text:c="2"/>Nov</text:span></text:p>`, ""),
			`paragraph "Monday 24  Nov"`},
		{"runs.docx", contenttest.DOCX(`<w:p><w:r><w:t>Mon</w:t></w:r><w:del><w:r><w:t>x</w:t></w:r></w:del><w:r><w:t>day 2</w:t></w:r><w:r><w:t>4  Nov</w:t></w:r></w:p>`),
			`paragraph "Monday 24  Nov"`},
		{"stored-1-3-2.pptx", contenttest.PPTX([]int{1, 3, 2}, title("one"), title("three"), title("two")),
			`slide title "one" slide title "two" slide title "three"`},
		{"one-part-twice.pptx", contenttest.PPTX([]int{1, 1}, title("one")), `slide title "one" slide`},
		{"repeats.ods", contenttest.ODS(`<table:table-row><table:table-cell office:value-type="float" office:value="7" table:number-columns-repeated="3"/>` +
			`<table:table-cell office:value-type="float" office:value="9.0"/><table:table-cell table:number-columns-repeated="16380"/></table:table-row>` +
			`<table:table-row table:number-rows-repeated="1048575"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>`),
			`sheet[S] name "S" A1 "7" B1 "7" C1 "7" D1 "9"`},
		{"shared.xlsx", contenttest.XLSX(`<row><c><f t="shared" si="0">B1+$C$1</f><v>1</v></c></row><row><c><f t="shared" si="0"/><v>2</v></c></row>`, "", ""),
			`sheet[S] name "S" A1 "1" formula "=B1+$C$1" A2 "2" formula "=B2+$C$1"`},
		{"ids.xml", []byte(`<d><box id="O7">Pump</box><line to="#O7" style="b:2;a:1"/><true/></d>`),
			`box "Pump" @id "O7" line @to "→ Pump" @style a "1" b "2" true "true"`},
		{"a.csv", []byte("a;\"b;\"\"c\"\r\n\r\n;d"), `row A "a" B "b;\"c" row B "d"`},
		{"a.json", []byte(`{"b": [1.0, null], "a": true}`), `a "true" b item "1" item`},
		{"titled.csv", []byte("Costs, in euros\nitem;price\ntea;1,5\n"), `row A "Costs, in euros" row A "item" B "price" row A "tea" B "1,5"`},
		{"settings.json", []byte("// mine\n{\"b\": 1, /* x */ \"a\": [2,],} // end"), `a item "2" b "1"`},
		{"a.ini", []byte("[ui]\nzoom = 2\nfont=\n"), `ui zoom "2"`},
		{"rc", []byte("set tabs 4\n\nx\n\n"), `line[tabs] "set tabs 4" line line "x"`},
		{"a.vcf", []byte("BEGIN:VCARD\r\nFN:Ruiz\\, A\r\n na\r\nTEL;TYPE=home:555\r\nEND:VCARD\r\n"),
			`VCARD FN "Ruiz, Ana" TEL[TYPE=home] "555" @parameters "TYPE=home"`},
	} {
		file := testenv.Must(Read(memfs.Files{c.name: c.data}, c.name, content.Options{}))
		lines := strings.Split(strings.TrimSpace(outline(file.Root)), "\n")
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		if got := strings.Join(lines, " "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// Each file in testdata with a short extension is what `soffice --convert-to` made of the flat one.
func TestLibreOfficeSavesTheSameContentInEachFormat(t *testing.T) {
	home := testenv.Must(memfs.Load(os.DirFS("testdata")))
	for _, c := range []struct {
		files            []string
		want, boldAt, is string
	}{
		{[]string{"memo.fodt", "memo.odt", "memo.docx"}, "memo.txt", "paragraph/format/bold", "yes: day 24 Nov"},
		{[]string{"budget.ods", "budget.xlsx"}, "budget.txt", "sheet/A1/format/bold", "yes"},
		{[]string{"talk.fodp", "talk.odp", "talk.pptx"}, "talk.txt", "slide/box/format/bold", "yes: two"},
	} {
		for _, name := range c.files {
			root := testenv.Must(Read(home, name, content.Options{})).Root
			root.Walk(func(node *content.Node) bool {
				slices.SortStableFunc(node.Children, func(a, b *content.Node) int { return strings.Compare(unorderedName(a), unorderedName(b)) })
				node.Children = slices.DeleteFunc(node.Children, func(n *content.Node) bool { return n.Is(content.Formatting) })
				return true
			})
			if got := outline(root); got != string(home[c.want]) {
				t.Errorf("%s is not as in %s:\n%s", name, c.want, got)
			}
			bold := new(content.Finder).At(testenv.Must(Read(home, name, content.Options{Facets: content.Basic})).Root, c.boldAt)
			if !slices.ContainsFunc(bold, func(n *content.Node) bool { return n.Text == c.is }) {
				t.Errorf("%s has no %s %q", name, c.boldAt, c.is)
			}
		}
	}
}

func unorderedName(node *content.Node) string {
	if node.Is(content.Ordered) {
		return ""
	}
	return node.Name
}

func TestASmallFileCannotStandForAHugeOne(t *testing.T) {
	long := strings.Repeat("é", 1<<18)
	for name, data := range map[string][]byte{
		"cells": contenttest.ODS(`<table:table-row table:number-rows-repeated="999999999">` +
			`<table:table-cell table:number-columns-repeated="999999999"><text:p>x</text:p></table:table-cell></table:table-row>`),
		"long cells": contenttest.ODS(`<table:table-row table:number-rows-repeated="600"><table:table-cell><text:p>` + long + `</text:p></table:table-cell></table:table-row>`),
		"spaces":     contenttest.ODF("text", `<text:p><text:s text:c="999999999"/>x</text:p>`, ""),
		"strings":    contenttest.XLSX(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 600), "<si><t>"+long+"</t></si>", ""),
		"elements":   []byte(strings.Repeat("<a>", 300) + strings.Repeat("</a>", 300)),
		"records":    []byte(strings.Repeat("BEGIN:VCARD\n", 300)),
	} {
		if _, err := Read(memfs.Files{name: data}, name, content.Options{Facets: content.Basic}); !errors.Is(err, limit.ErrCannotGrade) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

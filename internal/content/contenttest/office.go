// Package contenttest makes files in each format that package content reads, for tests and benchmarks.
package contenttest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"rea/internal/testkit/testenv"
)

// Zip packs entries, given as a name and then a text each.
func Zip(entries ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		testenv.Must(testenv.Must(w.Create(entries[i])).Write([]byte(entries[i+1])))
	}
	return testenv.Must(&out, w.Close()).Bytes()
}

// Root wraps XML in an element that declares every prefix in use here.
func Root(name, inner string) string {
	var declared strings.Builder
	for prefix := range strings.FieldsSeq("office text table draw style number presentation fo xlink w r") {
		fmt.Fprintf(&declared, ` xmlns:%s="urn:%[1]s"`, prefix)
	}
	return "<" + name + declared.String() + ">" + inner + "</" + name + ">"
}

// ODF makes a file whose body is of a kind such as "text". Styles are the inside of styles.xml.
func ODF(kind, body, styles string) []byte {
	body = fmt.Sprintf("<office:body><office:%s>%s</office:%[1]s></office:body>", kind, body)
	return Zip("mimetype", kind, "content.xml", Root("office:document-content", body), "styles.xml", Root("office:document-styles", styles))
}

// ODS makes a file with one sheet, S.
func ODS(rows string) []byte {
	return ODF("spreadsheet", `<table:table table:name="S">`+rows+`</table:table>`, "")
}

// Relations spells a part's links, given as a kind and then a target each. A link's id is its target.
func Relations(links ...string) string {
	var out strings.Builder
	for i := 0; i < len(links); i += 2 {
		fmt.Fprintf(&out, `<Relationship Type="urn:x/%s" Id="%s" Target="%[2]s"/>`, links[i], links[i+1])
	}
	return Root("Relationships", out.String())
}

// DOCX makes a document, with further entries as for [Zip].
func DOCX(body string, entries ...string) []byte {
	return Zip(append(entries, "word/document.xml", Root("w:document", "<w:body>"+body+"</w:body>"))...)
}

// XLSX makes a workbook with one sheet, S.
func XLSX(rows, sharedStrings, styles string) []byte {
	return Zip(
		"xl/workbook.xml", Root("workbook", `<sheets><sheet name="S" r:id="s.xml"/></sheets>`),
		"xl/_rels/workbook.xml.rels", Relations("worksheet", "s.xml", "sharedStrings", "t.xml", "styles", "../u.xml"),
		"xl/s.xml", Root("worksheet", "<sheetData>"+rows+"</sheetData>"),
		"xl/t.xml", Root("sst", sharedStrings),
		"u.xml", Root("styleSheet", styles),
	)
}

// PPTX stores each slide's shapes in a part of its own, and shows them in an order that counts from 1.
func PPTX(order []int, shapes ...string) []byte {
	var list strings.Builder
	for _, n := range order {
		fmt.Fprintf(&list, `<sldId id="%d" r:id="slide%d.xml"/>`, 256+n, n)
	}
	var entries, links []string
	for i, each := range shapes {
		name := fmt.Sprintf("slide%d.xml", i+1)
		entries, links = append(entries, "ppt/"+name, Root("sld", "<cSld><spTree>"+each+"</spTree></cSld>")), append(links, "slide", name)
	}
	return Zip(append(entries,
		"ppt/presentation.xml", Root("presentation", "<sldIdLst>"+list.String()+"</sldIdLst>"),
		"ppt/_rels/presentation.xml.rels", Relations(links...))...)
}

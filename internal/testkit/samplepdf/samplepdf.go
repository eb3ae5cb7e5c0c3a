// Package samplepdf writes small PDF files for tests.
package samplepdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
)

// A Page is one page of US Letter size.
type Page struct {
	// Content holds its drawing instructions, which may use the font /F and the picture /P.
	Content string
	// Entries are added to its dictionary, as in "/Rotate 90".
	Entries string
	// Grey has the four pixels of the picture /P.
	Grey [4]byte
}

// Text is a page with some lines of text.
func Text(lines ...string) Page {
	return Page{Content: "BT /F 12 Tf 14 TL 72 720 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET"}
}

// Scan is a page that is only a picture.
func Scan(grey [4]byte) Page { return Page{Content: "612 0 0 792 0 0 cm /P Do", Grey: grey} }

// Build writes a PDF. info holds the entries of its metadata, as in "/Author (Ada)".
func Build(info string, pages ...Page) []byte {
	objects := []string{"<</Type /Catalog /Pages 2 0 R>>", "", "<<" + info + ">>", "<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>"}
	var kids []byte
	for _, page := range pages {
		n := len(objects) + 1
		kids = fmt.Appendf(kids, "%d 0 R ", n)
		objects = append(objects,
			fmt.Sprintf("<</Type /Page /Parent 2 0 R /Contents %d 0 R /Resources <</Font <</F 4 0 R>> /XObject <</P %d 0 R>>>> %s>>", n+1, n+2, page.Entries),
			stream("", []byte(page.Content)),
			stream("/Subtype /Image /Width 2 /Height 2 /BitsPerComponent 8 /ColorSpace /DeviceGray", page.Grey[:]))
	}
	objects[1] = fmt.Sprintf("<</Type /Pages /MediaBox [0 0 612 792] /Count %d /Kids [%s]>>", len(pages), kids)
	out, offsets := []byte("%PDF-1.4\n"), ""
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "xref\n0 %[1]d\n0000000000 65535 f \n%[2]strailer\n<</Size %[1]d /Root 1 0 R /Info 3 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n",
		len(objects)+1, offsets, len(out))
}

func stream(entries string, data []byte) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // A buffer takes every write.
	_ = w.Close()
	return fmt.Sprintf("<<%s /Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), &packed)
}

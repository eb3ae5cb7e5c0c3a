package redact

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

// sheet is an ODS of 100,000 cells, whose text is full of the rules' keywords.
func sheet() []byte {
	var cells strings.Builder
	for row := range 20_000 {
		cells.WriteString(`<table:table-row table:style-name="ro1">`)
		for _, text := range []string{"Task %d", "Turkey order, key account %d", "p%d@example.com", "%d.50", "Asked for access on 2024-03-01T%d"} {
			fmt.Fprintf(&cells, `<table:table-cell office:value-type="string" calcext:value-type="string"><text:p>`+text+`</text:p></table:table-cell>`, row)
		}
		cells.WriteString("</table:table-row>")
	}
	return zipped("content.xml", "<table:table>"+cells.String()+"</table:table>")
}

func BenchmarkScanSheet(b *testing.B) {
	data, s := sheet(), NewScanner(ada)
	for b.Loop() {
		scan(s, data)
	}
}

func BenchmarkRespellSheet(b *testing.B) {
	data, r := sheet(), New(ada)
	for b.Loop() {
		respell(b, r, data)
	}
}

func BenchmarkScanDatabase(b *testing.B) {
	data, s := database(b, `CREATE TABLE t(a, b); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
		INSERT INTO t SELECT 'Ask for the key to room ' || i, 'https://example.com/page/' || i FROM n`), NewScanner(ada)
	for b.Loop() {
		scan(s, data)
	}
}

func BenchmarkScanBinary(b *testing.B) {
	data, s := make([]byte, 16<<20), NewScanner(ada)
	testenv.Must(rand.NewChaCha8([32]byte{}).Read(data))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if found := scan(s, data); found != nil {
			b.Fatal(found)
		}
	}
}

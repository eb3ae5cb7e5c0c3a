package check

import (
	"fmt"
	"strings"
	"testing"

	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

// largeFile has about 300 pages or 100,000 cells. The edit is near its start and its end, which leaves most to compare.
func largeFile(format, edit string) memfs.Files {
	var body strings.Builder
	rows := map[string]int{"odt": 4000, "ods": 10_000, "xlsx": 10_000}[format]
	for row := 1; row <= rows; row++ {
		value := fmt.Sprint(row)
		if row == 2 || row == rows-1 {
			value += edit
		}
		switch format {
		case "odt":
			fmt.Fprintf(&body, `<text:p text:style-name="P1">%s <text:span text:style-name="T1">Note</text:span>%s</text:p>`, value, strings.Repeat(" word", 45))
		case "ods":
			cell := `<table:table-cell office:value-type="float" office:value="` + value + `"><text:p>` + value + `</text:p></table:table-cell>`
			body.WriteString("<table:table-row>" + strings.Repeat(cell, 10) + "</table:table-row>")
		default:
			body.WriteString("<row>")
			for _, column := range "ABCDEFGHIJ" {
				fmt.Fprintf(&body, `<c r="%c%d" s="0" t="n"><v>%s</v></c>`, column, row, value)
			}
			body.WriteString("</row>")
		}
	}
	switch format {
	case "odt":
		return memfs.Files{"f": contenttest.ODF("text", body.String(), "")}
	case "ods":
		return memfs.Files{"f": contenttest.ODS(body.String())}
	}
	return memfs.Files{"f": contenttest.XLSX(body.String(), "", "")}
}

// BenchmarkUnchanged reads one state of a large file and compares it with the seed.
func BenchmarkUnchanged(b *testing.B) {
	for _, format := range []string{"odt", "ods", "xlsx"} {
		grader := testenv.Must(NewGrader(b.Context(), taskOf(b, `{"kind": "unchanged", "file": "f"}`), largeFile(format, ""), Options{}))
		baseline, state := testenv.Must(grader.Baseline(b.Context())), largeFile(format, "00001")
		b.Run(format+"/go", func(b *testing.B) {
			for b.Loop() {
				testenv.Must(grader.Grade(b.Context(), state))
			}
		})
		b.Run(format+"/python", func(b *testing.B) {
			for b.Loop() {
				gradertest.Call(b, "check_grade.grade", new([]Result), grader.task.Checks, state, baseline.JSON, nil, computerOf(baseline))
			}
		})
	}
}

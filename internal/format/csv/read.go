// Package csv reads a table in text as row/A.
package csv

import (
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/sniff"
)

// Format is CSV or TSV, which only its name tells from other text.
var Format = reading.Format{
	Name:   content.CSV,
	Nature: content.Written,
	Detect: func(s *reading.Source) bool { return s.Sniffed.Format == sniff.Text && s.HasExtension(".csv", ".tsv") },
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readCSV(root, string(s.Sniffed.Text))) },
	Editor: content.Editor{
		Apply:   reading.EditText(applyCSV),
		Respell: reading.RespellText(func(text []byte) (string, error) { return joinCSV(SplitCSV(string(text)), text, true), nil }),
	},
}

func readCSV(root *content.Node, text string) error {
	if strings.Count(text, ",")+strings.Count(text, ";")+strings.Count(text, "\t") > limit.Parts {
		return limit.CannotGrade("the table has more than %d cells", limit.Parts)
	}
	for _, cells := range SplitCSV(text) {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record}
		for column, cell := range cells {
			row.AddText(content.ColumnName(column), cell)
		}
		if !row.Empty() {
			root.Add(row)
		}
	}
	return nil
}

// Delimiter returns whichever of comma, semicolon and tab the first line has most of.
func Delimiter(text string) byte {
	first, _, _ := strings.Cut(text, "\n")
	best := ","
	for _, other := range []string{";", "\t"} {
		if strings.Count(first, other) > strings.Count(first, best) {
			best = other
		}
	}
	return best[0]
}

// SplitCSV cuts text into rows of cells. It accepts any text, which Go's and
// Python's own readers do in different ways.
func SplitCSV(text string) [][]string {
	var rows [][]string
	var row []string
	ends := string(Delimiter(text)) + "\n"
	for text = strings.ReplaceAll(text, "\r\n", "\n"); text != ""; {
		quoted, rest := cutQuoted(text)
		end := strings.IndexAny(rest, ends)
		if end < 0 {
			return append(rows, append(row, quoted+rest))
		}
		row, text = append(row, quoted+rest[:end]), rest[end+1:]
		if rest[end] == '\n' || text == "" {
			rows, row = append(rows, row), nil
		}
	}
	return rows
}

// cutQuoted takes a leading "…" off text, in which "" stands for one quote.
func cutQuoted(text string) (quoted, rest string) {
	var pieces []string
	for rest = text; strings.HasPrefix(rest, `"`); {
		var piece string
		piece, rest, _ = strings.Cut(rest[1:], `"`)
		pieces = append(pieces, piece)
	}
	return strings.Join(pieces, `"`), rest
}

// Package csv reads a table in text as row/A.
package csv

import (
	"bytes"
	"encoding/csv"
	"slices"
	"sort"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// Format is CSV or TSV, which only its name tells from other text.
var Format = reading.Format{
	Name:   "csv",
	Nature: content.Written,
	Detect: func(s *reading.Source) bool { return s.IsText() && s.HasExtension(".csv", ".tsv") },
	Read:   read,
	Editor: content.Editor{Apply: apply, Respell: reading.RespellText(quoteAll)},
}

// A table is a file's text, and where each of its rows ends. Content has no blank rows, so those belong to the row after them.
type table struct {
	text      []byte
	delimiter rune
	rows      []*content.Node
	ends      []int
}

func read(s *reading.Source, root *content.Node) {
	t := &table{text: s.Sniffed.Text, delimiter: delimiter(s.Sniffed.Text)}
	lines := bytes.Count(t.text, []byte("\n")) + 1
	if bytes.Count(t.text, []byte{byte(t.delimiter)})+2*lines > limit.Cells {
		s.Fail(limit.CannotGrade("the table has more than %d cells and rows", limit.Cells))
		return
	}
	t.rows, t.ends = make([]*content.Node, 0, lines), make([]int, 0, lines)
	like, ok := s.Like.Kept.(*table)
	if !ok || like.delimiter != t.delimiter {
		like = &table{}
	}
	t.readLike(like)
	root.Children, s.File.Kept = t.rows, t
}

// readLike shares with another version of the table each run of rows that is spelled the same there.
func (t *table) readLike(like *table) {
	var nodes reading.Slab
	var rows *csv.Reader
	// unshared counts the rows since the last run, which were either changed or added.
	at, start, next, unshared := 0, 0, 0, 0
	for at < len(t.text) {
		from, to := like.runAt(t.text[at:], next)
		if to == from {
			from, to = like.runAt(t.text[at:], next+unshared)
		}
		if to > from {
			unshared = 0
			shift := at - like.start(from)
			for _, end := range like.ends[from:to] {
				t.ends = append(t.ends, end+shift)
			}
			t.rows, at, next, rows = append(t.rows, like.rows[from:to]...), like.ends[to-1]+shift, to, nil
			continue
		}
		if rows == nil {
			rows, start = newReader(t.text[at:], t.delimiter), at
		}
		cells, err := rows.Read()
		if err != nil {
			return // With lazy quotes and any number of fields, the only error is the end.
		}
		at = start + int(rows.InputOffset())
		if row := rowOf(&nodes, cells); !row.Empty() && !isFiller(cells) {
			t.rows, t.ends, unshared = append(t.rows, row), append(t.ends, at), unshared+1
		}
	}
}

// lookahead is how many deleted or changed rows it takes to lose our place in the other version, which only costs time.
const lookahead = 8

// runAt returns the rows, from next or soon after it, with which a text starts. The last row is never one, since it may be unfinished.
func (t *table) runAt(text []byte, next int) (from, to int) {
	last := len(t.ends) - 1
	for from = next; from < min(last, next+lookahead); from++ {
		if start := t.start(from); bytes.HasPrefix(text, t.text[start:t.ends[from]]) {
			return from, min(last, sort.SearchInts(t.ends, start+reading.CommonStart(text, t.text[start:])+1))
		}
	}
	return 0, 0
}

func (t *table) start(row int) int {
	if row == 0 {
		return 0
	}
	return t.ends[row-1]
}

// isFiller reports whether a line is no row: one of white space, or the "sep=;" with which a file names its separator.
func isFiller(cells []string) bool {
	return len(cells) == 1 && strings.TrimSpace(cells[0]) == "" || len(cells) == 2 && cells[0] == "sep=" && cells[1] == ""
}

func rowOf(nodes *reading.Slab, cells []string) *content.Node {
	row := nodes.New(content.Node{Name: "row", Traits: content.Ordered | content.Record})
	row.Children = nodes.Children(len(cells))
	for column, cell := range cells {
		if cell != "" {
			row.Add(nodes.New(content.Node{Name: content.ColumnName(column), Text: cell}))
		}
	}
	return row
}

func newReader(text []byte, delimiter rune) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.LazyQuotes, rows.FieldsPerRecord, rows.ReuseRecord = delimiter, true, -1, true
	return rows
}

// delimiter returns whichever of comma, semicolon and tab cuts the longest run of the first rows into as many cells
// each, and then into the most cells. So neither a title above the table nor a decimal comma misleads it.
func delimiter(text []byte) rune {
	const sample = 64 << 10
	best, bestScore := ',', []int{0, 0}
	for _, candidate := range ",;\t" {
		rows, run, width := newReader(text[:min(len(text), sample)], candidate), 0, 0
		for cells, err := rows.Read(); err == nil; cells, err = rows.Read() {
			if run++; len(cells) != width {
				run, width = 1, len(cells)
			}
			if score := []int{run, width}; width > 1 && slices.Compare(score, bestScore) > 0 {
				best, bestScore = candidate, score
			}
		}
	}
	return best
}

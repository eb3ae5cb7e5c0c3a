package csv

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
)

// apply writes anew only the rows that change.
func apply(f *content.File, ops []content.Op) ([]byte, error) {
	t := f.Kept.(*table)
	edited, err := t.edit(ops)
	if err != nil {
		return nil, err
	}
	return reading.RespellText(func([]byte) (string, error) {
		var out strings.Builder
		out.Grow(len(t.text) + 1024)
		rows := csv.NewWriter(&out)
		rows.Comma, rows.UseCRLF = t.delimiter, bytes.Contains(t.text[:t.start(min(1, len(t.ends)))], []byte("\r\n"))
		err := rows.WriteAll(edited[nil])
		for i, row := range t.rows {
			if cells, changed := edited[row]; !changed {
				out.Write(t.text[t.start(i):t.ends[i]])
			} else if err == nil {
				err = rows.WriteAll(cells)
			}
		}
		return out.String(), err
	})(f)
}

// edit returns the rows that are to stand in the place of each that changes, and under nil those that go first.
func (t *table) edit(ops []content.Op) (map[*content.Node][][]string, error) {
	edited := map[*content.Node][][]string{}
	at := func(row *content.Node) [][]string {
		if rows, ok := edited[row]; ok || row == nil {
			return rows
		}
		return [][]string{cellsOf(row)}
	}
	for _, op := range ops {
		switch op = op.AsSet(3); {
		case len(op.At) == 3 && op.Verb == content.Set && len(at(op.At[1])) > 0:
			rows := at(op.At[1])
			rows[0] = withCell(rows[0], op.At[2].Name, op.Text)
			edited[op.At[1]] = rows
		case op.Verb == content.Restore && len(op.Other) == 2:
			var after *content.Node
			if i := reading.Neighbour(op.Other, t.rows); i >= 0 {
				after = t.rows[i]
			}
			edited[after] = append(at(after), cellsOf(op.Other[1]))
		case len(op.At) != 2:
			return nil, content.ErrUnsupported
		case op.Verb == content.Remove && len(at(op.At[1])) > 0:
			edited[op.At[1]] = at(op.At[1])[1:]
		case op.Verb == content.Duplicate:
			edited[op.At[1]] = slices.Repeat(at(op.At[1]), 2)
		case op.Verb == content.Swap:
			edited[op.At[1]], edited[op.Other[1]] = at(op.Other[1]), at(op.At[1])
		default:
			return nil, content.ErrUnsupported
		}
	}
	return edited, nil
}

func cellsOf(row *content.Node) (cells []string) {
	for _, c := range row.Children {
		cells = withCell(cells, c.Name, c.Text)
	}
	return cells
}

func withCell(row []string, letters, text string) []string {
	column, _, _ := content.Address(letters + "1")
	row = append(slices.Clone(row), make([]string, max(0, column+1-len(row)))...)
	row[column] = text
	return row
}

// quoteAll writes every cell of the first rows in quotes. More would prove no more.
func quoteAll(text []byte) (string, error) {
	var out strings.Builder
	rows := newReader(text, delimiter(text))
	for range 1000 {
		cells, _ := rows.Read() // The only error is the end.
		if cells == nil {
			break
		}
		for i, cell := range cells {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		out.WriteString(strings.Join(cells, string(rows.Comma)) + "\n")
	}
	out.Write(text[rows.InputOffset():])
	return out.String(), nil
}

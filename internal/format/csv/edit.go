package csv

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
)

func applyCSV(text []byte, ops []content.Op) (string, error) {
	// Content has no blank rows, so they are not counted, nor kept.
	rows := reading.NewList(slices.DeleteFunc(SplitCSV(string(text)), func(row []string) bool { return strings.Join(row, "") == "" }))
	build := func(node *content.Node) (row []string) {
		for _, c := range node.Children {
			row = withCell(row, c.Name, c.Text)
		}
		return row
	}
	for _, op := range ops {
		if op = op.AsSet(3); len(op.At) < 3 {
			if err := rows.Rearrange(op, build); err != nil {
				return "", err
			}
			continue
		}
		row := rows.Item(op.At.Parent().Index())
		if row == nil || op.Verb != content.Set {
			return "", content.ErrUnsupported
		}
		*row = withCell(*row, op.At.Last().Name, op.Text)
	}
	return joinCSV(slices.Concat(rows...), text, false), nil
}

func withCell(row []string, letters, text string) []string {
	column, _, _ := content.Address(letters + "1")
	row = append(slices.Clone(row), make([]string, max(0, column+1-len(row)))...)
	row[column] = text
	return row
}

func joinCSV(rows [][]string, old []byte, quoteAll bool) string {
	delimiter := string(Delimiter(string(old)))
	var lines []string
	for _, row := range rows {
		cells := slices.Clone(row)
		for i, cell := range cells {
			if quoteAll || strings.ContainsAny(cell, delimiter+"\"\r\n") {
				cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		lines = append(lines, strings.Join(cells, delimiter))
	}
	return reading.JoinLines(lines, old)
}

package content

import (
	"strconv"
	"strings"
)

// ColumnName spells a column, counted from 0, as A, B, … AA.
func ColumnName(column int) string {
	letter := "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[column%26:][:1]
	if column < 26 {
		return letter
	}
	return ColumnName(column/26-1) + letter
}

// CellName spells a cell's address; both count from 0.
func CellName(column, row int) string {
	var buffer [16]byte
	return string(strconv.AppendInt(append(buffer[:0], ColumnName(column)...), int64(row+1), 10))
}

// Address splits a cell's name into column and row, both counted from 0.
func Address(name string) (column, row int, ok bool) {
	digits := strings.TrimLeftFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	letters := name[:len(name)-len(digits)]
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	row = Count(digits, 0)
	return column - 1, row - 1, letters != "" && len(letters) <= 3 && row > 0
}

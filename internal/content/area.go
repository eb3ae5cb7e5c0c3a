package content

import "strings"

// An Area is a block of cells. All count from 0, and the last column and row are in it.
type Area struct{ Column, Row, LastColumn, LastRow int }

// ParseArea reads A1:C3, or A1.
func ParseArea(text string) (a Area, ok bool) {
	first, last, ranged := strings.Cut(strings.ReplaceAll(text, "$", ""), ":")
	if !ranged {
		last = first
	}
	var lastOK bool
	a.Column, a.Row, ok = Address(first)
	a.LastColumn, a.LastRow, lastOK = Address(last)
	return a, ok && lastOK
}

func (a Area) String() string {
	if a.Column == a.LastColumn && a.Row == a.LastRow {
		return CellName(a.Column, a.Row)
	}
	return CellName(a.Column, a.Row) + ":" + CellName(a.LastColumn, a.LastRow)
}

// SpellAreas joins areas, which come row by row, wherever they make a larger one.
func SpellAreas(areas []Area) []string {
	var rows, joined []Area
	for _, a := range areas {
		if last := len(rows) - 1; last >= 0 && rows[last].Row == a.Row && rows[last].LastColumn+1 == a.Column {
			rows[last].LastColumn = a.LastColumn
		} else if a.Column <= a.LastColumn && a.Row <= a.LastRow {
			rows = append(rows, a)
		}
	}
	// open holds, by its columns, the last area that a row below may join.
	open := map[[2]int]int{}
	for _, a := range rows {
		if at, ok := open[[2]int{a.Column, a.LastColumn}]; ok && joined[at].LastRow+1 == a.Row {
			joined[at].LastRow = a.LastRow
		} else {
			open[[2]int{a.Column, a.LastColumn}], joined = len(joined), append(joined, a)
		}
	}
	spelled := make([]string, len(joined))
	for i, a := range joined {
		spelled[i] = a.String()
	}
	return spelled
}

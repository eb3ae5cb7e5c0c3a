package change

import (
	"slices"
	"strings"
	"unicode"

	"rea/internal/content"
)

// mostRowEdits bounds a comparison by rows, each of whose edits becomes a check.
const mostRowEdits = 400

// compare finds a file's edits. Inserting or deleting a row changes many cells, and
// leaves the other rows as they were, so then the rows are compared if that is allowed.
func (f *File) compare(allowRows bool) {
	f.Edits = diff(f.New.Nature, RootOf(f.Old), f.New.Root)
	rowsMoved := cellsMoved(f.Edits, func(name string) string { return strings.TrimRight(name, "0123456789") })
	f.Shifted = rowsMoved || cellsMoved(f.Edits, func(name string) string { return strings.TrimLeftFunc(name, unicode.IsLetter) })
	if !allowRows || !rowsMoved {
		return
	}
	byRows := func(read *content.File) *content.File {
		regrouped := *read
		regrouped.Root = content.ByRows(read.Root)
		return &regrouped
	}
	old, current := byRows(f.Old), byRows(f.New)
	edits := diff(f.New.Nature, old.Root, current.Root)
	inRows := slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool {
		return len(e.Trail) < 3 || e.Trail[2].Node().Name != "row" || e.Trail.has(content.Formatting)
	})
	isMove := func(e Edit) bool { return e.Kind == Moved }
	switch {
	case slices.ContainsFunc(inRows, isMove):
		f.Sorted = len(slices.DeleteFunc(inRows, isMove)) == 0
	case len(edits) < min(len(f.Edits), mostRowEdits):
		f.Old, f.New, f.Edits, f.Rows = old, current, edits, true
	}
}

// cellsMoved reports whether, in at least half of the cells that were edited, the new text
// is one that another cell of the same line lost. lineOf gives a cell's column, or its row.
func cellsMoved(edits []Edit, lineOf func(name string) string) bool {
	type entry struct{ line, text string }
	entryOf := func(cell *content.Node) entry { return entry{lineOf(cell.Name), cell.Text} }
	lost := map[entry]bool{}
	for _, edit := range edits {
		if cell := edit.Trail.Last().Old; cell != nil && cell.Is(content.Cell) {
			lost[entryOf(cell)] = true
		}
	}
	edited, moved := 0, 0
	for _, edit := range edits {
		if cell := edit.Trail.Last().New; edit.Kind == Edited && cell.Is(content.Cell) {
			if edited++; lost[entryOf(cell)] {
				moved++
			}
		}
	}
	return moved >= 2 && 2*moved >= edited
}

package grid

import (
	"cmp"
	"slices"

	"rea/internal/content"
	"rea/internal/parse/limit"
	"rea/internal/parse/xmltree"
)

// A keptRow is what was read from one row's element.
type keptRow struct {
	row, columns int
	cells        []*content.Node
}

// kept is what a workbook leaves for the reading of its next version. An audit reads dozens that differ in a row or two.
type kept struct {
	facets content.Facets
	// context lists the elements outside the rows on which their cells depend.
	context []*xmltree.Node
	rows    map[*xmltree.Node]keptRow
}

// DependOn names the elements outside the rows that their cells depend on, such as the styles.
// Rows are shared with the other version of the file only if these are shared too.
func (b *Book) DependOn(context ...*xmltree.Node) {
	b.kept = &kept{b.Facets, context, map[*xmltree.Node]keptRow{}}
	b.File.Kept = b.kept
	const unseen = content.Names | content.View
	if like, ok := b.Like.Kept.(*kept); ok && like.facets|unseen == b.Facets|unseen && b.Facets&^like.facets == 0 && slices.Equal(like.context, context) {
		b.like = like.rows
	}
}

// ReadRow has a function add the cells of a row, unless the other version of the file has the same row in the same
// place. The function is given the row unfolded, and reports whether its cells were all that the row held.
func (s *Sheet) ReadRow(element *xmltree.Node, row int, read func(unfolded *xmltree.Node) bool) {
	if same, ok := s.book.like[element]; ok && same.row == row && !s.Unshared {
		s.cells, s.columns, s.rows = append(s.cells, same.cells...), max(s.columns, same.columns), max(s.rows, row+1)
		return
	}
	unfolded, err := s.book.unfolder.Unfold(element)
	if err != nil {
		s.book.Fail(limit.Damaged("a row is not well-formed XML"))
	}
	cells, others := len(s.cells), len(s.blanks)+len(s.merges)
	s.row = element
	if read(unfolded) && element.Folded() && s.book.Editable && len(s.cells) > cells && len(s.blanks)+len(s.merges) == others {
		last, _, _ := content.Address(s.cells[len(s.cells)-1].Name)
		s.book.kept.rows[element] = keptRow{row, last + 1, slices.Clone(s.cells[cells:])}
	}
}

// own replaces a cell, which another version of the file may share, by a copy that can be changed.
func (s *Sheet) own(index int) *content.Node {
	s.cells[index] = s.cells[index].Clone()
	return s.cells[index]
}

// stored finds a cell's element in its row.
func stored(cell *content.Node) *xmltree.Node {
	wanted, _, _ := content.Address(cell.Name)
	column := 0
	for _, element := range cmp.Or(cell.Element, xmltree.Nothing).Unfold().Children {
		if at, _, ok := content.Address(element.Attr("r")); ok {
			column = at
		}
		if element.Name != "" {
			if column += content.Count(element.Attr("table:number-columns-repeated"), 1); column > wanted {
				return element
			}
		}
	}
	return xmltree.Nothing
}

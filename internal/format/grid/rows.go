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
	// plain is set if the cells are the same whether or not looks are read.
	plain bool
}

// kept is what a workbook leaves for the reading of its next version. An audit reads dozens that differ in a row or two.
type kept struct {
	facets content.Facets
	texts  *xmltree.Node
	styles []*xmltree.Node
	rows   map[*xmltree.Node]keptRow
}

// DependOn names the elements outside the rows that their cells take their texts and their looks from.
// Rows are shared with the other version of the file only if these are shared too.
func (b *Book) DependOn(texts *xmltree.Node, styles ...*xmltree.Node) {
	b.kept = &kept{b.Facets, texts, styles, map[*xmltree.Node]keptRow{}}
	b.File.Kept = b.kept
	like, ok := b.Like.Kept.(*kept)
	// A shared cell may have fields in more facets than were asked for, which no comparison sees.
	if ok && like.texts == texts && (b.Facets == 0 || b.Reads(content.Look) && b.Facets&^like.facets == 0 && slices.Equal(like.styles, styles)) {
		b.like = like.rows
	}
}

// ReadRow has a function add the cells of a row, unless the other version of the file has the same row in the same
// place. The function is given the row unfolded, and reports whether its cells were all that the row held.
func (s *Sheet) ReadRow(element *xmltree.Node, row int, read func(unfolded *xmltree.Node) bool) {
	if same, ok := s.book.like[element]; ok && same.row == row && !s.Unshared && (same.plain || s.book.Facets != 0) {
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
		s.book.kept.rows[element] = keptRow{row, last + 1, slices.Clone(s.cells[cells:]), !slices.ContainsFunc(s.cells[cells:], hasLook)}
	}
}

func hasLook(cell *content.Node) bool {
	return cell.Child("format") != nil || cell.Type == content.Date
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

package grid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// A Sheet gathers the cells and the layout of one sheet.
type Sheet struct {
	// Node holds all but the cells until the sheet is done.
	*content.Node
	// Unshared is set while cells depend on something that the other version of the file may not have.
	Unshared bool
	book     *Book
	// row is the element of the row being read, which stands for its cells.
	row   *xmltree.Node
	cells []*content.Node
	// columns and rows reach to the last cell that holds something.
	columns, rows int
	blanks        []blank
	merges        []content.Area
	lines         [2][]Lines
}

// A blank is some empty cells that have a fill or a border.
type blank struct {
	content.Area
	style *Style
	whole bool
	row   *xmltree.Node
}

// Lines are some columns or rows, counted from 0. Their size is in centimetres, or 0 if the application picks it.
type Lines struct {
	First, Count int
	Size         float64
	Hidden       bool
	// Level is how deep they are in groups that can be folded.
	Level int
}

// NewSheet returns a sheet with no cells.
func (b *Book) NewSheet(name string, element *xmltree.Node) *Sheet {
	s := &Sheet{Node: &content.Node{Name: "sheet", Key: name, Traits: content.Ordered, Element: element}, book: b}
	s.cells = append(s.cells, &content.Node{Name: "name", Text: name, Traits: content.Naming | content.Chosen, Element: element})
	return s
}

// SetFormula marks a cell's text as the result of a formula.
func SetFormula(cell *content.Node, formula string) {
	// A boolean may be saved as the formula TRUE().
	if formula = Formula(formula); formula != "=TRUE" && formula != "=FALSE" {
		cell.Traits |= content.Computed
		cell.Add(&content.Node{Name: "formula", Text: formula, Type: content.Formula})
	} else {
		cell.Text, cell.Type = formula[1:], content.Boolean
	}
}

// Booleans spells the values that files store.
var Booleans = map[string]string{"0": "FALSE", "1": "TRUE", "false": "FALSE", "true": "TRUE"}

// AddCell adds a copy of a cell that holds something. Cells come row by row.
func (s *Sheet) AddCell(column, row int, cell content.Node, style *Style) {
	cell.Name, cell.Traits = content.CellName(column, row), cell.Traits|content.Cell
	cell.Element = s.row
	node := s.book.nodes.New(cell)
	s.book.Trim(node)
	s.book.format(node, style)
	s.cells, s.columns, s.rows = append(s.cells, node), max(s.columns, column+1), max(s.rows, row+1)
}

// AddBlank notes empty cells. Those whose look is that of a whole column or row count
// only among the filled cells, so that painting a column is the same as painting its cells.
func (s *Sheet) AddBlank(area content.Area, style *Style, whole bool) {
	if style.Paints() && s.book.Reads(content.Look) {
		s.blanks = append(s.blanks, blank{area, style, whole, s.row})
	}
}

// Merge notes that some cells are shown as one.
func (s *Sheet) Merge(area content.Area) { s.merges = append(s.merges, area) }

// AddColumns notes the size of some columns, and whether they are hidden.
func (s *Sheet) AddColumns(l Lines) { s.addLines(0, l) }

// AddRows is AddColumns for rows.
func (s *Sheet) AddRows(l Lines) { s.addLines(1, l) }

func (s *Sheet) addLines(axis int, l Lines) {
	if s.book.Facets != 0 && l.Count > 0 && l.First >= 0 && (l.Size > 0 || l.Hidden || l.Level > 0) {
		s.lines[axis] = append(s.lines[axis], l)
	}
}

// Freeze notes how many columns and rows stay in view.
func (s *Sheet) Freeze(columns, rows int) {
	for i, count := range []int{columns, rows} {
		if count > 0 {
			s.Layout().AddIn(content.Layout, "frozen-"+axes[i]+"s", strconv.Itoa(count)).Type = content.Number
		}
	}
}

var axes = [2]string{"column", "row"}

// Done returns the sheet.
func (s *Sheet) Done() *content.Node {
	filled := len(s.cells)
	s.finishBlanks()
	s.finishMerges()
	if len(s.cells) > filled {
		slices.SortStableFunc(s.cells[1:], func(a, b *content.Node) int {
			columnA, rowA, _ := content.Address(a.Name)
			columnB, rowB, _ := content.Address(b.Name)
			return cmp.Or(rowA-rowB, columnA-columnB)
		})
	}
	s.finishLines(0, s.columns, "column-widths", content.ColumnName)
	s.finishLines(1, s.rows, "row-heights", func(row int) string { return strconv.Itoa(row + 1) })
	s.Children = append(s.cells, s.Children...)
	return s.Node
}

func (s *Sheet) emptyCell(column, row int, facet content.Facets) *content.Node {
	cell := s.book.nodes.New(content.Node{Name: content.CellName(column, row), Traits: content.Cell | content.Formatting, Facet: facet})
	s.cells = append(s.cells, cell)
	return cell
}

func (s *Sheet) finishBlanks() {
	for _, b := range s.blanks {
		if b.whole {
			b.LastColumn, b.LastRow = min(b.LastColumn, s.columns-1), min(b.LastRow, s.rows-1)
		}
		for row := b.Row; row <= b.LastRow && b.Column <= b.LastColumn; row++ {
			for column := b.Column; column <= b.LastColumn; column++ {
				if !s.book.SpendNodes(1) {
					return
				}
				cell := s.emptyCell(column, row, content.Look)
				cell.Element = b.row
				s.book.format(cell, b.style)
			}
		}
	}
}

func (s *Sheet) finishMerges() {
	if len(s.merges) == 0 || !s.book.Reads(content.Basic|content.Layout) {
		return
	}
	byName := make(map[string]int, len(s.cells))
	for i, cell := range s.cells {
		byName[cell.Name] = i
	}
	for _, m := range s.merges {
		var cell *content.Node
		if at, ok := byName[content.CellName(m.Column, m.Row)]; ok {
			cell = s.own(at)
		} else {
			cell = s.emptyCell(m.Column, m.Row, content.Layout)
		}
		if cell.Add(prose.Merged(m.LastColumn-m.Column+1, m.LastRow-m.Row+1)...); cell.Facet != 0 {
			cell.Facet |= content.Basic | content.Layout
		}
	}
}

// fewLines is the most columns or rows past the filled cells that are taken to have been set on purpose.
const fewLines = 64

func (s *Sheet) finishLines(axis, used int, sizes string, name func(int) string) {
	if len(s.lines[axis]) == 0 {
		return
	}
	var hidden, grouped spans
	group := s.Layout().GroupIn(content.Layout, sizes)
	// A size that runs on far past the filled cells is that of all the lines which have none of their own.
	var usual float64
	if last := s.lines[axis][len(s.lines[axis])-1]; last.Size > 0 && last.First+last.Count > max(last.First, used)+fewLines {
		usual = last.Size
		group.AddLength("others", usual)
	}
	for _, l := range s.lines[axis] {
		end := l.First + l.Count
		if l.Count > fewLines {
			end = min(end, used)
		}
		for i := l.First; i < end && l.Size > 0 && l.Size != usual && s.book.SpendNodes(1); i++ {
			group.AddLength(name(i), l.Size)
		}
		if l.Hidden {
			hidden.add(l.First, end)
		}
		if l.Level > 0 {
			grouped.add(l.First, end)
		}
	}
	s.AddIn(content.Basic|content.Layout, "hidden-"+axes[axis]+"s", hidden.spell(name))
	s.Layout().AddIn(content.Layout, "grouped-"+axes[axis]+"s", grouped.spell(name))
}

// spans are runs of lines, each from its first to just past its last.
type spans [][2]int

func (s *spans) add(first, end int) {
	if last := len(*s) - 1; last >= 0 && (*s)[last][1] == first {
		(*s)[last][1] = max(first, end)
	} else if first < end {
		*s = append(*s, [2]int{first, end})
	}
}

func (s spans) spell(name func(int) string) string {
	spelled := make([]string, len(s))
	for i, span := range s {
		if spelled[i] = name(span[0]); span[1] > span[0]+1 {
			spelled[i] += ":" + name(span[1]-1)
		}
	}
	return strings.Join(spelled, ", ")
}

// AddRule adds a conditional format or a validation: what it tests, and in which cells.
func (s *Sheet) AddRule(facet content.Facets, name, test string, ranges []string, element *xmltree.Node) *content.Node {
	rule := &content.Node{Name: name, Traits: content.Formatting | content.Record, Facet: facet, Element: element}
	rule.AddIn(facet, "test", strings.TrimSpace(test)).Traits |= content.Telling
	rule.AddIn(facet, "range", strings.Join(slices.Sorted(slices.Values(ranges)), " "))
	s.Add(rule)
	return rule
}

// A Pivot is a pivot table. Its results are the sheet's cells.
type Pivot struct {
	Source, Target string
	// Fields holds the names under "rows", "columns", "filters" and "values".
	Fields map[string][]string
}

// AddPivot adds a pivot table. The look of its results is the application's choice.
func (s *Sheet) AddPivot(p Pivot, element *xmltree.Node) {
	pivot := &content.Node{Name: "pivot", Traits: content.Formatting | content.Record, Facet: content.Layout, Element: element}
	pivot.AddIn(content.Layout, "source", p.Source)
	for _, role := range []string{"rows", "columns", "filters", "values"} {
		pivot.AddIn(content.Layout, role, strings.Join(p.Fields[role], ", "))
	}
	s.Add(pivot)
	target, ok := content.ParseArea(p.Target)
	if !ok || !s.book.Spend(len(s.cells)) {
		return
	}
	pivot.Layout().AddIn(content.Layout, "cell", content.CellName(target.Column, target.Row))
	within := func(column, row int) bool {
		return target.Column <= column && column <= target.LastColumn && target.Row <= row && row <= target.LastRow
	}
	s.blanks = slices.DeleteFunc(s.blanks, func(b blank) bool { return within(b.Column, b.Row) })
	for i, cell := range s.cells {
		if column, row, ok := content.Address(cell.Name); ok && within(column, row) && cell.Child("format") != nil {
			s.own(i).Child("format").Traits |= content.Chosen
		}
	}
}

// AddName adds a named range to a file, or to the sheet that it belongs to.
func AddName(parent *content.Node, name, formula string, element *xmltree.Node) {
	const facet = content.Basic | content.Layout
	node := &content.Node{Name: "range", Key: name, Traits: content.Formatting, Facet: facet, Element: element}
	node.AddIn(facet, "name", name).Traits |= content.Telling
	node.AddIn(facet, "cells", strings.Replace(Range(formula), ".#", "!#", 1)).Type = content.Formula
	parent.Add(node)
}

// SetZoom notes a percentage, unless it is the usual one.
func (s *Sheet) SetZoom(percent string) {
	if percent != "100" {
		s.GroupIn(content.View, "view").AddIn(content.View, "zoom", percent)
	}
}

// AddFilter notes the cells that have filter buttons. Buttons that hide nothing are only a way of viewing the sheet.
func (s *Sheet) AddFilter(cells string, filters bool) {
	if cells = Range(cells); filters {
		s.AddIn(content.Layout, "filter", cells)
	} else {
		s.GroupIn(content.View, "view").AddIn(content.View, "filter", cells)
	}
}

// Package grid holds what the formats of spreadsheets share.
package grid

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
)

// A Cell is what a place on a sheet is to hold. One with no text and no formula is blank.
type Cell struct {
	Name        string
	Column, Row int
	Text        string
	// Formula and Style are as the file stores them.
	Formula, Style string
}

// isCell reports whether a path leads to a sheet's cell, or to its formula.
func isCell(path content.Trail) bool {
	if len(path) != 3 && (len(path) != 4 || path.Last().Name != "formula") {
		return false
	}
	_, _, ok := content.Address(path[2].Name)
	return ok && path[1].Name == "sheet"
}

func readCell(node *content.Node) Cell {
	c := Cell{Name: node.Name, Text: node.Text}
	c.Column, c.Row, _ = content.Address(node.Name)
	if e := stored(node); e.Exists() {
		c.Formula, c.Style = e.Attr("table:formula"), e.Attr("table:style-name")+e.Attr("s")
		if formula := node.Child("formula"); formula != nil && c.Formula == "" {
			c.Formula = strings.TrimPrefix(formula.Text, "=")
		}
	}
	return c
}

// Edits holds new cells by sheet, so that two changes to one row are written as one.
type Edits map[*content.Node][]Cell

// Gather takes the changes to cells out of a list. Each sheet's cells come row by row.
func Gather(ops []content.Op) (edits Edits, others []content.Op, err error) {
	edits = Edits{}
	for _, op := range ops {
		if !isCell(op.Subject()) {
			others = append(others, op)
		} else if err := edits.apply(op); err != nil {
			return nil, nil, err
		}
	}
	for _, cells := range edits {
		slices.SortFunc(cells, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	}
	return edits, others, nil
}

func (edits Edits) apply(op content.Op) error {
	sheet := op.At[1]
	var c Cell
	if len(op.At) > 2 {
		c = readCell(op.At[2])
	}
	// A later change to a cell builds on an earlier one.
	if at := slices.IndexFunc(edits[sheet], func(other Cell) bool { return other.Name == c.Name }); at >= 0 {
		c = edits[sheet][at]
		edits[sheet] = slices.Delete(edits[sheet], at, at+1)
	}
	switch formula := len(op.At) == 4; {
	case op.Verb == content.Set && !formula:
		c.Text, c.Formula = op.Text, ""
	case op.Verb == content.Set && strings.HasPrefix(op.Text, op.At.Last().Text):
		c.Formula = readCell(op.At[2]).Formula + op.Text[len(op.At.Last().Text):]
	case op.Verb == content.Remove && formula:
		c.Formula = ""
	case op.Verb == content.Remove:
		c.Text, c.Formula = "", ""
	case op.Verb == content.Restore:
		style := c.Style // The other version may number its styles differently.
		c = readCell(op.Other[2])
		c.Style = style
	case op.Verb == content.Restyle:
		c.Style = styleLike(sheet, op)
	default:
		return content.ErrUnsupported
	}
	edits[sheet] = append(edits[sheet], c)
	return nil
}

// styleLike finds a style of this file that gives a cell the look of another.
func styleLike(sheet *content.Node, op content.Op) string {
	look := func(node *content.Node) *content.Node { return cmp.Or(node.Child("format"), &content.Node{}) }
	wanted := look(op.Other.Last())
	for _, node := range sheet.Children {
		if node.Is(content.Cell) && content.Identical(look(node), wanted) {
			if style := readCell(node).Style; style != "" || wanted.Empty() {
				return cmp.Or(style, plainStyle(sheet))
			}
		}
	}
	return plainStyle(sheet)
}

func plainStyle(sheet *content.Node) string {
	if sheet.Element.Name == "table:table" {
		return "Default"
	}
	return ""
}

// Before cuts sorted cells at the first that is past a bound.
func Before(cells []Cell, bound int, of func(Cell) int) (within, rest []Cell) {
	cut := slices.IndexFunc(cells, func(c Cell) bool { return of(c) >= bound })
	if cut < 0 {
		return cells, nil
	}
	return cells[:cut], cells[cut:]
}

// RowOf lets [Before] cut by rows.
func RowOf(c Cell) int { return c.Row }

// ColumnOf lets [Before] cut by columns.
func ColumnOf(c Cell) int { return c.Column }

package edit

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A cell is what a place on a sheet is to hold. One with no text and no formula is blank.
type cell struct {
	name        string
	column, row int
	text        string
	// formula and style are as the file stores them.
	formula, style string
}

var (
	decimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)
	isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d)?$`)
)

// isCell reports whether a path leads to a sheet's cell, or to its formula.
func isCell(path Path) bool {
	if len(path) != 3 && (len(path) != 4 || path.Last().Name != "formula") {
		return false
	}
	_, _, ok := content.Address(path[2].Name)
	return ok
}

func readCell(node *content.Node) cell {
	c := cell{name: node.Name, text: node.Text}
	c.column, c.row, _ = content.Address(node.Name)
	if e := node.Element; e != nil {
		c.formula, c.style = e.Attr("table:formula"), e.Attr("table:style-name")+e.Attr("s")
		if formula := node.Child("formula"); formula != nil && c.formula == "" {
			c.formula = strings.TrimPrefix(formula.Text, "=")
		}
	}
	return c
}

func (x *xmlEditor) applyToCell(op Op) error {
	sheet := op.at[1]
	var c cell
	if len(op.at) > 2 {
		c = readCell(op.at[2])
	}
	// A later change to a cell builds on an earlier one.
	if at := slices.IndexFunc(x.cells[sheet], func(other cell) bool { return other.name == c.name }); at >= 0 {
		c = x.cells[sheet][at]
		x.cells[sheet] = slices.Delete(x.cells[sheet], at, at+1)
	}
	switch formula := len(op.at) == 4; {
	case op.verb == set && !formula:
		c.text, c.formula = op.text, ""
	case op.verb == set && strings.HasPrefix(op.text, op.at.Last().Text):
		c.formula = readCell(op.at[2]).formula + op.text[len(op.at.Last().Text):]
	case op.verb == remove && formula:
		c.formula = ""
	case op.verb == remove:
		c.text, c.formula = "", ""
	case op.verb == restore:
		style := c.style // The other version may number its styles differently.
		c = readCell(op.other[2])
		c.style = style
	case op.verb == restyle:
		c.style = x.styleLike(sheet, op)
	default:
		return ErrUnsupported
	}
	x.cells[sheet] = append(x.cells[sheet], c)
	return nil
}

// styleLike finds a style of this file that gives a cell the look of another.
func (x *xmlEditor) styleLike(sheet *content.Node, op Op) string {
	look := func(node *content.Node) *content.Node { return cmp.Or(node.Child("format"), &content.Node{}) }
	wanted := look(op.other.Last())
	for _, node := range sheet.Children {
		if style := readCell(node).style; style != "" && node.Name != "name" && content.Identical(look(node), wanted) {
			return style
		}
	}
	if sheet.Element.Name == "table:table" {
		return "Default"
	}
	return ""
}

func (x *xmlEditor) writeCells(sheet *content.Node, cells []cell) error {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	if sheet.Element.Name == "table:table" {
		return x.writeODS(sheet, cells)
	}
	// Only its cells say which part a sheet is in.
	for _, node := range sheet.Children {
		if at, err := x.locate(node.Element); err == nil && local(at.Name) == "c" {
			return x.writeXLSX(at, cells)
		}
	}
	return ErrUnsupported
}

// repeats reads an attribute that counts how many things an element stands for.
func repeats(element *xmltree.Node, attribute string) int {
	count, _ := strconv.Atoi(element.Attr(attribute))
	return max(count, 1)
}

// before cuts sorted cells at the first that is past a bound.
func before(cells []cell, bound int, of func(cell) int) (within, rest []cell) {
	cut := slices.IndexFunc(cells, func(c cell) bool { return of(c) >= bound })
	if cut < 0 {
		return cells, nil
	}
	return cells[:cut], cells[cut:]
}

func rowOf(c cell) int    { return c.row }
func columnOf(c cell) int { return c.column }

// writeXLSX takes the spot of any cell of the sheet.
func (x *xmlEditor) writeXLSX(at spot, cells []cell) error {
	data, space := at.above[len(at.above)-2], prefix(at.Name)
	newRows := func(cells []cell) (xml string) {
		for len(cells) > 0 {
			var row []cell
			row, cells = before(cells, cells[0].row+1, rowOf)
			xml += element(space+"row", withAttr(nil, "r", strconv.Itoa(row[0].row+1)), xlsxCells(space, row))
		}
		return xml
	}
	for _, row := range data.Children {
		number, err := strconv.Atoi(row.Attr("r"))
		if row.Name == "" || len(cells) == 0 {
			continue
		} else if err != nil {
			return ErrUnsupported
		}
		var earlier, own []cell
		earlier, cells = before(cells, number-1, rowOf)
		own, cells = before(cells, number, rowOf)
		if len(earlier)+len(own) > 0 {
			x.add(at, splice{row.Start, row.End, newRows(earlier) + xlsxRow(at.source, row, own)})
		}
	}
	x.add(at, appendTo(at.source, data, newRows(cells)))
	return nil
}

func xlsxRow(source []byte, row *xmltree.Node, cells []cell) string {
	var body strings.Builder
	for _, c := range row.Children {
		column, _, _ := content.Address(c.Attr("r"))
		var due []cell
		due, cells = before(cells, column+1, columnOf)
		body.WriteString(xlsxCells(prefix(row.Name), due))
		if len(due) == 0 || due[len(due)-1].column != column {
			body.Write(source[c.Start:c.End])
		}
	}
	return element(row.Name, withAttr(row.Attrs, "spans", ""), body.String()+xlsxCells(prefix(row.Name), cells))
}

func xlsxCells(space string, cells []cell) string {
	var xml strings.Builder
	for _, c := range cells {
		attrs, body, text := withAttr(withAttr(nil, "r", c.name), "s", c.style), "", escape(c.text, "")
		if c.formula != "" {
			body = element(space+"f", nil, escape(c.formula, ""))
		}
		switch {
		case c.text == "":
		case decimal.MatchString(c.text):
			body += element(space+"v", nil, text)
		case c.formula != "":
			attrs, body = withAttr(attrs, "t", "str"), body+element(space+"v", nil, text)
		default:
			attrs, body = withAttr(attrs, "t", "inlineStr"), element(space+"is", nil, element(space+"t", nil, text))
		}
		xml.WriteString(element(space+"c", attrs, body))
	}
	return xml.String()
}

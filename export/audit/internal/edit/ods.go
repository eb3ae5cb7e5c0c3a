package edit

import (
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

const rowRepeats, columnRepeats = "table:number-rows-repeated", "table:number-columns-repeated"

var blankRow, blankCell = &xmltree.Node{Name: "table:table-row"}, &xmltree.Node{Name: "table:table-cell"}

// writeODS cuts the rows that a repeat stands for around those that change.
func (x *xmlEditor) writeODS(sheet *content.Node, cells []cell) error {
	at, err := x.locate(sheet.Element)
	var rows []*xmltree.Node
	for _, c := range sheet.Element.Children {
		rows = appendRows(rows, c)
	}
	if err != nil || len(rows) == 0 {
		return ErrUnsupported
	}
	first := 0
	for _, row := range rows {
		var own []cell
		count := repeats(row, rowRepeats)
		if own, cells = before(cells, first+count, rowOf); len(own) > 0 {
			x.add(at, splice{row.Start, row.End, odsRows(at.source, row, first, count, own)})
		}
		first += count
	}
	if end := rows[len(rows)-1].End; len(cells) > 0 {
		x.add(at, splice{end, end, odsRows(at.source, blankRow, first, 0, cells)})
	}
	return nil
}

// appendRows adds a row, or those of a group.
func appendRows(rows []*xmltree.Node, e *xmltree.Node) []*xmltree.Node {
	if e.Name == blankRow.Name {
		return append(rows, e)
	}
	for _, c := range e.Children {
		if strings.Contains(e.Name, "row") {
			rows = appendRows(rows, c)
		}
	}
	return rows
}

// odsRows spells the count rows from first on, which one element stood for, with new cells in them or after them.
func odsRows(source []byte, row *xmltree.Node, first, count int, cells []cell) string {
	var xml strings.Builder
	end := first + count
	for len(cells) > 0 {
		var own []cell
		own, cells = before(cells, cells[0].row+1, rowOf)
		xml.WriteString(repeated(source, row, rowRepeats, own[0].row-first))
		xml.WriteString(element(row.Name, withAttr(row.Attrs, rowRepeats, ""), odsRow(source, row, own)))
		first = own[0].row + 1
	}
	return xml.String() + repeated(source, row, rowRepeats, end-first)
}

func odsRow(source []byte, row *xmltree.Node, cells []cell) string {
	var xml strings.Builder
	next := 0
	write := func(old *xmltree.Node, own []cell) {
		for _, c := range own {
			xml.WriteString(repeated(source, old, columnRepeats, c.column-next) + odsCell(old, c))
			next = c.column + 1
		}
	}
	for _, old := range row.Children {
		if strings.HasSuffix(old.Name, "table-cell") {
			var own []cell
			end := next + repeats(old, columnRepeats)
			own, cells = before(cells, end, columnOf)
			write(old, own)
			xml.WriteString(repeated(source, old, columnRepeats, end-next))
			next = end
		}
	}
	write(blankCell, cells)
	return xml.String()
}

// repeated spells an element so that it stands for count things.
func repeated(source []byte, e *xmltree.Node, attribute string, count int) string {
	body := ""
	switch {
	case count <= 0:
		return ""
	case e == blankRow:
		body = "<table:table-cell/>"
	case len(e.Children) > 0:
		body = string(source[e.Children[0].Start:e.Children[len(e.Children)-1].End])
	}
	if count == 1 {
		return element(e.Name, withAttr(e.Attrs, attribute, ""), body)
	}
	return element(e.Name, withAttr(e.Attrs, attribute, strconv.Itoa(count)), body)
}

func odsCell(old *xmltree.Node, c cell) string {
	attrs := withAttr(nil, "table:style-name", old.Attr("table:style-name"))
	if c.style != "" {
		attrs = withAttr(nil, "table:style-name", c.style)
	}
	for _, span := range []string{"table:number-columns-spanned", "table:number-rows-spanned"} {
		attrs = withAttr(attrs, span, old.Attr(span))
	}
	attrs = withAttr(attrs, "table:formula", c.formula)
	switch {
	case c.text == "":
		return element(old.Name, attrs, "")
	case decimal.MatchString(c.text):
		attrs = withAttr(withAttr(attrs, "office:value-type", "float"), "office:value", c.text)
	case isoDate.MatchString(c.text):
		attrs = withAttr(withAttr(attrs, "office:value-type", "date"), "office:date-value", c.text)
	default:
		attrs = withAttr(attrs, "office:value-type", "string")
	}
	return element(old.Name, attrs, element("text:p", nil, odfSpaces.Replace(escape(c.text, ""))))
}

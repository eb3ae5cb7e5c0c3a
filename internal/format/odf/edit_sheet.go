package odf

import (
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

var blankRow, blankCell = &xmltree.Node{Name: "table:table-row"}, &xmltree.Node{Name: "table:table-cell"}

// writeODS cuts the rows that a repeat stands for around those that change.
func writeODS(x *markup.Editor, sheet *content.Node, cells []grid.Cell) error {
	at, err := markup.Locate(x.File, sheet.Element)
	var rows []*xmltree.Node
	for _, c := range sheet.Element.Children {
		rows = appendRows(rows, c)
	}
	if err != nil || len(rows) == 0 {
		return content.ErrUnsupported
	}
	first := 0
	for _, row := range rows {
		var own []grid.Cell
		count := repeats(row, rowRepeats)
		if own, cells = grid.Before(cells, first+count, grid.RowOf); len(own) > 0 {
			x.Add(at, markup.Splice{From: row.Start, To: row.End, XML: odsRows(at.Source, row.Unfold(), first, count, own)})
		}
		first += count
	}
	if end := rows[len(rows)-1].End; len(cells) > 0 {
		x.Add(at, markup.Splice{From: end, To: end, XML: odsRows(at.Source, blankRow, first, 0, cells)})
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
func odsRows(source []byte, row *xmltree.Node, first, count int, cells []grid.Cell) string {
	var xml strings.Builder
	end := first + count
	for len(cells) > 0 {
		var own []grid.Cell
		own, cells = grid.Before(cells, cells[0].Row+1, grid.RowOf)
		xml.WriteString(repeated(source, row, rowRepeats, own[0].Row-first))
		xml.WriteString(markup.Element(row.Name, markup.WithAttr(row.Attrs, rowRepeats, ""), odsRow(source, row, own)))
		first = own[0].Row + 1
	}
	return xml.String() + repeated(source, row, rowRepeats, end-first)
}

func odsRow(source []byte, row *xmltree.Node, cells []grid.Cell) string {
	var xml strings.Builder
	next := 0
	write := func(old *xmltree.Node, own []grid.Cell) {
		for _, c := range own {
			xml.WriteString(repeated(source, old, columnRepeats, c.Column-next) + odsCell(old, c))
			next = c.Column + 1
		}
	}
	for _, old := range row.Children {
		if strings.HasSuffix(old.Name, "table-cell") {
			var own []grid.Cell
			end := next + repeats(old, columnRepeats)
			own, cells = grid.Before(cells, end, grid.ColumnOf)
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
		return markup.Element(e.Name, markup.WithAttr(e.Attrs, attribute, ""), body)
	}
	return markup.Element(e.Name, markup.WithAttr(e.Attrs, attribute, strconv.Itoa(count)), body)
}

func odsCell(old *xmltree.Node, c grid.Cell) string {
	attrs := markup.WithAttr(nil, "table:style-name", old.Attr("table:style-name"))
	if c.Style != "" {
		attrs = markup.WithAttr(nil, "table:style-name", c.Style)
	}
	for _, span := range []string{"table:number-columns-spanned", "table:number-rows-spanned"} {
		attrs = markup.WithAttr(attrs, span, old.Attr(span))
	}
	attrs = markup.WithAttr(attrs, "table:formula", c.Formula)
	switch {
	case c.Text == "":
		return markup.Element(old.Name, attrs, "")
	case reading.IsDecimal(c.Text):
		attrs = markup.WithAttr(markup.WithAttr(attrs, "office:value-type", "float"), "office:value", c.Text)
	case isoDate.MatchString(c.Text):
		attrs = markup.WithAttr(markup.WithAttr(attrs, "office:value-type", "date"), "office:date-value", c.Text)
	default:
		attrs = markup.WithAttr(attrs, "office:value-type", "string")
	}
	return markup.Element(old.Name, attrs, markup.Element("text:p", nil, odfSpaces.Replace(markup.Escape(c.Text, ""))))
}

// repeats reads an attribute that counts how many things an element stands for.
func repeats(element *xmltree.Node, attribute string) int {
	count, _ := strconv.Atoi(element.Attr(attribute))
	return max(count, 1)
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d)?$`)

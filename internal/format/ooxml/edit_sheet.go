package ooxml

import (
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

func writeCells(x *markup.Editor, sheet *content.Node, cells []grid.Cell) error {
	// Only its cells say which part a sheet is in.
	for _, node := range sheet.Children {
		if at, err := markup.Locate(x.File, node.Element); err == nil && at.Local() == "row" {
			return writeXLSX(x, at, cells)
		}
	}
	return content.ErrUnsupported
}

// writeXLSX takes the spot of any row of the sheet.
func writeXLSX(x *markup.Editor, at markup.Spot, cells []grid.Cell) error {
	data, space := at.Above[len(at.Above)-1], xmltree.Prefix(at.Name)
	newRows := func(cells []grid.Cell) (xml string) {
		for len(cells) > 0 {
			var row []grid.Cell
			row, cells = grid.Before(cells, cells[0].Row+1, grid.RowOf)
			xml += markup.Element(space+"row", markup.WithAttr(nil, "r", strconv.Itoa(row[0].Row+1)), xlsxCells(space, row))
		}
		return xml
	}
	for _, row := range data.Children {
		number, err := strconv.Atoi(row.Attr("r"))
		if row.Name == "" || len(cells) == 0 {
			continue
		} else if err != nil {
			return content.ErrUnsupported
		}
		var earlier, own []grid.Cell
		earlier, cells = grid.Before(cells, number-1, grid.RowOf)
		own, cells = grid.Before(cells, number, grid.RowOf)
		if len(earlier)+len(own) > 0 {
			x.Add(at, markup.Splice{From: row.Start, To: row.End, XML: newRows(earlier) + xlsxRow(at.Source, row.Unfold(), own)})
		}
	}
	x.Add(at, markup.AppendTo(at.Source, data, newRows(cells)))
	return nil
}

func xlsxRow(source []byte, row *xmltree.Node, cells []grid.Cell) string {
	var body strings.Builder
	for _, c := range row.Children {
		column, _, _ := content.Address(c.Attr("r"))
		var due []grid.Cell
		due, cells = grid.Before(cells, column+1, grid.ColumnOf)
		body.WriteString(xlsxCells(xmltree.Prefix(row.Name), due))
		if len(due) == 0 || due[len(due)-1].Column != column {
			body.Write(source[c.Start:c.End])
		}
	}
	return markup.Element(row.Name, markup.WithAttr(row.Attrs, "spans", ""), body.String()+xlsxCells(xmltree.Prefix(row.Name), cells))
}

func xlsxCells(space string, cells []grid.Cell) string {
	var xml strings.Builder
	for _, c := range cells {
		attrs, body, text := markup.WithAttr(markup.WithAttr(nil, "r", c.Name), "s", c.Style), "", markup.Escape(c.Text, "")
		if c.Formula != "" {
			body = markup.Element(space+"f", nil, markup.Escape(c.Formula, ""))
		}
		switch {
		case c.Text == "":
		case reading.IsDecimal(c.Text):
			body += markup.Element(space+"v", nil, text)
		case c.Formula != "":
			attrs, body = markup.WithAttr(attrs, "t", "str"), body+markup.Element(space+"v", nil, text)
		default:
			attrs, body = markup.WithAttr(attrs, "t", "inlineStr"), markup.Element(space+"is", nil, markup.Element(space+"t", nil, text))
		}
		xml.WriteString(markup.Element(space+"c", attrs, body))
	}
	return xml.String()
}

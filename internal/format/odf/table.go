package odf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

const (
	rowRepeats, columnRepeats = "table:number-rows-repeated", "table:number-columns-repeated"
	mostColumns               = 16384
)

// table reads one in a text or on a slide.
func (o *reader) table(element *xmltree.Node) *content.Node {
	table := &content.Node{Name: "table", Element: element}
	for _, source := range lines(element, "row", 0) {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record, Element: source.Node}
		column := 0
		for _, cell := range source.Unfold().Children {
			if strings.HasSuffix(cell.Name, "table-cell") {
				o.tableCell(cell, source.Attr("table:default-cell-style-name")).AddTo(row, content.ColumnName(column), cell)
				column += content.Count(cell.Attr(columnRepeats), 1)
			}
		}
		if source.header {
			row.AddIn(content.Layout, "repeats", prose.Yes)
		}
		table.Add(row)
	}
	// A table that fills the page stores shares, and perhaps no lengths.
	var widths, shares []float64
	for _, column := range lines(element, "column", 0) {
		if count := min(repeats(column.Node, columnRepeats), mostColumns); o.detailed() && o.SpendNodes(count) {
			style := o.chain("table-column", column.Get("style-name"))
			width, share := cm(style.get("table-column", "column-width")), content.Figure(strings.TrimSuffix(style.get("table-column", "rel-column-width"), "*"))
			if share > 0 {
				width, shares = 0, append(shares, slices.Repeat([]float64{share}, count)...)
			}
			widths = append(widths, slices.Repeat([]float64{width}, count)...)
		}
	}
	table.Layout().AddIn(content.Layout, "column-shares", percentages(shares))
	prose.SetColumns(table, widths)
	if align := o.chain("table", element.Get("style-name")).get("table", "align"); align == "center" || align == "right" {
		table.Layout().AddIn(content.Layout, "align", align)
	}
	return table
}

func percentages(shares []float64) string {
	total, spelled := 0.0, make([]string, len(shares))
	for _, share := range shares {
		total += share
	}
	for i, share := range shares {
		spelled[i] = fmt.Sprintf("%.0f%%", 100*share/total+0.01) // An eighth is to round alike whatever the total.
	}
	return strings.Join(spelled, ", ")
}

func (o *reader) tableCell(element *xmltree.Node, rowStyle string) *prose.Block {
	name := cmp.Or(element.Attr("table:style-name"), rowStyle)
	b := o.paragraphs(o.block(), element, func(list) prose.Look { return o.look("table-cell", name) }, list{})
	if o.detailed() && element.Local() == "table-cell" {
		style := o.chain("table-cell", name)
		b.Frame = prose.Look{"fill": o.fill(style, "graphic"), "vertical-align": verticalAligns[style.get("table-cell", "vertical-align")]}
		b.Frame.Take("fill", strings.TrimPrefix(style.get("table-cell", "background-color"), "#ffffff"))
		borders(b.Frame, style, "table-cell")
		b.Fields = append(b.Fields, prose.Merged(spanned(element))...)
	}
	return b
}

var verticalAligns = map[string]string{"middle": "middle", "bottom": "bottom"}

func spanned(cell *xmltree.Node) (columns, rows int) {
	return content.Count(cell.Attr("table:number-columns-spanned"), 1), content.Count(cell.Attr("table:number-rows-spanned"), 1)
}

// A line is a row or a column, which may sit in groups.
type line struct {
	*xmltree.Node
	level  int
	header bool
}

// lines lists a table's of one kind, "row" or "column".
func lines(element *xmltree.Node, kind string, level int) []line {
	var found []line
	one := "table-" + kind
	for _, c := range element.Children {
		switch c.Local() {
		case one:
			found = append(found, line{c, level, strings.Contains(element.Name, "header")})
		case "table-header-" + kind + "s", one + "s":
			found = append(found, lines(c, kind, level)...)
		case one + "-group":
			found = append(found, lines(c, kind, level+1)...)
		}
	}
	return found
}

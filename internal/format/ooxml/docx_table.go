package ooxml

import (
	"cmp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// within lists an element's children with a name, also those that a content control wraps.
func within(element *xmltree.Node, name string) (found []*xmltree.Node) {
	for _, c := range element.Children {
		switch c.Local() {
		case name:
			found = append(found, c)
		case "sdt", "sdtContent", "customXml":
			found = append(found, within(c, name)...)
		}
	}
	return found
}

// A spot is a cell's place in its table.
type spot struct{ column, span, columns, row, rows int }

func (d *document) table(element *xmltree.Node) *content.Node {
	table := &content.Node{Name: "table", Traits: content.Ordered, Element: element}
	var widths []float64
	for _, column := range element.Child("tblGrid").All("gridCol") {
		widths = append(widths, twips(column.Get("w")))
	}
	rows, properties := within(element, "tr"), element.Child("tblPr")
	// merging holds, by column, the cell that those below it are merged into.
	merging := map[int]*merge{}
	var merges []*merge
	for i, source := range rows {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record, Element: source}
		at := spot{column: min(content.Count(val(source, "trPr", "gridBefore"), 0), mostColumns), columns: len(widths), row: i, rows: len(rows)}
		for _, cell := range within(source, "tc") {
			at.span = min(content.Count(val(cell, "tcPr", "gridSpan"), 1), mostColumns)
			b, down := d.cell(cell, properties, at), cell.Child("tcPr", "vMerge")
			if above := merging[at.column]; down.Exists() && down.Get("val") != "restart" && above != nil {
				above.rows++
				b.Frame = nil
			} else {
				merging[at.column] = &merge{row: row, column: at.column, columns: at.span, rows: 1}
				merges = append(merges, merging[at.column])
			}
			b.AddTo(row, content.ColumnName(at.column), cell)
			at.column += at.span
		}
		if switchedOn(source.Child("trPr", "tblHeader")) {
			row.AddIn(content.Layout, "repeats", prose.Yes)
		}
		if height := val(source, "trPr", "trHeight"); twips(height) > usualRow {
			row.Layout().AddLength("height", twips(height))
		}
		table.Add(row)
	}
	for _, m := range merges {
		m.mark()
	}
	prose.SetColumns(table, widths)
	table.Layout().AddIn(content.Layout, "align", tabKinds[val(properties, "jc")])
	if style := d.byID[val(properties, "tblStyle")]; style != nil {
		table.AddIn(content.Names, "style", val(style, "name")).Traits |= content.Chosen
	}
	return table
}

const mostColumns = 1024

type merge struct {
	row                   *content.Node
	column, columns, rows int
}

func (m *merge) mark() {
	if merged := prose.Merged(m.columns, m.rows); merged != nil {
		cell := m.row.Child(content.ColumnName(m.column))
		if cell == nil {
			cell = content.Field(content.Basic|content.Layout, content.ColumnName(m.column), "")
			m.row.Add(cell)
		}
		cell.Add(merged...)
	}
}

func (d *document) cell(element, table *xmltree.Node, at spot) *prose.Block {
	b, outer := prose.NewBlock(d.Options), d.inTable
	if d.detailed() {
		b.Frame, d.inTable = prose.Look{}, nil
		styles := d.chain(cmp.Or(val(table, "tblStyle"), d.usual["table"]))
		for _, name := range regions(usedRegions(table.Child("tblLook")), at.column, at.columns, at.row, at.rows) {
			for _, style := range styles {
				region := regionOf(style, name)
				d.inTable = d.inTable.With(d.ownLook(region))
				tableLook(b.Frame, region.Child("tblPr"), at)
				cellLook(b.Frame, region.Child("tcPr"))
			}
			if name == "wholeTbl" {
				tableLook(b.Frame, table, at)
			}
		}
		cellLook(b.Frame, element.Child("tcPr"))
	}
	d.paragraphs(b, element)
	d.inTable = outer
	return b
}

// usedRegions words the bits of a table's look as the attributes that [regions] reads.
func usedRegions(look *xmltree.Node) *xmltree.Node {
	const noBands = 0x200
	bits, _ := strconv.ParseUint(cmp.Or(look.Get("val"), "04A0"), 16, 16)
	uses := &xmltree.Node{}
	for name, bit := range map[string]uint64{"firstRow": 0x20, "lastRow": 0x40, "firstCol": 0x80, "lastCol": 0x100, "bandRow": noBands} {
		uses.Attrs = append(uses.Attrs, xmltree.Attr{Name: name, Value: strconv.FormatBool((bits^noBands)&bit != 0)})
	}
	return uses
}

func regionOf(style *xmltree.Node, name string) *xmltree.Node {
	if name == "wholeTbl" {
		return style
	}
	for _, region := range style.All("tblStylePr") {
		if strings.TrimSuffix(region.Get("type"), "orz") == name {
			return region
		}
	}
	return xmltree.Nothing
}

// tableLook reads what the properties of a whole table give one cell.
func tableLook(l prose.Look, properties *xmltree.Node, at spot) {
	lines := properties.Child("tblBorders")
	for side, outer := range map[string]bool{"top": at.row == 0, "bottom": at.row == at.rows-1, "left": at.column == 0, "right": at.column+at.span >= at.columns} {
		switch other := otherSideNames[side]; {
		case outer:
			border(l, side, lines.Child(side))
			border(l, side, lines.Child(cmp.Or(other, side)))
		case other == "":
			border(l, side, lines.Child("insideH"))
		default:
			border(l, side, lines.Child("insideV"))
		}
	}
	if properties.Child("shd").Exists() {
		l["fill"] = shading(properties.Child("shd"))
	}
}

func cellLook(l prose.Look, properties *xmltree.Node) {
	borders(l, properties.Child("tcBorders"))
	if properties.Child("shd").Exists() {
		l["fill"] = shading(properties.Child("shd"))
	}
	if align := val(properties, "vAlign"); align != "" {
		l["vertical-align"] = verticalAligns[align]
	}
	l.Take("direction", strings.TrimPrefix(val(properties, "textDirection"), "lrTb"))
}

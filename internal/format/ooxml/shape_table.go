package ooxml

import (
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// table reads one on a slide.
func (c *canvas) table(element *xmltree.Node) *content.Node {
	table := &content.Node{Name: "table", Element: element}
	rows, style, inherited := element.All("tr"), c.tableStyle(element.Child("tblPr")), c.levels([]*xmltree.Node{element})
	for i, source := range rows {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record, Element: source}
		cells := source.All("tc")
		for column, cell := range cells {
			text, frame := prose.Look{}, prose.Look{}
			if c.detailed() {
				for _, region := range regions(element.Child("tblPr"), column, len(cells), i, len(rows)) {
					c.regionLook(text, frame, style.Child(region))
				}
				c.cellLook(frame, cell.Child("tcPr"))
			}
			b := c.text(cell.Child("txBody"), func(depth int) prose.Look { return inherited(depth).With(text) })
			if c.detailed() && !isOn(cell.Get("hMerge")) && !isOn(cell.Get("vMerge")) {
				b.Frame = frame
				b.Fields = append(b.Fields, prose.Merged(content.Count(cell.Get("gridSpan"), 1), content.Count(cell.Get("rowSpan"), 1))...)
			}
			b.AddTo(row, content.ColumnName(column), cell)
		}
		table.Add(row)
	}
	var widths []float64
	for _, column := range element.Child("tblGrid").All("gridCol") {
		widths = append(widths, emu(column.Get("w")))
	}
	prose.SetColumns(table, widths)
	return table
}

func (c *canvas) tableStyle(properties *xmltree.Node) *xmltree.Node {
	if id := properties.Child("tableStyleId").WholeText(); c.detailed() {
		for _, style := range c.shared("ppt/tableStyles.xml").All("tblStyle") {
			if style.Get("styleId") == id {
				return style
			}
		}
	}
	return properties.Child("tableStyle")
}

// regions names the parts of a table's style that reach a cell, the weakest first.
// The attributes of uses say which of them the table uses.
func regions(uses *xmltree.Node, column, columns, row, rows int) []string {
	names, header := []string{"wholeTbl"}, 0
	if isOn(uses.Get("firstRow")) {
		header = 1
	}
	if isOn(uses.Get("bandRow")) && row >= header {
		names = append(names, []string{"band1H", "band2H"}[(row-header)%2])
	}
	for _, edge := range []struct {
		name string
		at   bool
	}{{"firstCol", column == 0}, {"lastCol", column == columns-1}, {"firstRow", row == 0}, {"lastRow", row == rows-1}} {
		if edge.at && isOn(uses.Get(edge.name)) {
			names = append(names, edge.name)
		}
	}
	return names
}

func (c *canvas) regionLook(text, frame prose.Look, region *xmltree.Node) {
	style := region.Child("tcTxStyle")
	text.Take("bold", style.Get("b"))
	text.Take("italic", style.Get("i"))
	for _, each := range style.Children {
		if strings.HasSuffix(each.Name, "Clr") {
			text.Take("color", c.colour(&xmltree.Node{Children: []*xmltree.Node{each}}))
		}
	}
	if fill, ok := c.fill(region.Child("tcStyle", "fill")); ok {
		frame["fill"] = fill
	}
}

func (c *canvas) cellLook(frame prose.Look, properties *xmltree.Node) {
	if fill, ok := c.fill(properties); ok {
		frame["fill"] = fill
	}
	frame["vertical-align"] = verticalAligns[properties.Get("anchor")]
	for _, side := range prose.Sides {
		line := properties.Child("ln" + strings.ToUpper(side[:1]))
		if colour, _ := c.fill(line); colour != "" {
			frame.SetBorder(side, prose.LineWidth(content.Figure(line.Get("w"))/12700), colour)
		}
	}
}

package content

import (
	"cmp"
	"regexp"
	"strings"

	"rea/internal/xmltree"
)

func newSheet(name string, element *xmltree.Node) *Node {
	sheet := &Node{Name: "sheet", Key: name, Traits: Ordered, Element: element}
	sheet.add(&Node{Name: "name", Text: name, Element: element})
	return sheet
}

// setFormula marks a cell's text as the result of a formula.
func setFormula(cell *Node, formula string) {
	cell.Traits |= Computed
	cell.addText("formula", formula)
}

func (o odfReader) sheet(table *xmltree.Node) *Node {
	sheet := newSheet(attr(table, "name"), table)
	columns := o.styles.columns(table)
	row := 0
	for _, source := range odfRows(table) {
		repeats := whole(source.Attr("table:number-rows-repeated"), 1)
		// Blank rows are passed over however often they repeat.
		for i := 0; i < repeats && o.sheetRow(sheet, source, row+i, columns); i++ {
		}
		row += repeats
	}
	b := o.block()
	for _, c := range child(table, "shapes").Children {
		if c.Name != "" {
			o.drawing(b, c, "frame")
		}
	}
	sheet.add(b.anchored...)
	return sheet
}

// sheetRow adds a row's cells, and reports whether it had any.
func (o odfReader) sheetRow(sheet *Node, source *xmltree.Node, row int, columns []string) bool {
	before, column := len(sheet.Children), 0
	for _, element := range source.Children {
		if !strings.HasSuffix(element.Name, "table-cell") {
			continue
		}
		repeats := whole(element.Attr("table:number-columns-repeated"), 1)
		for i := 0; i < repeats && (len(element.Attrs) > 0 || len(element.Children) > 0); i++ {
			cell := o.cell(element, columns, column+i)
			if cell.Empty() || !o.afford(1) {
				break
			}
			cell.Name = cellName(column+i, row)
			sheet.add(cell)
		}
		column += repeats
	}
	return len(sheet.Children) > before && o.err == nil
}

func (o odfReader) cell(element *xmltree.Node, columns []string, column int) *Node {
	cell := &Node{Element: element}
	switch element.Attr("office:value-type") {
	case "float", "percentage", "currency":
		cell.Text = number(element.Attr("office:value"))
	case "date":
		cell.Text = strings.TrimSuffix(element.Attr("office:date-value"), "T00:00:00")
	case "boolean":
		cell.Text = strings.ToUpper(element.Attr("office:boolean-value"))
	}
	if cell.Text == "" || len(element.Children) > 1 {
		b := o.paragraphs(&block{}, element, nil)
		cell.Text = cmp.Or(cell.Text, b.text())
		cell.add(b.anchored...)
	}
	if formula := element.Attr("table:formula"); formula != "" {
		setFormula(cell, odfFormula(formula))
	}
	if o.Formatting && !cell.Empty() {
		style := element.Attr("table:style-name")
		if style == "" && column < len(columns) {
			style = columns[column]
		}
		if l := o.styles.look("table-cell", style); len(l) > 0 {
			addFormat(cell, func(property string) string { return l[property] })
		}
	}
	return cell
}

var odfFormulaPart = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|;`)

// odfFormula spells of:=SUM([.A1:.A3];2) as a person types it: =SUM(A1:A3,2).
func odfFormula(stored string) string {
	if at := strings.IndexByte(stored, '='); at >= 0 {
		stored = stored[at:]
	}
	return odfFormulaPart.ReplaceAllStringFunc(stored, func(part string) string {
		switch part[0] {
		case ';':
			return ","
		case '[':
			return strings.ReplaceAll(strings.TrimPrefix(part[1:len(part)-1], "."), ":.", ":")
		}
		return part
	})
}

package content

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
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
	sources, stored := odfRows(table), 0
	for _, source := range sources {
		stored += len(source.Children)
	}
	sheet.Children = slices.Grow(sheet.Children, stored)
	row := 0
	var runs []cellRun
	for _, source := range sources {
		repeats := whole(source.Attr("table:number-rows-repeated"), 1)
		runs = o.cellRuns(runs[:0], source, repeats)
		// Blank rows are passed over however often they repeat.
		for i := 0; i < repeats && len(runs) > 0; i++ {
			for _, run := range runs {
				o.addCells(sheet, run, row+i, columns)
			}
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

// A cellRun is a cell that a row stores once for some columns.
type cellRun struct {
	cell            *Node
	column, columns int
	repeated        bool
}

// cellRuns appends what is not blank in a row that stands for so many rows.
func (o odfReader) cellRuns(runs []cellRun, source *xmltree.Node, rows int) []cellRun {
	column := 0
	for _, element := range source.Children {
		if !strings.HasSuffix(element.Name, "table-cell") {
			continue
		}
		cell, columns := o.cell(element), whole(element.Attr("table:number-columns-repeated"), 1)
		if copies := min(rows*columns, maxExpansion); columns > 0 && !cell.Empty() {
			if copies > 1 && !o.spend(copies*cell.weight()) {
				return nil
			}
			runs = append(runs, cellRun{cell, column, columns, copies > 1})
		}
		column += columns
	}
	return runs
}

func (o odfReader) addCells(sheet *Node, run cellRun, row int, columnStyles []string) {
	for column := run.column; column < run.column+run.columns; column++ {
		cell := run.cell
		if run.repeated {
			cell = cell.clone()
		}
		cell.Name = cellName(column, row)
		sheet.add(cell)
		if !o.Formatting {
			continue
		}
		style := cell.Element.Attr("table:style-name")
		if style == "" && column < len(columnStyles) {
			style = columnStyles[column]
		}
		if l := o.styles.look("table-cell", style); len(l) > 0 {
			addFormat(cell, func(property string) string { return l[property] })
		}
	}
}

var booleans = map[string]string{"0": "FALSE", "1": "TRUE", "false": "FALSE", "true": "TRUE"}

func (o odfReader) cell(element *xmltree.Node) *Node {
	cell := &Node{Element: element}
	switch element.Attr("office:value-type") {
	case "float", "percentage", "currency":
		cell.Text = number(element.Attr("office:value"))
	case "date":
		cell.Text = strings.TrimSuffix(element.Attr("office:date-value"), "T00:00:00")
	case "boolean":
		cell.Text = booleans[element.Attr("office:boolean-value")]
	}
	// A value's one child is how it is displayed.
	if cell.Text == "" || len(element.Children) > 1 {
		b := o.paragraphs(&block{}, element, nil)
		cell.Text = cmp.Or(cell.Text, b.text())
		cell.add(b.anchored...)
	}
	if formula := element.Attr("table:formula"); formula != "" {
		setFormula(cell, odfFormula(formula))
	}
	return cell
}

var (
	odfFormulaPart = regexp.MustCompile(`"[^"]*"|\[[^\[\]]*\]|;`)
	odfSheetName   = regexp.MustCompile(`(^|:)\$?((?:'[^']*')+|[^.:']+)\.`)
)

// odfFormula spells of:=SUM([.A1:.A3];[$Tax.B2]) as XLSX does: =SUM(A1:A3,Tax!B2).
func odfFormula(stored string) string {
	if at := strings.IndexByte(stored, '='); at >= 0 {
		stored = stored[at:]
	}
	return odfFormulaPart.ReplaceAllStringFunc(stored, func(part string) string {
		switch part[0] {
		case ';':
			return ","
		case '[':
			reference := strings.ReplaceAll(strings.TrimPrefix(part[1:len(part)-1], "."), ":.", ":")
			if !strings.Contains(reference, ".") {
				return reference
			}
			return odfSheetName.ReplaceAllString(reference, "$1$2!")
		}
		return part
	})
}

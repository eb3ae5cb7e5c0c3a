package odf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

func (o odfReader) sheet(table *xmltree.Node) *content.Node {
	sheet := grid.NewSheet(table.Get("name"), table)
	columns := o.styles.columns(table)
	sources, stored := odfRows(table), 0
	for _, source := range sources {
		stored += len(source.Children)
	}
	sheet.Children = slices.Grow(sheet.Children, stored)
	row := 0
	var runs []cellRun
	for _, source := range sources {
		repeats := content.Count(source.Attr("table:number-rows-repeated"), 1)
		runs = o.cellRuns(runs[:0], source, repeats)
		// Blank rows are passed over however often they repeat.
		for i := 0; i < repeats && len(runs) > 0; i++ {
			for _, run := range runs {
				o.addCells(sheet, run, row+i, columns)
			}
		}
		row += repeats
	}
	b := prose.NewBlock(o.Options)
	for _, c := range table.Child("shapes").Children {
		if c.Name != "" {
			o.drawing(b, c, "frame")
		}
	}
	sheet.Add(b.Anchored...)
	return sheet
}

// A cellRun is a cell that a row stores once for some columns.
type cellRun struct {
	cell            *content.Node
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
		cell, columns := o.cell(element), content.Count(element.Attr("table:number-columns-repeated"), 1)
		if copies := min(rows*columns, reading.MaxExpansion); columns > 0 && !cell.Empty() {
			if copies > 1 && !o.Spend(copies*reading.Weight(cell)) {
				return nil
			}
			runs = append(runs, cellRun{cell, column, columns, copies > 1})
		}
		column += columns
	}
	return runs
}

func (o odfReader) addCells(sheet *content.Node, run cellRun, row int, columnStyles []string) {
	for column := run.column; column < run.column+run.columns; column++ {
		cell := run.cell
		if run.repeated {
			cell = cell.Clone()
		}
		cell.Name = content.CellName(column, row)
		sheet.Add(cell)
		if !o.Reads(content.Basic | content.Look) {
			continue
		}
		style := cell.Element.Attr("table:style-name")
		if style == "" && column < len(columnStyles) {
			style = columnStyles[column]
		}
		if l := o.styles.look("table-cell", style); len(l) > 0 {
			prose.AddFormat(cell, func(property string) string { return l[property] })
		}
	}
}

func (o odfReader) cell(element *xmltree.Node) *content.Node {
	cell := &content.Node{Traits: content.Cell, Element: element}
	switch element.Attr("office:value-type") {
	case "float", "percentage", "currency":
		cell.Text = content.SpellNumber(element.Attr("office:value"))
	case "date":
		cell.Text = strings.TrimSuffix(element.Attr("office:date-value"), "T00:00:00")
	case "boolean":
		cell.Text = grid.Booleans[element.Attr("office:boolean-value")]
	}
	// A value's one child is how it is displayed.
	if cell.Text == "" || len(element.Children) > 1 {
		b := o.paragraphs(&prose.Block{}, element, nil)
		cell.Text = cmp.Or(cell.Text, b.Text())
		cell.Add(b.Anchored...)
	}
	if formula := element.Attr("table:formula"); formula != "" {
		grid.SetFormula(cell, odfFormula(formula))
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

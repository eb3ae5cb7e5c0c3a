package odf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A workbook reads a spreadsheet.
type workbook struct {
	*reader
	book       *grid.Book
	cellStyles map[string]*grid.Style
	// validated holds the cells of the sheet being read that have each validation, by its name.
	validated map[string][]content.Area
}

func (o *reader) workbook(root *content.Node, element *xmltree.Node) {
	w := &workbook{reader: o, book: &grid.Book{Source: o.Source}, cellStyles: map[string]*grid.Style{}}
	views := xmltree.Nothing
	if o.detailed() {
		w.book.Default = w.style("Default").Look
		views = cmp.Or(append(o.document.All("settings"), o.Part("settings.xml"))...)
	}
	context := []*xmltree.Node{o.stylesPart.Child("styles"), o.document.Child("automatic-styles"), o.document.Child("font-face-decls")}
	for _, table := range element.All("table") {
		for _, column := range lines(table, "column", 0) {
			context = append(context, column.Node)
		}
	}
	w.book.DependOn(nil, context...)
	for _, table := range element.All("table") {
		sheet := w.sheet(table)
		if o.detailed() {
			w.layout(sheet, table, views)
			w.rules(sheet, table, element)
			w.pivots(sheet, element)
		}
		root.Add(sheet.Done())
	}
	addNames(root, element)
	prose.AddFormat(root, w.book.Default)
}

func (w *workbook) sheet(table *xmltree.Node) *grid.Sheet {
	sheet := w.book.NewSheet(table.Get("name"), table)
	w.validated = map[string][]content.Area{}
	columns, row := w.columns(sheet, table), 0
	var runs []cellRun
	for _, source := range lines(table, "row", 0) {
		count := content.Count(source.Attr(rowRepeats), 1)
		if w.detailed() {
			sheet.AddRows(w.rowLines(source, row, count))
		}
		sheet.ReadRow(source.Node, row, func(unfolded *xmltree.Node) bool {
			runs = w.cellRuns(runs[:0], sheet, unfolded, content.Area{Row: row, LastRow: row + count - 1}, columns)
			// Blank rows are passed over however often they repeat.
			for i := 0; i < count && len(runs) > 0; i++ {
				for _, run := range runs {
					w.addCells(sheet, run, row+i, columns)
				}
			}
			return count == 1 && len(w.validated) == 0
		})
		row += count
	}
	b := w.block()
	for _, c := range table.Child("shapes").Children {
		if c.Name != "" {
			w.drawing(b, c, "frame")
		}
	}
	sheet.Add(b.Anchored...)
	return sheet
}

// A cellRun is a cell that a row stores once for some columns.
type cellRun struct {
	cell            content.Node
	column, columns int
	repeated        bool
	// words is the look of a text whose words have styles of their own.
	words *prose.Block
}

// wholeLine is how many repeats of an empty cell are taken for a whole row or column.
const wholeLine = 200

// cellRuns appends what is not blank in a row, which stands for the rows of an area.
func (w *workbook) cellRuns(runs []cellRun, sheet *grid.Sheet, source *xmltree.Node, area content.Area, columnStyles []string) []cellRun {
	rows := area.LastRow - area.Row + 1
	for _, element := range source.Children {
		if !strings.HasSuffix(element.Name, "table-cell") {
			continue
		}
		run := w.cell(element)
		run.column, run.columns = area.Column, content.Count(element.Attr(columnRepeats), 1)
		area.LastColumn = area.Column + run.columns - 1
		if copies := min(rows*run.columns, reading.MaxExpansion); copies > 0 && !run.cell.Empty() {
			if run.repeated = copies > 1; run.repeated && !w.Spend(copies*reading.Weight(&run.cell)) {
				return nil
			}
			runs = append(runs, run)
		} else if w.detailed() {
			w.addBlanks(sheet, element, area, columnStyles)
		}
		if name := element.Attr("table:content-validation-name"); name != "" {
			w.validated[name] = append(w.validated[name], area)
		}
		if columns, rows := spanned(element); columns*rows > 1 {
			sheet.Merge(content.Area{Column: area.Column, Row: area.Row, LastColumn: area.Column + columns - 1, LastRow: area.Row + rows - 1})
		}
		area.Column += run.columns
	}
	return runs
}

func (w *workbook) addBlanks(sheet *grid.Sheet, element *xmltree.Node, area content.Area, columnStyles []string) {
	whole := area.LastColumn-area.Column >= wholeLine || area.LastRow-area.Row >= wholeLine
	if name := element.Attr("table:style-name"); name != "" {
		sheet.AddBlank(area, w.style(name), whole)
		return
	}
	for column := area.Column; column <= min(area.LastColumn, area.Column+wholeLine, len(columnStyles)-1); column++ {
		one := content.Area{Column: column, Row: area.Row, LastColumn: column, LastRow: area.LastRow}
		sheet.AddBlank(one, w.style(columnStyles[column]), true)
	}
}

func (w *workbook) addCells(sheet *grid.Sheet, run cellRun, row int, columnStyles []string) {
	for column := run.column; column < run.column+run.columns; column++ {
		cell := run.cell
		if run.repeated {
			cell = *cell.Clone()
		}
		var style *grid.Style
		if name := cell.Element.Attr("table:style-name"); name == "" && column < len(columnStyles) {
			style = w.style(columnStyles[column])
		} else if w.detailed() {
			style = w.style(name)
		}
		if run.words != nil {
			words := prose.Block{Runs: slices.Clone(run.words.Runs)}
			for i := range words.Runs {
				words.Runs[i].Look = over(style.Look, words.Runs[i].Look)
			}
			style = grid.NewStyle(style.Look.With(words.Look()), "")
		}
		sheet.AddCell(column, row, cell, style)
	}
}

func (w *workbook) cell(element *xmltree.Node) cellRun {
	run := cellRun{cell: content.Node{Element: element}}
	cell := &run.cell
	switch element.Attr("office:value-type") {
	case "float", "percentage", "currency":
		cell.Text, cell.Type = content.SpellNumber(element.Attr("office:value")), content.Number
	case "date":
		cell.Text, cell.Type = strings.TrimSuffix(element.Attr("office:date-value"), "T00:00:00"), content.Date
	case "time":
		total := int(math.Round(seconds(element.Attr("office:time-value"))))
		cell.Text, cell.Type = fmt.Sprintf("%02d:%02d:%02d", total/3600, total/60%60, total%60), content.Date
	case "boolean":
		cell.Text, cell.Type = grid.Booleans[element.Attr("office:boolean-value")], content.Boolean
	}
	// A value's one child is how it is displayed.
	if cell.Text == "" && len(element.Children) > 0 || len(element.Children) > 1 {
		b := w.paragraphs(&prose.Block{}, element, nil, list{})
		if cell.Text == "" {
			cell.Text, cell.Type = b.Text(), content.Plain
		}
		if cell.Add(b.Anchored...); w.detailed() && slices.ContainsFunc(b.Runs, func(r prose.Run) bool { return r.Look != nil }) {
			run.words = b
		}
	}
	if stored := element.Attr("table:formula"); stored != "" {
		grid.SetFormula(cell, formula(stored))
	}
	return run
}

// columns notes their widths, and lists the style that each gives to cells that name none.
func (w *workbook) columns(sheet *grid.Sheet, table *xmltree.Node) (styles []string) {
	const usualWidth = 2.258
	for _, column := range lines(table, "column", 0) {
		if !w.detailed() {
			return nil
		}
		l := grid.Lines{First: len(styles), Count: min(repeats(column.Node, columnRepeats), mostColumns-len(styles)), Hidden: isHidden(column.Node), Level: column.level}
		if width := cm(w.chain("table-column", column.Get("style-name")).get("table-column", "column-width")); math.Abs(width-usualWidth) > 0.05 {
			l.Size = width
		}
		sheet.AddColumns(l)
		styles = append(styles, slices.Repeat([]string{column.Get("default-cell-style-name")}, l.Count)...)
	}
	return styles
}

func (w *workbook) rowLines(row line, first, count int) grid.Lines {
	l := grid.Lines{First: first, Count: count, Hidden: isHidden(row.Node), Level: row.level}
	if properties := w.element("table-row", row.Attr("table:style-name")).Child("table-row-properties"); properties.Attr("style:use-optimal-row-height") == "false" {
		l.Size = cm(properties.Attr("style:row-height"))
	}
	return l
}

func isHidden(line *xmltree.Node) bool {
	return line.Attr("table:visibility") == "collapse" || line.Attr("table:visibility") == "filter"
}

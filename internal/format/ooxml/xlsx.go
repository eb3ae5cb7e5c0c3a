package ooxml

import (
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// A workbook reads SpreadsheetML.
type workbook struct {
	*reader
	book       *grid.Book
	main       *part
	colours    palette
	stylesheet *xmltree.Node
	styles     []*grid.Style
	strings    []sharedText
	// formulas holds the first cell of each formula that a range of cells shares.
	formulas map[string]sharedFormula
	spilled  content.Area
}

type sharedText struct {
	text    string
	element *xmltree.Node
}

type sharedFormula struct {
	text        string
	column, row int
}

func (r *reader) xlsx() content.Format {
	root, main := r.File.Root, r.take("xl/workbook.xml")
	w := &workbook{reader: r, main: main, colours: r.palette(main), stylesheet: xmltree.Nothing}
	w.book = &grid.Book{Source: r.Source, Serials: true, From1904: isOn(main.Child("workbookPr").Get("date1904"))}
	texts := r.Part(main.first("sharedStrings"))
	for _, each := range texts.All("si") {
		w.strings = append(w.strings, sharedText{cellText(each), each})
	}
	if r.detailed() {
		w.readStyles()
	}
	w.book.DependOn(texts, w.stylesheet, w.colours.theme, main.Child("workbookPr"))
	for _, entry := range main.Child("sheets").All("sheet") {
		w.formulas, w.spilled = map[string]sharedFormula{}, content.Area{LastRow: -1}
		root.Add(w.sheet(entry, r.take(r.follow(main, entry))))
	}
	sheets := root.Children
	for _, name := range main.Child("definedNames").All("definedName") {
		parent := root
		if index := content.Count(name.Get("localSheetId"), len(sheets)); index < len(sheets) {
			parent = sheets[index]
		}
		if !isOn(name.Get("hidden")) && !strings.Contains(name.Get("name"), "_FilterDatabase") {
			grid.AddName(parent, strings.TrimPrefix(name.Get("name"), "_xlnm."), name.WholeText(), name)
		}
	}
	// Where looks are read, each date is spelled as its day.
	if w.book.From1904 && !r.Reads(content.Look) {
		root.AddText("epoch", "1904")
	}
	prose.AddFormat(root, w.book.Default)
	return "sheets"
}

func (w *workbook) sheet(entry *xmltree.Node, p *part) *content.Node {
	sheet, row := w.book.NewSheet(entry.Get("name"), entry), -1
	columnStyles := w.columns(sheet, p)
	for _, source := range p.Child("sheetData").Children {
		if source.Local() == "row" {
			row = content.Count(source.Attr("r"), row+2) - 1
			w.row(sheet, source, max(0, row), columnStyles)
		}
	}
	for _, note := range w.Part(p.first("comments")).Child("commentList").All("comment") {
		if text := cellText(note.Child("text")); text != "" {
			sheet.Add(&content.Node{Name: "comment", Text: note.Get("ref") + ": " + text, Element: note})
		}
	}
	w.drawings(sheet, p)
	if w.detailed() {
		if state := entry.Get("state"); state != "" && state != "visible" {
			sheet.AddIn(content.Basic|content.Layout, "hidden", prose.Yes)
		}
		w.layout(sheet, p)
		w.rules(sheet, p)
		w.pivots(sheet, p)
	}
	return sheet.Done()
}

func (w *workbook) row(sheet *grid.Sheet, source *xmltree.Node, row int, columnStyles func(int) *grid.Style) {
	var rowStyle *grid.Style
	if w.detailed() {
		lines := grid.Lines{First: row, Count: 1, Hidden: isOn(source.Attr("hidden")), Level: content.Count(source.Attr("outlineLevel"), 0)}
		if isOn(source.Attr("customHeight")) {
			lines.Size = twips(source.Attr("ht")) * 20
		}
		if sheet.AddRows(lines); isOn(source.Attr("customFormat")) {
			rowStyle = w.style(source.Attr("s"))
		}
	}
	sheet.Unshared = row <= w.spilled.LastRow
	sheet.ReadRow(source, row, func(unfolded *xmltree.Node) bool {
		w.cells(sheet, unfolded, row, func(column int, style *grid.Style) bool { return style == rowStyle || style == columnStyles(column) })
		return !sheet.Unshared
	})
}

// cells reads those of a row. Whole reports whether a style is that of the whole row or column.
func (w *workbook) cells(sheet *grid.Sheet, source *xmltree.Node, row int, whole func(column int, style *grid.Style) bool) {
	column := -1
	for _, element := range source.Children {
		if element.Local() != "c" {
			continue
		}
		if at, _, ok := content.Address(element.Attr("r")); ok {
			column = at
		} else {
			column++
		}
		if cell, style := w.cell(element, column, row); !cell.Empty() {
			sheet.AddCell(column, row, cell, style)
		} else if style.Paints() {
			sheet.AddBlank(content.Area{Column: column, Row: row, LastColumn: column, LastRow: row}, style, whole(column, style))
		}
	}
}

func (w *workbook) cell(element *xmltree.Node, column, row int) (content.Node, *grid.Style) {
	cell, style, rich := content.Node{}, w.style(element.Attr("s")), xmltree.Nothing
	switch stored := element.Child("v").WholeText(); element.Attr("t") {
	case "s":
		if index := content.Count(stored, len(w.strings)); index < len(w.strings) && w.SpendText(w.strings[index].text, 1) {
			cell.Text, rich = w.strings[index].text, w.strings[index].element
		}
	case "inlineStr":
		cell.Text, rich = cellText(element.Child("is")), element.Child("is")
	case "b":
		cell.Text, cell.Type = grid.Booleans[stored], content.Boolean
	case "d":
		if cell.Text = w.book.SerialOf(stored); cell.Text != stored {
			cell.Type = content.Number
		}
	case "", "n":
		cell.Text, cell.Type = content.SpellNumber(stored), content.Number
	default:
		cell.Text = unescape(stored)
	}
	if cell.Text == "" {
		cell.Type = content.Plain
	}
	if formula := w.formula(element.Child("f"), column, row); formula != "" {
		grid.SetFormula(&cell, "="+formula)
	}
	// One formula may fill the cells beside and below its own.
	if area, ok := content.ParseArea(element.Child("f").Attr("ref")); ok && element.Child("f").Attr("t") == "array" {
		w.spilled = area
	} else if a := w.spilled; a.Column <= column && column <= a.LastColumn && a.Row <= row && row <= a.LastRow {
		cell.Traits |= content.Computed
	}
	if style != nil && rich.Child("r").Exists() && w.SpendNodes(len(rich.Children)) {
		style = w.richStyle(style, rich)
	}
	return cell, style
}

func cellText(element *xmltree.Node) string {
	texts := []string{element.Child("t").WholeText()}
	for _, run := range element.Children {
		if run.Local() == "r" {
			texts = append(texts, run.Child("t").WholeText())
		}
	}
	return strings.TrimRight(unescape(strings.Join(texts, "")), xmltree.Blanks)
}

var (
	escaped  = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// unescape reads _x000D_, by which a cell holds a character that XML cannot.
func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(code string) string {
			character, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(character))
		})
	}
	return lineEnds.Replace(text)
}

// shiftWeight is how much more it costs to move a formula than to copy a text of its length.
const shiftWeight = 4

func (w *workbook) formula(element *xmltree.Node, column, row int) string {
	text := element.WholeText()
	if element.Attr("t") != "shared" {
		return text
	}
	if text != "" {
		w.formulas[element.Attr("si")] = sharedFormula{text, column, row}
		return text
	}
	first := w.formulas[element.Attr("si")]
	if !w.SpendText(first.text, shiftWeight) {
		return ""
	}
	return grid.Shift(first.text, column-first.column, row-first.row)
}

package ooxml

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

type xlsxReader struct {
	*reader
	strings []string
	looks   []prose.Look
	// shared holds the first cell of each formula that a range of cells shares.
	shared map[string]sharedFormula
}

type sharedFormula struct {
	text        string
	column, row int
}

func (r *reader) xlsx() content.Format {
	const main = "xl/workbook.xml"
	links := r.relations(main)
	x := xlsxReader{reader: r}
	for _, each := range r.Part(links.first("sharedStrings")).All("si") {
		x.strings = append(x.strings, richText(each))
	}
	if r.Reads(content.Basic | content.Look) {
		x.looks = xlsxLooks(r.Part(links.first("styles")))
	}
	for _, entry := range r.Part(main).Child("sheets").All("sheet") {
		x.shared = map[string]sharedFormula{}
		r.File.Root.Add(x.sheet(entry, r.follow(links, entry)))
	}
	return content.Sheets
}

func (x xlsxReader) sheet(entry *xmltree.Node, part string) *content.Node {
	sheet, row := grid.NewSheet(entry.Get("name"), entry), -1
	for _, source := range x.Part(part).Child("sheetData").All("row") {
		row = content.Count(source.Attr("r"), row+2) - 1
		column := -1
		for _, element := range source.Children {
			if xmltree.Local(element.Name) != "c" {
				continue
			}
			if at, _, ok := content.Address(element.Attr("r")); ok {
				column = at
			} else {
				column++
			}
			if cell := x.cell(element, column, row); !cell.Empty() {
				sheet.Add(cell)
			}
		}
	}
	links := x.relations(part)
	for _, note := range x.Part(links.first("comments")).Child("commentList").All("comment") {
		if text := richText(note.Child("text")); text != "" {
			sheet.Add(&content.Node{Name: "comment", Text: note.Get("ref") + ": " + text, Element: note})
		}
	}
	for _, anchor := range x.Part(links.first("drawing")).Children {
		if anchor.Name != "" {
			sheet.Add(prose.Picture(anchor))
		}
	}
	return sheet
}

func (x xlsxReader) cell(element *xmltree.Node, column, row int) *content.Node {
	cell := &content.Node{Name: content.CellName(column, row), Traits: content.Cell, Element: element}
	switch stored := element.Child("v").WholeText(); element.Attr("t") {
	case "s":
		if index := content.Count(stored, len(x.strings)); index < len(x.strings) && x.SpendText(x.strings[index], 1) {
			cell.Text = x.strings[index]
		}
	case "inlineStr":
		cell.Text = richText(element.Child("is"))
	case "b":
		cell.Text = grid.Booleans[stored]
	case "", "n":
		cell.Text = content.SpellNumber(stored)
	default:
		cell.Text = stored
	}
	// A boolean may be saved as the formula TRUE().
	if formula := x.formula(element.Child("f"), column, row); formula != "" && formula != cell.Text+"()" {
		grid.SetFormula(cell, "="+formula)
	}
	if l := lookAt(x.looks, element.Attr("s")); len(l) > 0 && !cell.Empty() {
		prose.AddFormat(cell, func(property string) string { return l[property] })
	}
	return cell
}

func richText(element *xmltree.Node) string {
	b := &prose.Block{}
	b.Write(element.Child("t").WholeText(), nil)
	for _, run := range element.All("r") {
		b.Write(run.Child("t").WholeText(), nil)
	}
	return b.Text()
}

// shiftWeight is how much more it costs to move a formula than to copy a text of its length.
const shiftWeight = 4

func (x xlsxReader) formula(element *xmltree.Node, column, row int) string {
	text := element.WholeText()
	if element.Attr("t") != "shared" {
		return text
	}
	if text != "" {
		x.shared[element.Attr("si")] = sharedFormula{text, column, row}
		return text
	}
	first := x.shared[element.Attr("si")]
	if !x.SpendText(first.text, shiftWeight) {
		return ""
	}
	return shiftFormula(first.text, column-first.column, row-first.row)
}

var (
	formulaPart   = regexp.MustCompile(`"[^"]*"|'[^']*'|[A-Za-z0-9_.$]+[(!]?`)
	cellReference = regexp.MustCompile(`^(\$?)([A-Z]{1,3})(\$?)([1-9][0-9]{0,6})$`)
)

// shiftFormula moves a formula's relative references, as copying it to another cell does.
func shiftFormula(formula string, columns, rows int) string {
	return formulaPart.ReplaceAllStringFunc(formula, func(part string) string {
		match := cellReference.FindStringSubmatch(part)
		if match == nil {
			return part
		}
		column, row, _ := content.Address(match[2] + match[4])
		if match[1] == "" {
			column = max(0, column+columns)
		}
		if match[3] == "" {
			row = max(0, row+rows)
		}
		return match[1] + content.ColumnName(column) + match[3] + strconv.Itoa(row+1)
	})
}

// builtinNumbers are the common formats that a file names by number alone.
var builtinNumbers = map[string]string{"0": "General", "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}

func xlsxLooks(styles *xmltree.Node) []prose.Look {
	var fonts, fills, looks []prose.Look
	for _, font := range styles.Child("fonts").All("font") {
		l := prose.Look{}
		toggles(l, font)
		l.Take("size", font.Child("sz").Get("val"))
		l.Take("font", font.Child("name").Get("val"))
		l.Take("color", rgb(font.Child("color")))
		fonts = append(fonts, l)
	}
	for _, fill := range styles.Child("fills").All("fill") {
		l := prose.Look{}
		l.Take("highlight", rgb(fill.Child("patternFill", "fgColor")))
		fills = append(fills, l)
	}
	codes := maps.Clone(builtinNumbers)
	for _, format := range styles.Child("numFmts").All("numFmt") {
		codes[format.Get("numFmtId")] = format.Get("formatCode")
	}
	for _, style := range styles.Child("cellXfs").All("xf") {
		l := prose.Look{}
		l.Take("align", style.Child("alignment").Get("horizontal"))
		code, ok := codes[style.Get("numFmtId")]
		if !ok {
			code = style.Get("numFmtId")
		}
		if code != "General" {
			l["number"] = content.Clip(code, prose.LongestLook)
		}
		looks = append(looks, l.With(lookAt(fonts, style.Get("fontId"))).With(lookAt(fills, style.Get("fillId"))))
	}
	return looks
}

func lookAt(looks []prose.Look, index string) prose.Look {
	if at := content.Count(index, 0); at < len(looks) {
		return looks[at]
	}
	return nil
}

// rgb drops the alpha from a colour.
func rgb(color *xmltree.Node) string {
	if argb := color.Get("rgb"); len(argb) == 8 && strings.Trim(argb, "0123456789abcdefABCDEF") == "" {
		return argb[2:]
	}
	return ""
}

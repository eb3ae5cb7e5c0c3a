package content

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"rea/internal/parse/xmltree"
)

type xlsxReader struct {
	*reader
	strings []string
	looks   []look
	// shared holds the first cell of each formula that a range of cells shares.
	shared map[string]sharedFormula
}

type sharedFormula struct {
	text        string
	column, row int
}

func (r *reader) xlsx() Format {
	const main = "xl/workbook.xml"
	links := r.relations(main)
	x := xlsxReader{reader: r}
	for _, each := range children(r.take(links.first("sharedStrings")), "si") {
		x.strings = append(x.strings, richText(each))
	}
	if r.Formatting {
		x.looks = xlsxLooks(r.take(links.first("styles")))
	}
	for _, entry := range children(child(r.take(main), "sheets"), "sheet") {
		x.shared = map[string]sharedFormula{}
		r.file.Root.add(x.sheet(entry, r.follow(links, entry)))
	}
	return Sheets
}

func (x xlsxReader) sheet(entry *xmltree.Node, part string) *Node {
	sheet, row := newSheet(attr(entry, "name"), entry), -1
	for _, source := range children(child(x.take(part), "sheetData"), "row") {
		row = whole(source.Attr("r"), row+2) - 1
		column := -1
		for _, element := range source.Children {
			if local(element.Name) != "c" {
				continue
			}
			if at, _, ok := Address(element.Attr("r")); ok {
				column = at
			} else {
				column++
			}
			if cell := x.cell(element, column, row); !cell.Empty() {
				sheet.add(cell)
			}
		}
	}
	links := x.relations(part)
	for _, note := range children(child(x.take(links.first("comments")), "commentList"), "comment") {
		if text := richText(child(note, "text")); text != "" {
			sheet.add(&Node{Name: "comment", Text: attr(note, "ref") + ": " + text, Element: note})
		}
	}
	for _, anchor := range x.take(links.first("drawing")).Children {
		if anchor.Name != "" {
			sheet.add(picture(anchor))
		}
	}
	return sheet
}

func (x xlsxReader) cell(element *xmltree.Node, column, row int) *Node {
	cell := &Node{Name: cellName(column, row), Element: element}
	switch stored := wholeText(child(element, "v")); element.Attr("t") {
	case "s":
		if index := whole(stored, len(x.strings)); index < len(x.strings) && x.spendText(x.strings[index], 1) {
			cell.Text = x.strings[index]
		}
	case "inlineStr":
		cell.Text = richText(child(element, "is"))
	case "b":
		cell.Text = booleans[stored]
	case "", "n":
		cell.Text = number(stored)
	default:
		cell.Text = stored
	}
	// A boolean may be saved as the formula TRUE().
	if formula := x.formula(child(element, "f"), column, row); formula != "" && formula != cell.Text+"()" {
		setFormula(cell, "="+formula)
	}
	if l := lookAt(x.looks, element.Attr("s")); len(l) > 0 && !cell.Empty() {
		addFormat(cell, func(property string) string { return l[property] })
	}
	return cell
}

func richText(element *xmltree.Node) string {
	b := &block{}
	b.write(wholeText(child(element, "t")), nil)
	for _, run := range children(element, "r") {
		b.write(wholeText(child(run, "t")), nil)
	}
	return b.text()
}

// shiftWeight is how much more it costs to move a formula than to copy a text of its length.
const shiftWeight = 4

func (x xlsxReader) formula(element *xmltree.Node, column, row int) string {
	text := wholeText(element)
	if element.Attr("t") != "shared" {
		return text
	}
	if text != "" {
		x.shared[element.Attr("si")] = sharedFormula{text, column, row}
		return text
	}
	first := x.shared[element.Attr("si")]
	if !x.spendText(first.text, shiftWeight) {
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
		column, row, _ := Address(match[2] + match[4])
		if match[1] == "" {
			column = max(0, column+columns)
		}
		if match[3] == "" {
			row = max(0, row+rows)
		}
		return match[1] + columnName(column) + match[3] + strconv.Itoa(row+1)
	})
}

// builtinNumbers are the common formats that a file names by number alone.
var builtinNumbers = map[string]string{"0": "General", "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}

func xlsxLooks(styles *xmltree.Node) []look {
	var fonts, fills, looks []look
	for _, font := range children(child(styles, "fonts"), "font") {
		l := look{}
		l.toggles(font)
		l.take("size", attr(child(font, "sz"), "val"))
		l.take("font", attr(child(font, "name"), "val"))
		l.take("color", rgb(child(font, "color")))
		fonts = append(fonts, l)
	}
	for _, fill := range children(child(styles, "fills"), "fill") {
		l := look{}
		l.take("highlight", rgb(child(fill, "patternFill", "fgColor")))
		fills = append(fills, l)
	}
	codes := maps.Clone(builtinNumbers)
	for _, format := range children(child(styles, "numFmts"), "numFmt") {
		codes[attr(format, "numFmtId")] = attr(format, "formatCode")
	}
	for _, style := range children(child(styles, "cellXfs"), "xf") {
		l := look{}
		l.take("align", attr(child(style, "alignment"), "horizontal"))
		code, ok := codes[attr(style, "numFmtId")]
		if !ok {
			code = attr(style, "numFmtId")
		}
		if code != "General" {
			l["number"] = clip(code, longestLook)
		}
		looks = append(looks, l.with(lookAt(fonts, attr(style, "fontId"))).with(lookAt(fills, attr(style, "fillId"))))
	}
	return looks
}

func lookAt(looks []look, index string) look {
	if at := whole(index, 0); at < len(looks) {
		return looks[at]
	}
	return nil
}

// rgb drops the alpha from a colour.
func rgb(color *xmltree.Node) string {
	if argb := attr(color, "rgb"); len(argb) == 8 && strings.Trim(argb, "0123456789abcdefABCDEF") == "" {
		return argb[2:]
	}
	return ""
}

package content

import (
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
)

// A docxReader reads one part of a WordprocessingML document.
type docxReader struct {
	*reader
	links  relations
	styles map[string]docxStyle
	// inField is set from the code of one of docxFields to its end, over the text that it last gave.
	inField bool
}

type docxStyle struct {
	own, named look
	parent     string
}

var docxAsides = map[string]string{"footnotes": "note", "endnotes": "note", "comments": "comment"}

func (r *reader) docx() Format {
	const main = "word/document.xml"
	d := &docxReader{reader: r, links: r.relations(main)}
	if r.Formatting {
		d.styles = docxStyles(r.take(d.links.first("styles")))
	}
	root, seen := r.file.Root, margins{}
	d.body(root, child(r.take(main), "body"))
	for _, link := range d.links.all {
		switch {
		case link.kind == "header" || link.kind == "footer":
			inner, part := d.open(link.target)
			seen.add(root, inner.paragraphs(d.block(), part), link.kind, part)
		case docxAsides[link.kind] != "":
			inner, part := d.open(link.target)
			for _, c := range part.Children {
				b := inner.paragraphs(d.block(), c)
				if len(b.runs) > 0 { // White space parts a note from its number.
					b.runs[0].text = strings.TrimLeft(b.runs[0].text, xmltree.Blanks)
				}
				b.addTo(root, docxAsides[link.kind], c)
			}
		}
	}
	return Document
}

// open returns another part, and a reader for it.
func (d *docxReader) open(part string) (*docxReader, *xmltree.Node) {
	inner := &docxReader{reader: d.reader, links: d.relations(part), styles: d.styles}
	return inner, d.take(part)
}

// docxUnseen hold deleted text, properties, and the second spelling of a drawing.
var docxUnseen = []string{"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr"}

func (d *docxReader) body(body *Node, element *xmltree.Node) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "p":
			b := d.block()
			d.paragraph(b, c)
			b.addParagraph(body, c)
		case name == "tbl":
			table := ooxmlTable(c, func(cell *xmltree.Node) *block { return d.paragraphs(d.block(), cell) })
			table.Traits = Ordered
			body.add(table)
		case !slices.Contains(docxUnseen, name):
			d.body(body, c)
		}
	}
}

// paragraphs reads all the paragraphs within an element into one block.
func (d *docxReader) paragraphs(b *block, element *xmltree.Node) *block {
	for _, c := range element.Children {
		if name := local(c.Name); name == "p" {
			b.breakLine()
			d.paragraph(b, c)
		} else if !slices.Contains(docxUnseen, name) {
			d.paragraphs(b, c)
		}
	}
	return b
}

var docxCharacters = map[string]string{"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}

func (d *docxReader) inline(b *block, element *xmltree.Node, l look) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "t":
			if !d.inField {
				b.write(wholeText(c), l)
			}
		case name == "instrText":
			d.inField = writeField(b, wholeText(c), l) || d.inField
		case name == "fldChar":
			d.inField = d.inField && attr(c, "fldCharType") != "end"
		case name == "fldSimple":
			if !writeField(b, attr(c, "instr"), l) {
				d.inline(b, c, l)
			}
		case docxCharacters[name] != "":
			if attr(c, "type") != "page" {
				b.write(docxCharacters[name], l)
			}
		case name == "txbxContent":
			b.anchor(d.paragraphs(d.block(), c), "frame", c)
		case name == "pic" || name == "chart" || name == "imagedata":
			b.anchored = append(b.anchored, picture(c))
		case name == "hyperlink":
			b.link(d.follow(d.links, c), c)
			d.inline(b, c, l)
		case name == "r" && d.Formatting:
			properties := child(c, "rPr")
			d.inline(b, c, l.with(d.styleLook(attr(child(properties, "rStyle"), "val"), maxStyleDepth)).with(docxLook(c)))
		case !slices.Contains(docxUnseen, name):
			d.inline(b, c, l)
		}
	}
}

func (d *docxReader) paragraph(b *block, element *xmltree.Node) {
	var l look
	if d.Formatting {
		id := attr(child(element, "pPr", "pStyle"), "val")
		l = d.styleLook(id, maxStyleDepth).with(docxLook(element)).with(d.styles[id].named)
	}
	d.inline(b, element, l)
	d.inField = false
}

// docxFields are filled in by the application whenever it lays out a page.
var docxFields = map[string]string{
	"PAGE": "<page-number>", "NUMPAGES": "<page-count>", "DATE": "<date>", "TIME": "<time>",
	"FILENAME": "<file-name>", "NUMWORDS": "<word-count>", "SAVEDATE": "<modification-date>",
}

// writeField writes the stand-in for a field, and reports whether it has one.
func writeField(b *block, code string, l look) bool {
	name, _, _ := strings.Cut(xmltree.Collapse(code), " ")
	b.write(docxFields[name], l)
	return docxFields[name] != ""
}

func docxStyles(part *xmltree.Node) map[string]docxStyle {
	styles := map[string]docxStyle{}
	for _, element := range children(part, "style") {
		style := docxStyle{own: docxLook(element), parent: attr(child(element, "basedOn"), "val")}
		// Word writes "heading 1" and no name for Normal; others write "Heading 1" and "Normal".
		if attr(element, "default") != "1" {
			style.named = look{"style": clip(strings.Replace(attr(child(element, "name"), "val"), "heading", "Heading", 1), longestLook)}
		}
		styles[attr(element, "styleId")] = style
	}
	return styles
}

func (d *docxReader) styleLook(id string, depth int) look {
	style, ok := d.styles[id]
	if !ok || id == "" || depth == 0 {
		return nil
	}
	return d.styleLook(style.parent, depth-1).with(style.own)
}

// docxLook reads the properties of a style, a paragraph or a run.
func docxLook(element *xmltree.Node) look {
	l, text, paragraph := look{}, child(element, "rPr"), child(element, "pPr")
	l.toggles(text)
	l.take("position", attr(child(text, "vertAlign"), "val"))
	l.take("size", points(attr(child(text, "sz"), "val"), 2))
	l.take("font", attr(child(text, "rFonts"), "ascii"))
	l.take("color", attr(child(text, "color"), "val"))
	l.take("highlight", attr(child(text, "shd"), "fill"))
	l.take("highlight", attr(child(text, "highlight"), "val"))
	l.take("align", attr(child(paragraph, "jc"), "val"))
	l.take("indent", attr(child(paragraph, "ind"), "left"))
	l.take("indent", attr(child(paragraph, "ind"), "start"))
	l.take("spacing", attr(child(paragraph, "spacing"), "line"))
	if list := attr(child(paragraph, "numPr", "numId"), "val"); list != "" {
		l.flag("list", list != "0")
	}
	return l
}

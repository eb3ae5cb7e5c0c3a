package content

import (
	"slices"
	"strings"

	"rea/internal/xmltree"
)

// A docxReader reads one part of a WordprocessingML document.
type docxReader struct {
	*reader
	links  relations
	styles map[string]*xmltree.Node
}

func (r *reader) docx() Format {
	const main = "word/document.xml"
	d := docxReader{r, r.relations(main), map[string]*xmltree.Node{}}
	if r.Formatting {
		for _, style := range children(r.part(d.links.first("styles")), "style") {
			d.styles[attr(style, "styleId")] = style
		}
	}
	root := r.file.Root
	d.body(root, child(r.part(main), "body"))
	for _, link := range d.links {
		switch link.kind {
		case "header", "footer":
			addMargin(root, d.in(link.target).paragraphs(d.block(), r.part(link.target)), link.kind, r.part(link.target))
		case "footnotes", "endnotes", "comments":
			name := map[bool]string{true: "comment", false: "note"}[link.kind == "comments"]
			for _, c := range r.part(link.target).Children {
				d.in(link.target).paragraphs(d.block(), c).addTo(root, name, c)
			}
		}
	}
	return Document
}

func (d docxReader) in(part string) docxReader {
	d.links = d.relations(part)
	return d
}

// docxUnseen hold deleted text, codes, properties, and the second spelling of a drawing.
var docxUnseen = []string{"del", "moveFrom", "Fallback", "instrText", "pPr", "rPr", "sdtPr", "sectPr"}

func (d docxReader) body(body *Node, element *xmltree.Node) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "p":
			b := d.block()
			d.inline(b, c, d.paragraphLook(c))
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
func (d docxReader) paragraphs(b *block, element *xmltree.Node) *block {
	for _, c := range element.Children {
		if name := local(c.Name); name == "p" {
			b.breakLine()
			d.inline(b, c, d.paragraphLook(c))
		} else if !slices.Contains(docxUnseen, name) {
			d.paragraphs(b, c)
		}
	}
	return b
}

var docxCharacters = map[string]string{"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}

func (d docxReader) inline(b *block, element *xmltree.Node, l look) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "t":
			b.write(wholeText(c), l)
		case docxCharacters[name] != "":
			if attr(c, "type") != "page" {
				b.write(docxCharacters[name], l)
			}
		case name == "txbxContent":
			b.anchor(d.paragraphs(d.block(), c), "frame", c)
		case name == "pic" || name == "chart" || name == "imagedata":
			b.anchored = append(b.anchored, picture(c))
		case name == "hyperlink":
			b.link(d.links.targetOf(c), c)
			d.inline(b, c, l)
		case name == "r" && d.Formatting:
			properties := child(c, "rPr")
			d.inline(b, c, l.with(d.styleLook(attr(child(properties, "rStyle"), "val"), maxStyleDepth)).with(docxLook(c)))
		case !slices.Contains(docxUnseen, name):
			d.inline(b, c, l)
		}
	}
}

func (d docxReader) paragraphLook(paragraph *xmltree.Node) look {
	if !d.Formatting {
		return nil
	}
	id := attr(child(paragraph, "pPr", "pStyle"), "val")
	l := d.styleLook(id, maxStyleDepth).with(docxLook(paragraph))
	// Word writes "heading 1" and no name for Normal; others write "Heading 1" and "Normal".
	if style := d.styles[id]; style != nil && attr(style, "default") != "1" {
		return l.with(look{"style": strings.Replace(attr(child(style, "name"), "val"), "heading", "Heading", 1)})
	}
	return l
}

func (d docxReader) styleLook(id string, depth int) look {
	style := d.styles[id]
	if style == nil || id == "" || depth == 0 {
		return nil
	}
	return d.styleLook(attr(child(style, "basedOn"), "val"), depth-1).with(docxLook(style))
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

package ooxml

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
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
	own, named prose.Look
	parent     string
}

var docxAsides = map[string]string{"footnotes": "note", "endnotes": "note", "comments": "comment"}

func (r *reader) docx() content.Format {
	const main = "word/document.xml"
	d := &docxReader{reader: r, links: r.relations(main)}
	if r.Reads(content.Basic | content.Look) {
		d.styles = docxStyles(r.Part(d.links.first("styles")))
	}
	root, seen := r.File.Root, prose.Margins{}
	d.body(root, r.Part(main).Child("body"))
	for _, link := range d.links.all {
		switch {
		case link.kind == "header" || link.kind == "footer":
			inner, part := d.open(link.target)
			seen.Add(root, inner.paragraphs(prose.NewBlock(d.Options), part), link.kind, part)
		case docxAsides[link.kind] != "":
			inner, part := d.open(link.target)
			for _, c := range part.Children {
				b := inner.paragraphs(prose.NewBlock(d.Options), c)
				if len(b.Runs) > 0 { // White space parts a note from its number.
					b.Runs[0].Text = strings.TrimLeft(b.Runs[0].Text, xmltree.Blanks)
				}
				b.AddTo(root, docxAsides[link.kind], c)
			}
		}
	}
	return content.Document
}

// open returns another part, and a reader for it.
func (d *docxReader) open(part string) (*docxReader, *xmltree.Node) {
	inner := &docxReader{reader: d.reader, links: d.relations(part), styles: d.styles}
	return inner, d.Part(part)
}

// docxUnseen hold deleted text, properties, and the second spelling of a drawing.
var docxUnseen = []string{"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr"}

func (d *docxReader) body(body *content.Node, element *xmltree.Node) {
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case name == "p":
			b := prose.NewBlock(d.Options)
			d.paragraph(b, c)
			b.AddParagraph(body, c)
		case name == "tbl":
			table := ooxmlTable(c, func(cell *xmltree.Node) *prose.Block { return d.paragraphs(prose.NewBlock(d.Options), cell) })
			table.Traits = content.Ordered
			body.Add(table)
		case !slices.Contains(docxUnseen, name):
			d.body(body, c)
		}
	}
}

// paragraphs reads all the paragraphs within an element into one block.
func (d *docxReader) paragraphs(b *prose.Block, element *xmltree.Node) *prose.Block {
	for _, c := range element.Children {
		if name := xmltree.Local(c.Name); name == "p" {
			b.BreakLine()
			d.paragraph(b, c)
		} else if !slices.Contains(docxUnseen, name) {
			d.paragraphs(b, c)
		}
	}
	return b
}

var docxCharacters = map[string]string{"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}

func (d *docxReader) inline(b *prose.Block, element *xmltree.Node, l prose.Look) {
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case name == "t":
			if !d.inField {
				b.Write(c.WholeText(), l)
			}
		case name == "instrText":
			d.inField = writeField(b, c.WholeText(), l) || d.inField
		case name == "fldChar":
			d.inField = d.inField && c.Get("fldCharType") != "end"
		case name == "fldSimple":
			if !writeField(b, c.Get("instr"), l) {
				d.inline(b, c, l)
			}
		case docxCharacters[name] != "":
			if c.Get("type") != "page" {
				b.Write(docxCharacters[name], l)
			}
		case name == "txbxContent":
			b.Anchor(d.paragraphs(prose.NewBlock(d.Options), c), "frame", c)
		case name == "pic" || name == "chart" || name == "imagedata":
			b.Anchored = append(b.Anchored, prose.Picture(c))
		case name == "hyperlink":
			b.Link(d.follow(d.links, c), c)
			d.inline(b, c, l)
		case name == "r" && d.Reads(content.Basic|content.Look):
			properties := c.Child("rPr")
			d.inline(b, c, l.With(d.styleLook(properties.Child("rStyle").Get("val"), maxStyleDepth)).With(docxLook(c)))
		case !slices.Contains(docxUnseen, name):
			d.inline(b, c, l)
		}
	}
}

func (d *docxReader) paragraph(b *prose.Block, element *xmltree.Node) {
	var l prose.Look
	if d.Reads(content.Basic | content.Look) {
		id := element.Child("pPr", "pStyle").Get("val")
		l = d.styleLook(id, maxStyleDepth).With(docxLook(element)).With(d.styles[id].named)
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
func writeField(b *prose.Block, code string, l prose.Look) bool {
	name, _, _ := strings.Cut(xmltree.Collapse(code), " ")
	b.Write(docxFields[name], l)
	return docxFields[name] != ""
}

func docxStyles(part *xmltree.Node) map[string]docxStyle {
	styles := map[string]docxStyle{}
	for _, element := range part.All("style") {
		style := docxStyle{own: docxLook(element), parent: element.Child("basedOn").Get("val")}
		// Word writes "heading 1" and no name for Normal; others write "Heading 1" and "Normal".
		if element.Get("default") != "1" {
			style.named = prose.Look{"style": content.Clip(strings.Replace(element.Child("name").Get("val"), "heading", "Heading", 1), prose.LongestLook)}
		}
		styles[element.Get("styleId")] = style
	}
	return styles
}

func (d *docxReader) styleLook(id string, depth int) prose.Look {
	style, ok := d.styles[id]
	if !ok || id == "" || depth == 0 {
		return nil
	}
	return d.styleLook(style.parent, depth-1).With(style.own)
}

// docxLook reads the properties of a style, a paragraph or a run.
func docxLook(element *xmltree.Node) prose.Look {
	l, text, paragraph := prose.Look{}, element.Child("rPr"), element.Child("pPr")
	toggles(l, text)
	l.Take("position", text.Child("vertAlign").Get("val"))
	l.Take("size", points(text.Child("sz").Get("val"), 2))
	l.Take("font", text.Child("rFonts").Get("ascii"))
	l.Take("color", text.Child("color").Get("val"))
	l.Take("highlight", text.Child("shd").Get("fill"))
	l.Take("highlight", text.Child("highlight").Get("val"))
	l.Take("align", paragraph.Child("jc").Get("val"))
	l.Take("indent", paragraph.Child("ind").Get("left"))
	l.Take("indent", paragraph.Child("ind").Get("start"))
	l.Take("spacing", paragraph.Child("spacing").Get("line"))
	if list := paragraph.Child("numPr", "numId").Get("val"); list != "" {
		l.Flag("list", list != "0")
	}
	return l
}

const maxStyleDepth = 16

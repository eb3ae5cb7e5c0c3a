package ooxml

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A document reads one part of WordprocessingML.
type document struct {
	*reader
	*wordStyles
	part *part
	// anchors holds, by kind and id, the paragraph in which each note and comment is called for.
	anchors map[string]*prose.Block
	// fields holds the fields that have begun and not ended. One may run over many paragraphs.
	fields []*field
	// inTable is the look that a table's style gives the text of the cell being read.
	inTable prose.Look
}

var asideOfPart = map[string]string{"footnotes": "note", "endnotes": "note", "comments": "comment"}

func (r *reader) docx() content.Format {
	root, main := r.File.Root, r.take("word/document.xml")
	d := &document{reader: r, wordStyles: r.wordStyles(main), part: main, anchors: map[string]*prose.Block{}}
	body := main.Child("body")
	var sections []*xmltree.Node
	for _, c := range body.Children {
		if section := c.Child("pPr", "sectPr"); section.Exists() {
			sections = append(sections, section)
		}
	}
	sections = append(sections, body.Child("sectPr"))
	d.body(root, body, sections)
	seen, settings := prose.Margins{}, r.Part(main.first("settings"))
	// A section that names no header of some type has the one before's.
	margins := map[string]*xmltree.Node{}
	for _, section := range sections {
		for _, c := range slices.Concat(section.All("headerReference"), section.All("footerReference")) {
			margins[c.Local()+c.Get("type")] = c
		}
		d.section(root, section, settings, margins, seen)
	}
	for _, link := range main.links {
		if name := asideOfPart[link.kind]; name != "" {
			d.asides(root, name, d.open(link.target))
		}
	}
	l := prose.Look{"protected": settings.Child("documentProtection").Get("edit")}
	l.Flag("tracks-changes", switchedOn(settings.Child("trackRevisions")))
	if !isOn(settings.Child("documentProtection").Get("enforcement")) {
		l["protected"] = ""
	}
	prose.AddFormat(root, l)
	root.GroupIn(content.View, "view").AddIn(content.View, "zoom", settings.Child("zoom").Get("percent"))
	return "document"
}

// open returns a reader for another part.
func (d *document) open(name string) *document {
	return &document{reader: d.reader, wordStyles: d.wordStyles, part: d.take(name), anchors: d.anchors}
}

func (d *document) asides(root *content.Node, name string, inner *document) {
	for _, c := range inner.part.Children {
		b := inner.paragraphs(prose.NewBlock(d.Options), c)
		if len(b.Runs) > 0 { // White space parts a note from its number.
			b.Runs[0].Text = strings.TrimLeft(b.Runs[0].Text, xmltree.Blanks)
		}
		if b.DropStyle(); name == "comment" {
			b.KeepLooks("bold", "italic", "underline", "strike")
		}
		if b.Text() == "" {
			continue
		}
		node := b.Node(name, c)
		if anchor := d.anchors[c.Local()+c.Get("id")]; anchor != nil {
			prose.Locate(node, anchor.Text())
		}
		if c.Local() == "endnote" {
			node.AddIn(content.Layout, "at-end", prose.Yes)
		}
		root.Add(node)
		root.Add(b.Anchored...)
	}
}

var pagesOfType = map[string]string{"first": "first", "even": "even"}

// section adds a page, and the headers and footers that it shows.
func (d *document) section(root *content.Node, section, settings *xmltree.Node, references map[string]*xmltree.Node, seen prose.Margins) {
	size, margins := section.Child("pgSz"), section.Child("pgMar")
	page := prose.Page{Width: twips(size.Get("w")), Height: twips(size.Get("h")), Columns: content.Count(section.Child("cols").Get("num"), 1), Look: prose.Look{}}
	for i, side := range prose.Sides {
		page.Margins[i] = math.Abs(twips(margins.Get(side)))
	}
	for _, key := range slices.Sorted(maps.Keys(references)) {
		c := references[key]
		name := strings.TrimSuffix(c.Local(), "Reference")
		unused := c.Get("type") == "first" && !switchedOn(section.Child("titlePg")) || c.Get("type") == "even" && !switchedOn(settings.Child("evenAndOddHeaders"))
		if unused {
			continue
		}
		inner := d.open(d.follow(d.part, c))
		seen.Add(root, inner.paragraphs(prose.NewBlock(d.Options), inner.part.Node), name, pagesOfType[c.Get("type")], inner.part.Node)
		// A margin reaches to the header, so that adding a header changes no margin.
		page.Margins[map[string]int{"header": 0, "footer": 2}[name]] = twips(margins.Get(name))
	}
	page.Look.Take("background", strings.TrimPrefix(strings.ToLower(d.part.Child("background").Get("color")), "ffffff"))
	page.Look.Take("first-number", section.Child("pgNumType").Get("start"))
	page.Look.Take("numbering", strings.TrimPrefix(section.Child("pgNumType").Get("fmt"), "decimal"))
	page.Look.Flag("line-numbers", section.Child("lnNumType").Exists())
	page.Look.Flag("first-page-differs", switchedOn(section.Child("titlePg")))
	borders(page.Look, section.Child("pgBorders"))
	if size.Exists() {
		page.AddTo(root)
	}
}

var (
	// unseen holds deleted text, properties, and the second spelling of a drawing.
	unseen = reading.Names("del moveFrom Fallback pPr rPr sdtPr sdtEndPr sectPr tcPr tblPr trPr tblGrid")
	// unread lists the blocks that hold something which no reader takes.
	unread = reading.Names("altChunk subDoc contentPart")
)

func (d *document) body(body *content.Node, element *xmltree.Node, sections []*xmltree.Node) {
	previous := ""
	for _, c := range element.Children {
		switch name := c.Local(); {
		case name == "p":
			b := prose.NewBlock(d.Options)
			d.paragraph(b, c)
			if section := c.Child("pPr", "sectPr"); section.Exists() {
				// A section says how it begins, at its own end.
				if next := slices.Index(sections, section) + 1; val(sections[next%len(sections)], "type") != "continuous" {
					b.Break("page")
				} else if len(b.Runs)+len(b.Anchored) == 0 {
					continue
				}
			}
			b.AddParagraph(body, c)
		case name == "tbl":
			// Tables with nothing between them are shown, and saved, as one.
			if table := d.table(c); previous == "tbl" {
				above := body.Children[len(body.Children)-1]
				above.Add(slices.DeleteFunc(table.Children, func(n *content.Node) bool { return n.Name != "row" })...)
			} else {
				prose.AddTable(body, table, d.Reads(content.Layout))
			}
		case unread[name]:
			body.AddIn(content.Rest, "rest", reading.Gist(c)).Element = c
		case !unseen[name]:
			d.body(body, c, sections)
		}
		previous = cmp.Or(c.Local(), previous)
	}
}

// paragraphs reads all the paragraphs within an element into one block.
func (d *document) paragraphs(b *prose.Block, element *xmltree.Node) *prose.Block {
	for _, c := range element.Children {
		if name := c.Local(); name == "p" {
			b.BreakLine()
			d.paragraph(b, c)
		} else if !unseen[name] {
			d.paragraphs(b, c)
		}
	}
	return b
}

func (d *document) paragraph(b *prose.Block, element *xmltree.Node) {
	var l prose.Look
	if d.detailed() {
		if l = d.paragraphLook(element.Child("pPr"), d.inTable); l[".break"] != "" {
			b.Break("page")
		}
	}
	d.inline(b, element, l)
}

package odf

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// An odfReader reads OpenDocument text, sheets, slides and drawings.
type odfReader struct {
	*reading.Source
	styles odfStyles
}

func readDocument(r *reading.Source, root *content.Node, document, styles *xmltree.Node) content.Format {
	o := odfReader{Source: r}
	if r.Reads(content.Basic | content.Look) {
		o.styles = newODFStyles(styles, document)
	}
	body := document.Child("body")
	switch {
	case body.Child("text").Exists():
		o.body(root, body.Child("text"), nil)
		o.margins(root, styles)
		return content.Document
	case body.Child("spreadsheet").Exists():
		for _, table := range body.Child("spreadsheet").All("table") {
			root.Add(o.sheet(table))
		}
		return content.Sheets
	}
	for _, kind := range []string{"presentation", "drawing"} {
		if pages := body.Child(kind); pages.Exists() {
			for _, page := range pages.All("page") {
				root.Add(o.slide(page))
			}
			return content.Slides
		}
	}
	return ""
}

// odfUnseen are the elements whose paragraphs are not on the page.
var odfUnseen = []string{"tracked-changes", "forms", "note-citation", "desc", "title", "creator", "date", "creator-initials"}

// odfFields are filled in by the application whenever it lays out a page.
var odfFields = []string{"page-number", "page-count", "date", "time", "file-name", "word-count", "modification-date", "modification-time"}

func (o odfReader) body(body *content.Node, element *xmltree.Node, outer prose.Look) {
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case name == "p" || name == "h":
			b := prose.NewBlock(o.Options)
			o.inline(b, c, o.styles.under(outer, "paragraph", c))
			b.AddParagraph(body, c)
		case name == "table":
			body.Add(o.table(c))
		case strings.HasPrefix(c.Name, "draw:"):
			b := prose.NewBlock(o.Options)
			o.drawing(b, c, "frame")
			body.Add(b.Anchored...)
		case name == "list":
			o.body(body, c, o.styles.under(outer, "list-style", c))
		case !slices.Contains(odfUnseen, name):
			o.body(body, c, outer)
		}
	}
}

// paragraphs reads all the paragraphs within an element into one block.
func (o odfReader) paragraphs(b *prose.Block, element *xmltree.Node, outer prose.Look) *prose.Block {
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case name == "p" || name == "h":
			b.BreakLine()
			o.inline(b, c, o.styles.under(outer, "paragraph", c))
		case name == "annotation":
			b.Anchor(o.paragraphs(prose.NewBlock(o.Options), c, nil), "comment", c)
		case strings.HasPrefix(c.Name, "draw:"):
			o.drawing(b, c, "frame")
		case name == "list":
			o.paragraphs(b, c, o.styles.under(outer, "list-style", c))
		case !slices.Contains(odfUnseen, name):
			o.paragraphs(b, c, outer)
		}
	}
	return b
}

func (o odfReader) inline(b *prose.Block, element *xmltree.Node, l prose.Look) {
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case c.Name == "":
			b.Write(odfText(b, c.Text), l)
		case name == "s":
			if count := content.Count(c.Get("c"), 1); o.Spend(count) {
				b.Write(strings.Repeat(" ", count), l)
			}
		case name == "tab":
			b.Write("\t", l)
		case name == "line-break":
			b.Write("\n", l)
		case name == "note":
			b.Anchor(o.paragraphs(prose.NewBlock(o.Options), c, nil), "note", c)
		case name == "annotation":
			b.Anchor(o.paragraphs(prose.NewBlock(o.Options), c, nil), "comment", c)
		case strings.HasPrefix(c.Name, "draw:"):
			o.drawing(b, c, "frame")
		case slices.Contains(odfFields, name) && c.Get("fixed") != "true":
			b.Write("<"+name+">", l)
		case name == "a":
			b.Link(c.Get("href"), c)
			o.inline(b, c, l)
		default:
			o.inline(b, c, o.styles.under(l, "text", c))
		}
	}
}

// odfText collapses white space that lays out the XML. Spaces that count are text:s.
func odfText(b *prose.Block, text string) string {
	if !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	collapsed := xmltree.Collapse("." + text + ".")
	if collapsed = collapsed[1 : len(collapsed)-1]; len(b.Runs) == 0 {
		return strings.TrimLeft(collapsed, " ")
	}
	return collapsed
}

// drawing anchors a frame, a shape or a group of them. Text in one is given the name.
func (o odfReader) drawing(b *prose.Block, element *xmltree.Node, name string) {
	switch kind := xmltree.Local(element.Name); {
	case kind == "g" || kind == "a":
		for _, c := range element.Children {
			if strings.HasPrefix(c.Name, "draw:") {
				o.drawing(b, c, name)
			}
		}
	case element.Child("table").Exists():
		b.Anchored = append(b.Anchored, o.table(element.Child("table")))
		b.Anchored[len(b.Anchored)-1].Traits = 0
	case element.Child("image").Exists() || element.Child("object").Exists():
		b.Anchored = append(b.Anchored, prose.Picture(element))
	case kind == "frame":
		b.Anchor(o.paragraphs(prose.NewBlock(o.Options), element.Child("text-box"), o.styles.drawing(element)), name, element)
	case kind != "page-thumbnail" && kind != "enhanced-geometry":
		inner := o.paragraphs(prose.NewBlock(o.Options), element, o.styles.drawing(element))
		if b.Anchor(inner, name, element); inner.Text() == "" {
			b.Anchored = append(b.Anchored, prose.Shape(element))
		}
	}
}

func (o odfReader) table(element *xmltree.Node) *content.Node {
	table := &content.Node{Name: "table", Traits: content.Ordered, Element: element}
	for _, source := range odfRows(element) {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record, Element: source}
		column := 0
		for _, cell := range source.Children {
			if strings.HasSuffix(cell.Name, "table-cell") {
				o.paragraphs(prose.NewBlock(o.Options), cell, nil).AddTo(row, content.ColumnName(column), cell)
				column += content.Count(cell.Get("number-columns-repeated"), 1)
			}
		}
		table.Add(row)
	}
	return table
}

// odfRows lists a table's rows, which may sit in groups.
func odfRows(element *xmltree.Node) []*xmltree.Node {
	var rows []*xmltree.Node
	for _, c := range element.Children {
		switch xmltree.Local(c.Name) {
		case "table-row":
			rows = append(rows, c)
		case "table-header-rows", "table-rows", "table-row-group":
			rows = append(rows, odfRows(c)...)
		}
	}
	return rows
}

func (o odfReader) margins(root *content.Node, styles *xmltree.Node) {
	seen := prose.Margins{}
	for _, page := range styles.Child("master-styles").All("master-page") {
		for _, c := range page.Children {
			name, _, _ := strings.Cut(xmltree.Local(c.Name), "-")
			if (name == "header" || name == "footer") && c.Get("display") != "false" {
				seen.Add(root, o.paragraphs(prose.NewBlock(o.Options), c, nil), name, c)
			}
		}
	}
}

func (o odfReader) slide(page *xmltree.Node) *content.Node {
	slide := &content.Node{Name: "slide", Traits: content.Ordered, Element: page}
	b := prose.NewBlock(o.Options)
	for _, c := range page.Children {
		switch class := c.Get("class"); {
		case xmltree.Local(c.Name) == "notes":
			for _, frame := range c.All("frame") {
				if frame.Get("class") == "notes" {
					o.drawing(b, frame, "notes")
				}
			}
		case xmltree.Local(c.Name) == "annotation":
			b.Anchor(o.paragraphs(prose.NewBlock(o.Options), c, nil), "comment", c)
		case class == "title":
			o.drawing(b, c, "title")
		case strings.HasPrefix(c.Name, "draw:") && class != "page-number" && class != "date-time":
			o.drawing(b, c, "box")
		}
	}
	slide.Add(b.Anchored...)
	if o.styles.under(nil, "drawing-page", page)["visibility"] == "hidden" {
		slide.Add(&content.Node{Name: "hidden", Text: prose.Yes, Traits: content.Formatting, Facet: content.Basic | content.Look})
	}
	return slide
}

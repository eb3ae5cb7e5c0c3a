package content

import (
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
)

// An odfReader reads OpenDocument text, sheets, slides and drawings.
type odfReader struct {
	*reader
	styles odfStyles
}

// odf gives no format for a kind of document that has no reader of its own.
func (r *reader) odf(document, styles *xmltree.Node) Format {
	o := odfReader{reader: r}
	if r.Formatting {
		o.styles = newODFStyles(styles, document)
	}
	root, body := r.file.Root, child(document, "body")
	switch {
	case child(body, "text") != nothing:
		o.body(root, child(body, "text"), nil)
		o.margins(root, styles)
		return Document
	case child(body, "spreadsheet") != nothing:
		for _, table := range children(child(body, "spreadsheet"), "table") {
			root.add(o.sheet(table))
		}
		return Sheets
	}
	for _, kind := range []string{"presentation", "drawing"} {
		if pages := child(body, kind); pages != nothing {
			for _, page := range children(pages, "page") {
				root.add(o.slide(page))
			}
			return Slides
		}
	}
	return ""
}

// odfUnseen are the elements whose paragraphs are not on the page.
var odfUnseen = []string{"tracked-changes", "forms", "note-citation", "desc", "title", "creator", "date", "creator-initials"}

// odfFields are filled in by the application whenever it lays out a page.
var odfFields = []string{"page-number", "page-count", "date", "time", "file-name", "word-count", "modification-date", "modification-time"}

func (o odfReader) body(body *Node, element *xmltree.Node, outer look) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "p" || name == "h":
			b := o.block()
			o.inline(b, c, o.styles.under(outer, "paragraph", c))
			b.addParagraph(body, c)
		case name == "table":
			body.add(o.table(c))
		case strings.HasPrefix(c.Name, "draw:"):
			b := o.block()
			o.drawing(b, c, "frame")
			body.add(b.anchored...)
		case name == "list":
			o.body(body, c, o.styles.under(outer, "list-style", c))
		case !slices.Contains(odfUnseen, name):
			o.body(body, c, outer)
		}
	}
}

func (r *reader) block() *block { return &block{formatting: r.Formatting} }

// paragraphs reads all the paragraphs within an element into one block.
func (o odfReader) paragraphs(b *block, element *xmltree.Node, outer look) *block {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case name == "p" || name == "h":
			b.breakLine()
			o.inline(b, c, o.styles.under(outer, "paragraph", c))
		case name == "annotation":
			b.anchor(o.paragraphs(o.block(), c, nil), "comment", c)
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

func (o odfReader) inline(b *block, element *xmltree.Node, l look) {
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case c.Name == "":
			b.write(odfText(b, c.Text), l)
		case name == "s":
			if count := whole(attr(c, "c"), 1); o.spend(count) {
				b.write(strings.Repeat(" ", count), l)
			}
		case name == "tab":
			b.write("\t", l)
		case name == "line-break":
			b.write("\n", l)
		case name == "note":
			b.anchor(o.paragraphs(o.block(), c, nil), "note", c)
		case name == "annotation":
			b.anchor(o.paragraphs(o.block(), c, nil), "comment", c)
		case strings.HasPrefix(c.Name, "draw:"):
			o.drawing(b, c, "frame")
		case slices.Contains(odfFields, name) && attr(c, "fixed") != "true":
			b.write("<"+name+">", l)
		case name == "a":
			b.link(attr(c, "href"), c)
			o.inline(b, c, l)
		default:
			o.inline(b, c, o.styles.under(l, "text", c))
		}
	}
}

// odfText collapses white space that lays out the XML. Spaces that count are text:s.
func odfText(b *block, text string) string {
	if !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	collapsed := xmltree.Collapse("." + text + ".")
	if collapsed = collapsed[1 : len(collapsed)-1]; len(b.runs) == 0 {
		return strings.TrimLeft(collapsed, " ")
	}
	return collapsed
}

// drawing anchors a frame, a shape or a group of them. Text in one is given the name.
func (o odfReader) drawing(b *block, element *xmltree.Node, name string) {
	switch kind := local(element.Name); {
	case kind == "g" || kind == "a":
		for _, c := range element.Children {
			if strings.HasPrefix(c.Name, "draw:") {
				o.drawing(b, c, name)
			}
		}
	case child(element, "table") != nothing:
		b.anchored = append(b.anchored, o.table(child(element, "table")))
		b.anchored[len(b.anchored)-1].Traits = 0
	case child(element, "image") != nothing || child(element, "object") != nothing:
		b.anchored = append(b.anchored, picture(element))
	case kind == "frame":
		b.anchor(o.paragraphs(o.block(), child(element, "text-box"), o.styles.drawing(element)), name, element)
	case kind != "page-thumbnail" && kind != "enhanced-geometry":
		inner := o.paragraphs(o.block(), element, o.styles.drawing(element))
		if b.anchor(inner, name, element); inner.text() == "" {
			b.anchored = append(b.anchored, shape(element))
		}
	}
}

func (o odfReader) table(element *xmltree.Node) *Node {
	table := &Node{Name: "table", Traits: Ordered, Element: element}
	for _, source := range odfRows(element) {
		row := &Node{Name: "row", Traits: Ordered, Element: source}
		column := 0
		for _, cell := range source.Children {
			if strings.HasSuffix(cell.Name, "table-cell") {
				o.paragraphs(o.block(), cell, nil).addTo(row, columnName(column), cell)
				column += whole(attr(cell, "number-columns-repeated"), 1)
			}
		}
		table.add(row)
	}
	return table
}

// odfRows lists a table's rows, which may sit in groups.
func odfRows(element *xmltree.Node) []*xmltree.Node {
	var rows []*xmltree.Node
	for _, c := range element.Children {
		switch local(c.Name) {
		case "table-row":
			rows = append(rows, c)
		case "table-header-rows", "table-rows", "table-row-group":
			rows = append(rows, odfRows(c)...)
		}
	}
	return rows
}

func (o odfReader) margins(root *Node, styles *xmltree.Node) {
	seen := margins{}
	for _, page := range children(child(styles, "master-styles"), "master-page") {
		for _, c := range page.Children {
			name, _, _ := strings.Cut(local(c.Name), "-")
			if (name == "header" || name == "footer") && attr(c, "display") != "false" {
				seen.add(root, o.paragraphs(o.block(), c, nil), name, c)
			}
		}
	}
}

func (o odfReader) slide(page *xmltree.Node) *Node {
	slide := &Node{Name: "slide", Traits: Ordered, Element: page}
	b := o.block()
	for _, c := range page.Children {
		switch class := attr(c, "class"); {
		case local(c.Name) == "notes":
			for _, frame := range children(c, "frame") {
				if attr(frame, "class") == "notes" {
					o.drawing(b, frame, "notes")
				}
			}
		case local(c.Name) == "annotation":
			b.anchor(o.paragraphs(o.block(), c, nil), "comment", c)
		case class == "title":
			o.drawing(b, c, "title")
		case strings.HasPrefix(c.Name, "draw:") && class != "page-number" && class != "date-time":
			o.drawing(b, c, "box")
		}
	}
	slide.add(b.anchored...)
	if o.styles.under(nil, "drawing-page", page)["visibility"] == "hidden" {
		slide.add(&Node{Name: "hidden", Text: yes, Traits: Formatting})
	}
	return slide
}

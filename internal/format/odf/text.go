package odf

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

func (o *reader) text(root *content.Node, element *xmltree.Node) {
	for _, holder := range []string{"tracked-changes", "forms"} {
		element.Child(holder).Each(func(e *xmltree.Node) {
			if id := e.Get("id"); id != "" {
				o.marked[id] = e
			}
		})
	}
	o.body(root, element, list{})
	// The automatic styles of the headers may have the same names as those of the body.
	if o.detailed() && o.stylesPart != o.document {
		o.gather(o.stylesPart)
	}
	seen := prose.Margins{}
	for _, page := range o.masters.All("master-page") {
		for _, c := range page.Children {
			name, pages, _ := strings.Cut(c.Local(), "-")
			if (name == "header" || name == "footer") && c.Get("display") != "false" {
				seen.Add(root, o.paragraphs(o.block(), c, nil, list{}), name, strings.Replace(pages, "left", "even", 1), c)
			}
		}
	}
	for i, master := range o.masters.All("master-page") {
		if slices.Contains(o.pages, master.Get("name")) || i == 0 && slices.Contains(o.pages, "") {
			o.pages = append(o.pages, master.Get("next-style-name"))
			o.page(master).AddTo(root)
		}
	}
}

func (o *reader) page(master *xmltree.Node) prose.Page {
	layout := chain{o.element("page-layout", master.Get("page-layout-name"))}
	get := func(attribute string) string { return layout.get("page-layout", attribute) }
	page := prose.Page{Width: cm(get("page-width")), Height: cm(get("page-height")), Look: prose.Look{}}
	for i, side := range prose.Sides {
		page.Margins[i] = cm(cmp.Or(get("margin-"+side), get("margin")))
	}
	page.Columns = content.Count(layout[0].Find("columns").Get("column-count"), 1)
	page.Look.Take("background", strings.TrimPrefix(get("background-color"), "#ffffff"))
	page.Look.Take("numbering", strings.TrimPrefix(get("num-format"), "1"))
	borders(page.Look, layout, "page-layout")
	return page
}

var (
	// unseen are the elements whose paragraphs are not on the page.
	unseen = reading.Names("tracked-changes forms note-citation desc title creator date creator-initials")
	// standIns are for the fields that the application fills in whenever it lays out a page.
	standIns = reading.Names("page-number page-count date time file-name word-count modification-date modification-time")
	indexes  = map[string]string{"table-of-content": "table of contents", "alphabetical-index": "index", "illustration-index": "index", "bibliography": "bibliography"}
)

func isDrawing(element *xmltree.Node) bool {
	return strings.HasPrefix(element.Name, "draw:") || strings.HasPrefix(element.Name, "dr3d:")
}

func (o *reader) body(body *content.Node, element *xmltree.Node, in list) {
	for _, c := range element.Children {
		switch name := c.Local(); {
		case name == "p" || name == "h":
			b := o.block()
			l := o.paragraph(b, c, nil, in)
			b.BreakBefore, b.BreakAfter = l[".break-before"], l[".break-after"]
			o.usePage(b, o.chain("paragraph", c.Attr("text:style-name")))
			b.AddParagraph(body, c)
		case name == "table":
			prose.AddTable(body, o.table(c), o.Reads(content.Layout))
		case isDrawing(c):
			b := o.block()
			o.drawing(b, c, "frame")
			body.Add(b.Anchored...)
		case name == "list":
			o.body(body, c, in.enter(c))
		case !unseen[name]:
			body.AddIn(content.Look, "field", indexes[name])
			if name == "section" {
				o.section(body, c)
			}
			o.body(body, c, in)
		}
	}
}

// usePage notes the master page that a paragraph starts, or else that the first paragraph is on.
func (o *reader) usePage(b *prose.Block, style chain) {
	master := style.attr("style:master-page-name")
	if master != "" {
		b.BreakBefore = "page"
	}
	if (master != "" || o.pages == nil) && !slices.Contains(o.pages, master) {
		o.pages = append(o.pages, master)
	}
}

func (o *reader) section(body *content.Node, element *xmltree.Node) {
	section := content.Field(content.Basic|content.Layout, "section", "")
	if element.Get("display") == "none" {
		section.AddIn(content.Basic|content.Layout, "hidden", prose.Yes)
	}
	if columns := o.element("section", element.Get("style-name")).Find("columns").Get("column-count"); content.Count(columns, 0) > 1 {
		section.AddIn(content.Layout, "columns", columns)
	}
	body.Add(section)
}

// paragraphs reads all the paragraphs within an element into one block.
func (o *reader) paragraphs(b *prose.Block, element *xmltree.Node, outer func(list) prose.Look, in list) *prose.Block {
	for _, c := range element.Children {
		switch name := c.Local(); {
		case name == "p" || name == "h":
			b.BreakLine()
			o.paragraph(b, c, outer, in)
		case name == "annotation":
			o.comment(b, c)
		case isDrawing(c):
			o.drawing(b, c, "frame")
		case name == "list":
			o.paragraphs(b, c, outer, in.enter(c))
		case !unseen[name]:
			o.paragraphs(b, c, outer, in)
		}
	}
	return b
}

// paragraph reads one into a block, and returns its look. Outer gives the look of what holds it, and may be nil.
func (o *reader) paragraph(b *prose.Block, element *xmltree.Node, outer func(list) prose.Look, in list) (l prose.Look) {
	if b.Formatting {
		if l = o.look("paragraph", ""); outer != nil {
			l = over(l, outer(in))
		}
		in.style = cmp.Or(in.style, o.chain("paragraph", element.Attr("text:style-name")).attr("style:list-style-name"))
		if l = o.under(l.With(o.listLook(in)), "paragraph", element); element.Local() == "h" {
			l = l.With(prose.Look{"heading": cmp.Or(content.Clip(element.Get("outline-level"), 2), "1")})
		}
	}
	o.inline(b, element, l)
	return l
}

func (o *reader) comment(b *prose.Block, element *xmltree.Node) {
	inner := o.paragraphs(o.block(), element, nil, list{})
	inner.KeepLooks("bold", "italic", "underline", "strike")
	b.Anchor(inner, "comment", element)
}

func (o *reader) inline(b *prose.Block, element *xmltree.Node, outer prose.Look) {
	for _, c := range element.Children {
		l := outer
		if o.inserting {
			l = l.With(prose.Look{"tracked": "inserted"})
		}
		switch name := c.Local(); {
		case c.Name == "":
			b.Write(laidOut(b, c.Text), l)
		case name == "s":
			if count := content.Count(c.Get("c"), 1); o.Spend(count) {
				b.Write(strings.Repeat(" ", count), l)
			}
		case characters[c.Name] != "":
			b.Write(characters[c.Name], l)
		case name == "note":
			b.Anchor(o.paragraphs(o.block(), c, nil, list{}), "note", c)
		case name == "annotation":
			o.comment(b, c)
		case isDrawing(c):
			o.drawing(b, c, "frame")
		case standIns[name] && c.Get("fixed") != "true":
			b.Write("<"+name+">", l)
		case name == "a":
			b.Link(c.Get("href"), c)
			o.inline(b, c, outer) // The style of a link is the application's.
		default:
			o.mark(b, c)
			o.inline(b, c, o.under(outer, "text", c))
		}
	}
}

var knownInParagraph = reading.Names(`span soft-page-break bookmark-end annotation-end reference-mark reference-mark-start reference-mark-end meta
	fieldmark-start fieldmark-end param content-control list-item`)

// mark reads what is in a paragraph beside its characters.
func (o *reader) mark(b *prose.Block, element *xmltree.Node) {
	change := cmp.Or(o.marked[element.Get("change-id")], xmltree.Nothing)
	switch name := element.Local(); name {
	case "change":
		if deletion := change.Child("deletion"); deletion.Exists() {
			delete(o.marked, element.Get("change-id")) // It may hold a mark of itself.
			b.AddDeleted(o.paragraphs(&prose.Block{}, &xmltree.Node{Children: slices.Concat(deletion.All("p"), deletion.All("h"))}, nil, list{}).Text())
		}
	case "change-start", "change-end":
		o.inserting = name == "change-start" && change.Child("insertion").Exists()
	case "bookmark", "bookmark-start":
		if !strings.HasPrefix(element.Get("name"), "_") {
			b.AddField(content.Names, "bookmark", element.Get("name"))
		}
	case "fieldmark":
		addFormField(b, element)
	case "sequence":
		b.AddField(content.Look, "field", "sequence")
	case "bookmark-ref", "reference-ref", "sequence-ref", "note-ref":
		b.AddField(content.Look, "field", "reference")
	default:
		if !knownInParagraph[name] {
			b.AddField(content.Rest, "rest", name)
		}
	}
}

func addFormField(b *prose.Block, element *xmltree.Node) {
	values := map[string][]string{}
	for _, parameter := range element.All("param") {
		values[parameter.Get("name")] = append(values[parameter.Get("name")], parameter.Get("value"))
	}
	if strings.HasSuffix(element.Get("type"), "CHECKBOX") {
		b.AddCheckBox(slices.Contains(values["Checkbox_Checked"], "true"))
	} else if entries, at := values["Dropdown_ListEntry"], content.Count(strings.Join(values["Dropdown_Selected"], ""), 0); at < len(entries) {
		b.AddField(content.Look, "choice", entries[at])
	}
}

// laidOut collapses white space that lays out the XML. Spaces that count are text:s.
func laidOut(b *prose.Block, text string) string {
	if !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	collapsed := xmltree.Collapse("." + text + ".")
	if collapsed = collapsed[1 : len(collapsed)-1]; len(b.Runs) == 0 {
		return strings.TrimLeft(collapsed, " ")
	}
	return collapsed
}

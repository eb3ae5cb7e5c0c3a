package ooxml

import (
	"slices"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

func (r *reader) pptx() content.Format {
	const main = "ppt/presentation.xml"
	links := r.relations(main)
	// The list gives the order of the slides; the names of their parts do not.
	for _, entry := range r.Part(main).Child("sldIdLst").All("sldId") {
		part := r.follow(links, entry)
		source, slide := r.Part(part), &content.Node{Name: "slide", Traits: content.Ordered, Element: entry}
		r.shapes(slide, source.Child("cSld", "spTree"))
		notes := r.Part(r.relations(part).first("notesSlide"))
		for _, box := range notes.Child("cSld", "spTree").All("sp") {
			if placeholder(box) == "body" {
				r.drawnText(box).AddTo(slide, "notes", box)
			}
		}
		if r.Reads(content.Basic|content.Look) && source.Get("show") == "0" {
			slide.Add(&content.Node{Name: "hidden", Text: prose.Yes, Traits: content.Formatting, Facet: content.Basic | content.Look})
		}
		r.File.Root.Add(slide)
	}
	return content.Slides
}

func placeholder(box *xmltree.Node) string { return box.Child("nvSpPr", "nvPr", "ph").Get("type") }

func (r *reader) shapes(slide *content.Node, tree *xmltree.Node) {
	for _, c := range tree.Children {
		switch xmltree.Local(c.Name) {
		case "sp":
			r.box(slide, c)
		case "cxnSp":
			slide.Add(prose.Shape(c))
		case "pic":
			slide.Add(prose.Picture(c))
		case "graphicFrame":
			if table := c.Child("graphic", "graphicData", "tbl"); table.Exists() {
				slide.Add(ooxmlTable(table, r.drawnText))
			} else {
				slide.Add(prose.Picture(c))
			}
		case "grpSp", "AlternateContent", "Choice":
			r.shapes(slide, c)
		}
	}
}

func (r *reader) box(slide *content.Node, box *xmltree.Node) {
	b, kind := r.drawnText(box), placeholder(box)
	switch {
	case kind == "title" || kind == "ctrTitle":
		b.AddTo(slide, "title", box)
	case slices.Contains([]string{"sldNum", "dt"}, kind):
	case b.Text() != "":
		b.AddTo(slide, "box", box)
	case !box.Child("nvSpPr", "nvPr", "ph").Exists() && !box.Child("spPr", "noFill").Exists():
		slide.Add(prose.Shape(box))
	}
}

// drawnText reads the text of a shape or a table's cell.
func (r *reader) drawnText(holder *xmltree.Node) *prose.Block {
	b := prose.NewBlock(r.Options)
	for _, paragraph := range holder.Child("txBody").All("p") {
		b.BreakLine()
		outer, properties := prose.Look{}, paragraph.Child("pPr")
		outer.Take("align", properties.Get("algn"))
		outer.Take("indent", properties.Get("lvl"))
		for _, c := range paragraph.Children {
			switch xmltree.Local(c.Name) {
			case "r":
				b.Write(c.Child("t").WholeText(), outer.With(r.drawnLook(c.Child("rPr"))))
			case "fld":
				b.Write("<field>", nil)
			case "br":
				b.Write("\n", nil)
			}
		}
	}
	return b
}

func (r *reader) drawnLook(text *xmltree.Node) prose.Look {
	if !r.Reads(content.Basic | content.Look) {
		return nil
	}
	l := prose.Look{}
	l.Take("bold", text.Get("b"))
	l.Take("italic", text.Get("i"))
	l.Take("underline", text.Get("u"))
	l.Take("strike", text.Get("strike"))
	l.Take("position", text.Get("baseline"))
	l.Take("size", points(text.Get("sz"), 100))
	l.Take("font", text.Child("latin").Get("typeface"))
	l.Take("color", text.Child("solidFill", "srgbClr").Get("val"))
	l.Take("highlight", text.Child("highlight", "srgbClr").Get("val"))
	return l
}

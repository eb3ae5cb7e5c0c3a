package content

import (
	"slices"

	"rea/internal/parse/xmltree"
)

func (r *reader) pptx() Format {
	const main = "ppt/presentation.xml"
	links := r.relations(main)
	// The list gives the order of the slides; the names of their parts do not.
	for _, entry := range children(child(r.take(main), "sldIdLst"), "sldId") {
		part := r.follow(links, entry)
		source, slide := r.take(part), &Node{Name: "slide", Traits: Ordered, Element: entry}
		r.shapes(slide, child(source, "cSld", "spTree"))
		notes := r.take(r.relations(part).first("notesSlide"))
		for _, box := range children(child(notes, "cSld", "spTree"), "sp") {
			if placeholder(box) == "body" {
				r.drawnText(box).addTo(slide, "notes", box)
			}
		}
		if r.Formatting && attr(source, "show") == "0" {
			slide.add(&Node{Name: "hidden", Text: yes, Traits: Formatting})
		}
		r.file.Root.add(slide)
	}
	return Slides
}

func placeholder(box *xmltree.Node) string { return attr(child(box, "nvSpPr", "nvPr", "ph"), "type") }

func (r *reader) shapes(slide *Node, tree *xmltree.Node) {
	for _, c := range tree.Children {
		switch local(c.Name) {
		case "sp":
			r.box(slide, c)
		case "cxnSp":
			slide.add(shape(c))
		case "pic":
			slide.add(picture(c))
		case "graphicFrame":
			if table := child(c, "graphic", "graphicData", "tbl"); table != nothing {
				slide.add(ooxmlTable(table, r.drawnText))
			} else {
				slide.add(picture(c))
			}
		case "grpSp", "AlternateContent", "Choice":
			r.shapes(slide, c)
		}
	}
}

func (r *reader) box(slide *Node, box *xmltree.Node) {
	b, kind := r.drawnText(box), placeholder(box)
	switch {
	case kind == "title" || kind == "ctrTitle":
		b.addTo(slide, "title", box)
	case slices.Contains([]string{"sldNum", "dt"}, kind):
	case b.text() != "":
		b.addTo(slide, "box", box)
	case child(box, "nvSpPr", "nvPr", "ph") == nothing && child(box, "spPr", "noFill") == nothing:
		slide.add(shape(box))
	}
}

// drawnText reads the text of a shape or a table's cell.
func (r *reader) drawnText(holder *xmltree.Node) *block {
	b := r.block()
	for _, paragraph := range children(child(holder, "txBody"), "p") {
		b.breakLine()
		outer, properties := look{}, child(paragraph, "pPr")
		outer.take("align", attr(properties, "algn"))
		outer.take("indent", attr(properties, "lvl"))
		for _, c := range paragraph.Children {
			switch local(c.Name) {
			case "r":
				b.write(wholeText(child(c, "t")), outer.with(r.drawnLook(child(c, "rPr"))))
			case "fld":
				b.write("<field>", nil)
			case "br":
				b.write("\n", nil)
			}
		}
	}
	return b
}

func (r *reader) drawnLook(text *xmltree.Node) look {
	if !r.Formatting {
		return nil
	}
	l := look{}
	l.take("bold", attr(text, "b"))
	l.take("italic", attr(text, "i"))
	l.take("underline", attr(text, "u"))
	l.take("strike", attr(text, "strike"))
	l.take("position", attr(text, "baseline"))
	l.take("size", points(attr(text, "sz"), 100))
	l.take("font", attr(child(text, "latin"), "typeface"))
	l.take("color", attr(child(text, "solidFill", "srgbClr"), "val"))
	l.take("highlight", attr(child(text, "highlight", "srgbClr"), "val"))
	return l
}

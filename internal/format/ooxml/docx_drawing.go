package ooxml

import (
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// drawing anchors the pictures, charts, shapes and frames of one drawing, in DrawingML or in the older VML.
func (d *document) drawing(b *prose.Block, element *xmltree.Node) {
	first, c := len(b.Anchored), d.canvas(d.part, d.colours)
	holder := element.First()
	var visit func(e *xmltree.Node)
	visit = func(e *xmltree.Node) {
		switch e.Local() {
		case "pic":
			b.Anchored = append(b.Anchored, c.picture(e))
		case "imagedata":
			b.Anchored = append(b.Anchored, drawing.Picture(e, d.pixels(d.part, e)))
		case "graphicData":
			if !e.Child("chart").Exists() && !e.Child("relIds").Exists() {
				visit(e.First())
			} else if e.Child("chart").Exists() || d.Reads(content.Drawing) {
				b.Anchored = append(b.Anchored, c.graphic(holder, e))
			}
		case "wsp":
			d.shape(b, c, e)
		case "txbxContent":
			b.Anchor(d.paragraphs(prose.NewBlock(d.Options), e).DropStyle(), "frame", e)
		case "textpath":
			b.AddField(content.Drawing, "watermark", e.Get("string"))
		default:
			for _, inner := range chosen(e) {
				visit(inner)
			}
		}
	}
	visit(element)
	for _, node := range b.Anchored[first:] {
		if node.Name != "link" && d.detailed() && holder.Child("extent").Exists() {
			if placeInText(node, holder); len(b.Anchored) == first+1 && !node.Is(content.InRuns) {
				node.Element = element
			}
			c.describe(node, holder.Child("docPr"))
		}
	}
}

func (d *document) shape(b *prose.Block, c *canvas, element *xmltree.Node) {
	text := element.Child("txbx", "txbxContent")
	inner := d.paragraphs(prose.NewBlock(d.Options), text).DropStyle()
	if d.detailed() {
		inner.Frame = c.outline([]*xmltree.Node{element})
	}
	if inner.Text() != "" {
		b.Anchor(inner, "frame", text)
		return
	}
	node := drawing.Shape(element)
	node.Traits, node.Facet = content.Formatting, content.Drawing
	drawing.SetGeometry(node, geometry(element.Child("spPr")))
	prose.AddFormat(node, inner.Frame)
	b.Anchored = append(append(b.Anchored, node), inner.Anchored...)
}

func placeInText(node *content.Node, holder *xmltree.Node) {
	size, across, down := holder.Child("extent"), holder.Child("positionH"), holder.Child("positionV")
	drawing.Box{
		X: emu(across.Child("posOffset").WholeText()), Y: emu(down.Child("posOffset").WholeText()),
		Width: emu(size.Get("cx")), Height: emu(size.Get("cy")), Rotation: content.Figure(holder.Find("xfrm").Get("rot")) / 60000,
		InLine: holder.Local() == "inline", Grows: holder.Find("spAutoFit").Exists(),
	}.AddTo(node)
	layout := node.Layout()
	layout.AddIn(content.Layout, "align", across.Child("align").WholeText())
	layout.AddIn(content.Layout, "vertical-align", down.Child("align").WholeText())
	for _, c := range holder.Children {
		if wrap, ok := strings.CutPrefix(c.Local(), "wrap"); ok {
			if wrap == "None" && isOn(holder.Get("behindDoc")) {
				wrap = "Behind"
			}
			layout.AddIn(content.Layout, "wrap", wraps[wrap])
		}
	}
}

var wraps = map[string]string{"None": "in front", "Behind": "behind", "TopAndBottom": "above and below", "Square": "around", "Tight": "around", "Through": "around"}

package ooxml

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A canvas reads the DrawingML of one part: a slide, a layout, or the drawings of a sheet or a document.
type canvas struct {
	*reader
	palette
	part *part
	// inherits lists the parts whose placeholders lend this one's their look, the master first.
	inherits []*part
	// textStyles holds the master's styles for titles and bodies, and defaults the file's for other text.
	textStyles, defaults *xmltree.Node
	stack                drawing.Stack
}

func (r *reader) canvas(p *part, colours palette) *canvas {
	return &canvas{reader: r, palette: colours, part: p, textStyles: xmltree.Nothing, defaults: xmltree.Nothing}
}

// A frame says how the places within a group of shapes map to the page.
type frame struct {
	x, y, scaleX, scaleY float64
	grouped              bool
}

var page = frame{scaleX: 1, scaleY: 1}

func (f frame) box(transform *xmltree.Node) drawing.Box {
	at, size := transform.Child("off"), transform.Child("ext")
	return drawing.Box{
		X: f.x + f.scaleX*emu(at.Get("x")), Y: f.y + f.scaleY*emu(at.Get("y")),
		Width: f.scaleX * emu(size.Get("cx")), Height: f.scaleY * emu(size.Get("cy")),
		Rotation: content.Figure(transform.Get("rot")) / 60000,
	}
}

func (f frame) within(group *xmltree.Node) frame {
	transform := group.Child("grpSpPr", "xfrm")
	outer, origin, size := f.box(transform), transform.Child("chOff"), transform.Child("chExt")
	if f.grouped = true; emu(size.Get("cx")) > 0 && emu(size.Get("cy")) > 0 {
		f.scaleX, f.scaleY = outer.Width/emu(size.Get("cx")), outer.Height/emu(size.Get("cy"))
		f.x, f.y = outer.X-f.scaleX*emu(origin.Get("x")), outer.Y-f.scaleY*emu(origin.Get("y"))
	}
	return f
}

var knownInShapeTree = reading.Names("nvGrpSpPr grpSpPr extLst")

// shapes adds the drawings in a tree of them, from the back to the front.
func (c *canvas) shapes(parent *content.Node, tree *xmltree.Node, f frame) {
	for _, element := range chosen(tree) {
		if element.Local() == "grpSp" {
			c.shapes(parent, element, f.within(element))
			continue
		}
		chain := c.chain(element)
		node, beside := c.shape(element, chain)
		if node != nil && c.detailed() {
			c.place(node, chain, f)
		}
		if node != nil {
			parent.Add(node)
		}
		parent.Add(beside...)
	}
}

// shape reads one drawing, less its place. It gives nil for one that cannot be seen.
func (c *canvas) shape(element *xmltree.Node, chain []*xmltree.Node) (node *content.Node, beside []*content.Node) {
	switch element.Local() {
	case "sp", "cxnSp":
		node, beside = c.box(element, chain)
	case "pic":
		node = c.picture(element)
	case "graphicFrame":
		node = c.graphic(element, element.Child("graphic", "graphicData"))
	default:
		if !knownInShapeTree[element.Local()] {
			beside = append(beside, content.Field(content.Rest, "rest", reading.Gist(element)))
		}
	}
	if node != nil {
		c.describe(node, element.First().Child("cNvPr"))
	}
	return node, beside
}

// describe reads what a drawing says of itself.
func (c *canvas) describe(node *content.Node, properties *xmltree.Node) {
	if c.detailed() {
		node.AddIn(content.Look, "description", xmltree.Collapse(properties.Get("descr"))).Traits |= content.Chosen
		node.AddIn(content.Look, "link", prose.Link(c.follow(c.part, properties.Child("hlinkClick")), nil).Text)
		if isOn(properties.Get("hidden")) {
			node.AddIn(content.Basic|content.Look, "hidden", prose.Yes)
		}
	}
}

func placeholderOf(shape *xmltree.Node) *xmltree.Node { return shape.First().Child("nvPr", "ph") }

// role says which of a master's placeholders a shape takes after, or "" for none.
func role(shape *xmltree.Node) string {
	switch holder := placeholderOf(shape); holder.Get("type") {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "hdr", "sldNum", "sldImg":
		return holder.Get("type")
	default:
		if holder.Exists() {
			return "body"
		}
		return ""
	}
}

// chain lists the placeholders that a shape takes after, and last the shape itself.
func (c *canvas) chain(shape *xmltree.Node) (chain []*xmltree.Node) {
	for _, p := range c.inherits {
		tree, best := p.Child("cSld", "spTree").Children, -1
		if role(shape) == "" || !c.SpendNodes(len(tree)) {
			break
		}
		for i, other := range tree {
			if role(other) == role(shape) && (best < 0 || placeholderOf(other).Get("idx") == placeholderOf(shape).Get("idx")) {
				best = i
			}
		}
		if best >= 0 {
			chain = append(chain, tree[best])
		}
	}
	return append(chain, shape)
}

// last returns the last element at a path from the shapes of a chain.
func last(chain []*xmltree.Node, names ...string) *xmltree.Node {
	for _, shape := range slices.Backward(chain) {
		if found := shape.Child(names...); found.Exists() {
			return found
		}
	}
	return xmltree.Nothing
}

func (c *canvas) place(node *content.Node, chain []*xmltree.Node, f frame) {
	element, transform := chain[len(chain)-1], last(chain, "spPr", "xfrm")
	if own := element.Child("xfrm"); own.Exists() {
		transform = own
	}
	box := f.box(transform)
	box.Grows = node.Name == "table" || last(chain, "txBody", "bodyPr").Child("spAutoFit").Exists()
	box.Widens = box.Grows && last(chain, "txBody", "bodyPr").Get("wrap") == "none"
	box.AddTo(node)
	addFlips(node, transform)
	if f.grouped {
		node.Layout().AddIn(content.Layout, "grouped", prose.Yes)
	}
	// Each save names the placeholders anew.
	if name := element.First().Child("cNvPr").Get("name"); role(element) == "" && node.Name != "table" {
		c.stack.Push(node, name)
	} else if node.Facet == 0 {
		c.stack.Push(node, "")
	}
}

func addFlips(node *content.Node, transform *xmltree.Node) {
	var flips []string
	for _, flip := range [][2]string{{"flipH", "horizontally"}, {"flipV", "vertically"}} {
		if isOn(transform.Get(flip[0])) {
			flips = append(flips, flip[1])
		}
	}
	node.Layout().AddIn(content.Layout, "flipped", strings.Join(flips, " and "))
}

var fieldOfRole = map[string]string{"sldNum": "page number", "dt": "date"}

// box reads a shape, which may hold text.
func (c *canvas) box(element *xmltree.Node, chain []*xmltree.Node) (*content.Node, []*content.Node) {
	b := c.text(element.Child("txBody"), c.levels(chain))
	if c.detailed() {
		b.Frame = c.outline(chain)
	}
	var node *content.Node
	switch role := role(element); {
	case b.Text() == "" && role != "":
		if role != "title" && role != "body" {
			return nil, nil
		}
		node = content.Field(content.Layout, "placeholder", role)
	case fieldOfRole[role] != "":
		node = content.Field(content.Look, "field", fieldOfRole[role])
		prose.AddFormat(node, b.Look())
	case b.Text() == "" && element.Child("spPr", "blipFill").Exists(): // So a picture is cut to a shape.
		node = drawing.Picture(element, c.pixels(c.part, element.Child("spPr", "blipFill", "blip")))
		prose.AddFormat(node, b.Frame.With(prose.Look{"fill": ""}))
		return node, b.Anchored
	case role == "title":
		node = b.Node("title", element)
	case b.Text() != "":
		node = b.Node("box", element)
	default:
		node = drawing.Shape(element)
		if element.Child("spPr", "noFill").Exists() && element.Local() == "sp" {
			if b.Frame["line"] == "" {
				return nil, nil
			}
			node.Traits, node.Facet = content.Formatting, content.Drawing
		}
		prose.AddFormat(node, b.Frame)
	}
	if node.Element = element; c.Reads(content.Drawing) && role(element) == "" {
		drawing.SetGeometry(node, geometry(element.Child("spPr")))
	}
	return node, b.Anchored
}

var geometries = map[string]string{"rect": "rectangle", "straightConnector1": "line"}

func geometry(properties *xmltree.Node) string {
	if properties.Child("custGeom").Exists() {
		return "freeform"
	}
	preset := cmp.Or(properties.Child("prstGeom").Get("prst"), "rect")
	return cmp.Or(geometries[preset], preset)
}

var (
	verticalAligns = map[string]string{"ctr": "middle", "center": "middle", "b": "bottom", "bottom": "bottom"}
	knownInShape   = reading.Names("xfrm prstGeom custGeom noFill solidFill gradFill pattFill blipFill grpFill ln effectLst extLst scene3d sp3d")
)

// outline reads a shape's fill and line, and where its text stands in it.
func (c *canvas) outline(chain []*xmltree.Node) prose.Look {
	l, style := prose.Look{}, last(chain, "style")
	l["fill"] = c.styledFill(style.Child("fillRef"))
	line, inTheme := c.styled(style.Child("lnRef"), "lnStyleLst")
	inTheme.line(l, line)
	for _, shape := range chain {
		properties := shape.Child("spPr")
		if fill, ok := c.fill(properties); ok {
			l["fill"] = fill
		}
		if blip := properties.Child("blipFill", "blip"); blip.Exists() && shape == chain[len(chain)-1] {
			l["fill"] = cmp.Or(c.pixels(c.part, blip), l["fill"])
		}
		c.line(l, properties.Child("ln"))
		if effects := properties.Child("effectLst"); effects.Exists() {
			l.Flag("box-shadow", effects.Child("outerShdw").Exists())
		}
		if anchor := shape.Child("txBody", "bodyPr").Get("anchor"); anchor != "" && chain[len(chain)-1].Find("t").Exists() {
			l["vertical-align"] = verticalAligns[anchor]
		}
		takeRest(l, properties, knownInShape)
	}
	if geometry(last(chain, "spPr")) == "line" || chain[0].Local() == "cxnSp" || chain[0].Local() == "pic" {
		l["fill"] = ""
	}
	if l["line"] == "" {
		l["line-width"], l["line-style"], l["arrow-start"], l["arrow-end"] = "", "", "", ""
	}
	return l
}

func (p palette) line(l prose.Look, line *xmltree.Node) {
	if colour, ok := p.fill(line); ok {
		l["line"] = colour
	}
	if width := line.Get("w"); width != "" {
		l.SetLength("line-width", emu(width))
	}
	if dash := val(line, "prstDash"); dash != "" || line.Child("custDash").Exists() {
		if l["line-style"] = "dashed"; dash == "solid" {
			l["line-style"] = ""
		}
	}
	for property, end := range map[string]string{"arrow-start": "headEnd", "arrow-end": "tailEnd"} {
		if kind := line.Child(end).Get("type"); kind != "" {
			l.Flag(property, kind != "none")
		}
	}
}

func (c *canvas) picture(element *xmltree.Node) *content.Node {
	node := drawing.Picture(element, c.pixels(c.part, element.Child("blipFill", "blip")))
	if !c.detailed() {
		return node
	}
	var cuts []string
	for _, side := range prose.Sides {
		if percent := math.Round(content.Figure(element.Child("blipFill", "srcRect").Get(side[:1])) / 1000); percent > 0 {
			cuts = append(cuts, fmt.Sprintf("%s %.0f%%", side, percent))
		}
	}
	node.AddIn(content.Drawing, "cropped", strings.Join(cuts, ", "))
	for _, kind := range []string{"media", "videoFile", "audioFile"} {
		if entry := c.follow(c.part, element.First().Find(kind)); entry != "" && c.Reads(content.Drawing) {
			node.AddIn(content.Drawing, "media", cmp.Or(c.pixels(c.part, element.First().Find(kind)), path.Base(entry))).Traits |= content.Telling
			break
		}
	}
	prose.AddFormat(node, c.outline([]*xmltree.Node{element}))
	return node
}

// graphic reads a table, a chart, or any other object in a frame.
func (c *canvas) graphic(element, data *xmltree.Node) *content.Node {
	switch {
	case data.Child("tbl").Exists():
		return c.table(data.Child("tbl"))
	case !c.Reads(content.Drawing):
		return drawing.Picture(element, "")
	case data.Child("chart").Exists():
		return c.chart(c.take(c.follow(c.part, data.Child("chart"))), element)
	}
	node := drawing.Picture(element, c.pixels(c.part, data.Find("blip")))
	if model := data.Child("relIds"); model.Exists() {
		var words []string
		c.take(c.part.byID[model.Get("dm")].target).Each(func(e *xmltree.Node) {
			if e.Name == "a:t" {
				words = append(words, e.WholeText())
			}
		})
		node.AddIn(content.Drawing, "diagram", strings.Join(words, " | "))
	}
	return node
}

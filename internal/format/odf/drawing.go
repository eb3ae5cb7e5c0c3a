package odf

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// drawing anchors a frame, a shape or a group of them. Text in one is given the name.
func (o *reader) drawing(b *prose.Block, element *xmltree.Node, name string) {
	switch element.Local() {
	case "g", "a":
		first := len(b.Anchored)
		for _, c := range element.Children {
			if isDrawing(c) {
				o.drawing(b, c, name)
			}
		}
		for _, node := range b.Anchored[first:] {
			if element.Local() == "a" {
				node.AddIn(content.Look, "link", prose.Link(element.Get("href"), nil).Text)
			} else if o.detailed() && node.Layout().Child("grouped") == nil {
				node.Layout().AddIn(content.Layout, "grouped", prose.Yes)
			}
		}
	case "page-thumbnail", "enhanced-geometry", "glue-point":
	default:
		style := o.drawingStyle(element)
		node, beside := o.shape(element, name, style)
		if node != nil {
			o.place(node, element, style)
			b.Anchored = append(b.Anchored, node)
		}
		b.Anchored = append(b.Anchored, beside...)
	}
}

func (o *reader) drawingStyle(element *xmltree.Node) chain {
	own := slices.Concat(o.chain("graphic", element.Attr("draw:style-name")), o.chain("presentation", element.Attr("presentation:style-name")))
	if element.Local() == "frame" {
		return own // The default style's fill and line are those of shapes.
	}
	return append(own, o.element("graphic", ""))
}

// shape reads one drawing, less its place. It gives nil for one that cannot be seen.
func (o *reader) shape(element *xmltree.Node, name string, style chain) (node *content.Node, beside []*content.Node) {
	switch {
	case element.Child("table").Exists():
		return o.table(element.Child("table")), nil
	case element.Child("image").Exists() && element.Local() == "frame" || element.Child("object").Exists():
		return o.object(element, style), nil
	case element.Child("plugin").Exists() && o.Reads(content.Drawing):
		node = drawing.Picture(element, "")
		node.AddIn(content.Drawing, "media", cmp.Or(o.pixels(element.Child("plugin")), path.Base(element.Child("plugin").Get("href")))).Traits |= content.Telling
		return node, nil
	}
	holder := element
	if element.Local() == "frame" {
		holder = element.Child("text-box")
	}
	b := o.paragraphs(o.block(), holder, func(in list) prose.Look { return o.drawnText(element, in) }, list{})
	if o.detailed() {
		b.Frame = o.outline(element, style)
	}
	switch class := element.Attr("presentation:class"); {
	case b.Text() != "":
		if o.detailed() {
			b.Frame["vertical-align"] = verticalAligns[style.get("graphic", "textarea-vertical-align")]
		}
		node = b.Node(name, element)
	case class != "" && class != "notes":
		return content.Field(content.Layout, "placeholder", cmp.Or(map[string]string{"title": "title"}[class], "body")), b.Anchored
	case element.Local() == "frame":
		return nil, b.Anchored
	default:
		node = drawing.Shape(element)
		prose.AddFormat(node, b.Frame)
		o.control(node, element)
	}
	if o.Reads(content.Drawing) {
		drawing.SetGeometry(node, geometry(element))
	}
	return node, b.Anchored
}

// drawnText gives the look of the text in a shape. A slide's outline has a style for each level of its list.
func (o *reader) drawnText(element *xmltree.Node, in list) prose.Look {
	style := element.Attr("presentation:style-name")
	l := over(over(o.look("graphic", ""), o.look("presentation", cmp.Or(style, "none"))), o.look("graphic", cmp.Or(element.Attr("draw:style-name"), "none")))
	if stem, ok := strings.CutSuffix(cmp.Or(o.element("presentation", style).Get("parent-style-name"), style), "-outline1"); ok && in.depth > 1 {
		return over(l, o.look("presentation", stem+"-outline"+strconv.Itoa(in.depth)))
	}
	return l
}

var geometries = map[string]string{
	"frame": "rectangle", "rect": "rectangle", "circle": "ellipse", "connector": "line", "round-rectangle": "roundRect",
	"path": "freeform", "polygon": "freeform", "polyline": "freeform", "non-primitive": "freeform",
}

func geometry(element *xmltree.Node) string {
	kind := strings.TrimPrefix(cmp.Or(element.Child("enhanced-geometry").Get("type"), element.Local()), "ooxml-")
	return cmp.Or(geometries[kind], kind)
}

// control reads the state of a form's control.
func (o *reader) control(node *content.Node, element *xmltree.Node) {
	if control := o.marked[element.Attr("draw:control")]; control != nil {
		state := cmp.Or(control.Get("current-state"), control.Get("current-selected"), control.Get("current-value"))
		node.AddIn(content.Look, "field", xmltree.Collapse(control.Local()+" "+control.Get("label")+" "+state))
	}
}

// fill reads that of a shape or of a slide.
func (o *reader) fill(style chain, group string) string {
	colour := func(stored string) string {
		return content.Clip(strings.TrimPrefix(strings.ToLower(stored), "#"), prose.LongestLook)
	}
	switch kind := style.get(group, "fill"); kind {
	case "none":
		return ""
	case "gradient":
		gradient := o.element("gradient", style.get(group, "fill-gradient-name"))
		ends := []string{colour(gradient.Get("start-color")), colour(gradient.Get("end-color"))}
		return "gradient " + strings.Join(slices.Sorted(slices.Values(ends)), " ")
	case "bitmap":
		return cmp.Or(o.pixels(o.element("fill-image", style.get(group, "fill-image-name"))), "picture")
	case "hatch":
		return "pattern " + colour(o.element("hatch", style.get(group, "fill-hatch-name")).Get("color"))
	}
	fill := colour(style.get(group, "fill-color"))
	if opacity := style.get(group, "opacity"); fill != "" && opacity != "" && content.Figure(opacity) < 99 {
		return fmt.Sprintf("%s %.0f%% transparent", fill, 100-content.Figure(opacity))
	}
	return fill
}

func (o *reader) outline(element *xmltree.Node, style chain) prose.Look {
	l, get := prose.Look{}, func(attribute string) string { return style.get("graphic", attribute) }
	if geometry(element) != "line" && (element.Local() != "frame" || get("fill") != "") {
		l["fill"] = o.fill(style, "graphic")
	}
	if stroke := get("stroke"); stroke != "none" && (stroke != "" || element.Local() != "frame") {
		l.Set("line", get("stroke-color"))
		l.SetLength("line-width", cm(get("stroke-width")))
		l["line-style"] = map[string]string{"dash": "dashed"}[stroke]
		l.Flag("arrow-start", get("marker-start") != "")
		l.Flag("arrow-end", get("marker-end") != "")
	}
	l.Flag("box-shadow", get("shadow") == "visible")
	borders(l, style, "graphic")
	return l
}

// pixels spells what the picture that an element holds or refers to shows.
func (o *reader) pixels(image *xmltree.Node) string {
	if !o.Reads(content.Drawing) {
		return ""
	}
	if inline := image.Child("binary-data"); inline.Exists() {
		data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(inline.WholeText()), "")) // What comes before a flaw is still compared.
		return drawing.Pixels(o.Source, data)
	}
	entry := strings.TrimPrefix(image.Get("href"), "./")
	if _, known := o.pictures[entry]; !known {
		o.pictures[entry] = drawing.Pixels(o.Source, o.Take(entry))
	}
	return o.pictures[entry]
}

// object reads a picture, a chart, an equation or another document in a frame.
func (o *reader) object(frame *xmltree.Node, style chain) *content.Node {
	object := frame.Child("object")
	if !object.Exists() {
		node := drawing.Picture(frame, o.pixels(frame.Child("image")))
		if clip := strings.FieldsFunc(style.get("graphic", "clip"), func(r rune) bool { return strings.ContainsRune("(), ", r) }); len(clip) == 5 {
			cuts := prose.Look{}
			for i, side := range []string{"top", "right", "bottom", "left"} {
				cuts.SetLength(side, cm(clip[i+1]))
			}
			node.AddIn(content.Drawing, "cropped", xmltree.Collapse(cuts["top"]+" "+cuts["left"]+" "+cuts["bottom"]+" "+cuts["right"])).Type = content.Length
		}
		prose.AddFormat(node, o.outline(frame, style).With(prose.Look{"fill": ""}))
		return node
	}
	node := drawing.Picture(frame, "")
	if !o.Reads(content.Drawing) {
		return node
	}
	inner := cmp.Or(slices.Concat(object.All("document"), object.All("math"), []*xmltree.Node{o.Part(path.Join(object.Get("href"), "content.xml"))})...)
	switch {
	case inner.Child("body", "chart", "chart").Exists():
		return o.chart(inner, frame)
	case inner.Local() == "math":
		node.AddIn(content.Drawing, "equation", xmltree.Collapse(cmp.Or(inner.Find("annotation").WholeText(), inner.WholeText()))).Traits |= content.Telling
	default:
		node.AddIn(content.Drawing, "object", content.BytesDigest([]byte(strings.Join(strings.Fields(inner.Child("body").WholeText()), ""))))
	}
	return node
}

var turned = regexp.MustCompile(`rotate *\(([^)]*)\) *translate *\(([^ )]*) +([^)]*)\)`)

func box(element *xmltree.Node) drawing.Box {
	at := func(name string) float64 { return cm(element.Attr("svg:" + name)) }
	b := drawing.Box{X: at("x"), Y: at("y"), Width: at("width"), Height: at("height")}
	if element.Attr("svg:x2") != "" {
		return drawing.Box{X: min(at("x1"), at("x2")), Y: min(at("y1"), at("y2")), Width: math.Abs(at("x2") - at("x1")), Height: math.Abs(at("y2") - at("y1"))}
	}
	// A shape is turned about its corner, against the clock, and then moved.
	if match := turned.FindStringSubmatch(element.Attr("draw:transform")); match != nil {
		sin, cos := math.Sincos(content.Figure(match[1]))
		b.X = cm(match[2]) + (b.Width*cos+b.Height*sin-b.Width)/2
		b.Y = cm(match[3]) + (b.Height*cos-b.Width*sin-b.Height)/2
		b.Rotation = -content.Figure(match[1]) * 180 / math.Pi
	}
	return b
}

var wraps = map[string]string{"none": "above and below", "run-through": "in front", "parallel": "around", "dynamic": "around", "left": "around", "right": "around"}

func (o *reader) place(node *content.Node, element *xmltree.Node, style chain) {
	if !o.detailed() || node.Name == "notes" {
		return
	}
	b, get, anchor := box(element), func(attribute string) string { return style.get("graphic", attribute) }, element.Attr("text:anchor-type")
	b.InLine = anchor == "as-char"
	b.Grows = node.Name == "table" || element.Attr("svg:height") == "" || node.Is(content.InRuns) && get("auto-grow-height") != "false" && element.Local() == "frame"
	b.Widens = b.Grows && get("auto-grow-width") == "true"
	b.AddTo(node)
	if layout := node.Layout(); anchor != "" && !b.InLine {
		wrap := wraps[get("wrap")]
		if wrap == "in front" && get("run-through") == "background" {
			wrap = "behind"
		}
		layout.AddIn(content.Layout, "wrap", wrap)
		layout.AddIn(content.Layout, "align", strings.TrimPrefix(get("horizontal-pos"), "from-left"))
	}
	node.Layout().AddIn(content.Layout, "flipped", map[string]string{"horizontal": "horizontally", "vertical": "vertically"}[get("mirror")])
	node.AddIn(content.Look, "description", xmltree.Collapse(cmp.Or(element.Child("desc").WholeText(), element.Child("title").WholeText()))).Traits |= content.Chosen
	if o.stack != nil && node.Facet == 0 {
		if element.Attr("presentation:class") == "" {
			o.stack.Push(node, element.Attr("draw:name"))
		} else {
			o.stack.Push(node, "")
		}
	}
}

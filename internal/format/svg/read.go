// Package svg reads a drawing as its shapes, in the order in which they are
// painted, each with the place and the style that it has in effect. What an
// editor keeps for itself is left out, and so are ids and unused definitions.
package svg

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/format/picture"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/pixels"
	"rea/internal/parse/sniff"
	"rea/internal/parse/xmltree"
)

// Format is an SVG drawing.
var Format = reading.Format{
	Name:   "svg",
	Nature: content.Written,
	Unless: content.ByPaths,
	Detect: func(s *reading.Source) bool {
		return s.Sniffed.Format == sniff.XML && s.Sniffed.XML.Root.Local() == "svg"
	},
	Read:   read,
	Editor: content.Editor{Apply: apply, Respell: markup.Respell},
}

var (
	groups = []string{"g", "a", "svg", "switch", "symbol"}
	kinds  = map[string]string{"g": "group", "use": "clone", "flowRoot": "text"}
	shapes = []string{"rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "text", "flowRoot", "image", "use", "foreignObject"}
)

type reader struct {
	*reading.Source
	// prefix is the one that the drawing gives to SVG's own elements.
	prefix string
	ids    map[string]*xmltree.Node
	rules  []rule
	// placings holds the transformation that each element's parent gives it, for the editor.
	placings map[*xmltree.Node]matrix
}

// A setting is what an element is drawn within.
type setting struct {
	matrix matrix
	style  style
	// above lists its ancestors, and the clones that it is drawn for.
	above []*xmltree.Node
}

func read(s *reading.Source, root *content.Node) {
	top := s.Sniffed.XML.Root
	r := &reader{Source: s, prefix: xmltree.Prefix(top.Name), ids: map[string]*xmltree.Node{}, placings: map[*xmltree.Node]matrix{}}
	top.Each(func(e *xmltree.Node) {
		if r.ids[e.Attr("id")] = e; e.Local() == "style" {
			r.rules = append(r.rules, parseRules(e.WholeText())...)
		}
	})
	delete(r.ids, "")
	slices.SortStableFunc(r.rules, func(a, b rule) int { return a.specificity - b.specificity })
	s.File.Parts[""], s.File.Kept, root.Element = s.Sniffed.XML, r.placings, top

	width, height, page := viewport(top)
	addLength(root, "width", width, 0)
	addLength(root, "height", height, 0)
	r.addChildren(root, top, setting{page, r.styleOf(top, setting{}), []*xmltree.Node{top}})
}

// viewport returns a drawing's size in pixels, and the transformation from its own units to those.
func viewport(top *xmltree.Node) (width, height float64, m matrix) {
	width, height = length(top.Attr("width")), length(top.Attr("height"))
	box := numbers(top.Attr("viewBox"))
	if len(box) != 4 || box[2] <= 0 || box[3] <= 0 {
		return width, height, identity
	}
	width, height = cmp.Or(width, box[2]), cmp.Or(height, box[3])
	scale := min(width/box[2], height/box[3])
	return width, height, matrix{scale, 0, 0, scale, -box[0] * scale, -box[1] * scale}
}

func addLength(node *content.Node, name string, pixels float64, traits content.Traits) {
	if !math.IsNaN(pixels) && !math.IsInf(pixels, 0) {
		node.Add(&content.Node{Name: name, Text: content.LengthValue(pixels / pixelsPerCM), Type: content.Length, Traits: traits})
	}
}

func (r *reader) addChildren(node *content.Node, element *xmltree.Node, in setting) {
	for _, child := range element.Children {
		switch name, own := strings.CutPrefix(child.Name, r.prefix); {
		case !own || r.Failed():
		case name == "title" || name == "desc":
			node.AddText(name, xmltree.Collapse(child.WholeText()))
		case name != "symbol" && slices.Contains(groups, name), slices.Contains(shapes, name):
			node.Add(r.thing(child, in))
		}
	}
}

func (r *reader) thing(element *xmltree.Node, outer setting) *content.Node {
	node := &content.Node{Name: element.Local(), Key: element.Get("label"), Traits: content.Ordered | content.Record, Element: element}
	if len(outer.above) > limit.XMLDepth {
		r.Fail(limit.CannotGrade("the groups and clones nest more than %d deep", limit.XMLDepth))
	}
	if !r.Spend(16*reading.NodeWeight + len(r.rules) + len(element.Attr("d"))) {
		return node
	}
	r.placings[element] = outer.matrix
	in := setting{parseTransform(element.Attr("transform")).then(outer.matrix), r.styleOf(element, outer), append(slices.Clip(outer.above), element)}
	node.AddField("name", node.Key, content.Chosen)
	switch {
	case node.Name == "use":
		in.matrix = translation(length(element.Attr("x")), length(element.Attr("y"))).then(in.matrix)
		if original := r.ids[strings.TrimPrefix(element.Get("href"), "#")]; original != nil && !slices.Contains(in.above, original) {
			node.Add(r.thing(original, in))
		}
	case node.Name == "text" || node.Name == "flowRoot":
		r.addText(node, in)
	case node.Name == "foreignObject":
		addGeometry(node, in.matrix)
		node.AddText("words", xmltree.Collapse(element.WholeText()))
	case node.Name == "image":
		addGeometry(node, in.matrix)
		r.addImage(node, element.Get("href"))
	case slices.Contains(shapes, node.Name):
		addGeometry(node, in.matrix)
		r.addStyle(node, paintProperties, in.style, in.matrix)
	}
	r.addStyle(node, ownProperties, in.style, in.matrix)
	r.addChildren(node, element, in)
	// All have one name, since a position counts among namesakes.
	kind := &content.Node{Name: "kind", Text: cmp.Or(kinds[node.Name], node.Name), Type: content.Loose}
	node.Name, node.Children = "shape", slices.Insert(node.Children, 0, kind)
	return node
}

func (r *reader) addImage(node *content.Node, address string) {
	_, digits, embedded := strings.Cut(address, ";base64,")
	if !embedded {
		reading.AddFact(node, "link", address[strings.LastIndexByte(address, '/')+1:], 0)
		return
	}
	data, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(digits), "")) // What does not decode is known by its digest.
	if count, ok := pixels.Count(data); ok && r.Spend(count/4) {
		if decoded, err := pixels.Decode(data); err == nil {
			node.Add(&content.Node{Name: "pixels", Text: picture.Value(decoded, false), Type: content.Picture})
			return
		}
	}
	reading.AddFact(node, "pixels", content.BytesDigest(data), 0)
}

// A run is a stretch of a text in one style.
type run struct {
	words string
	style style
}

func (r *reader) addText(node *content.Node, in setting) {
	var runs []run
	var all strings.Builder
	x, y := node.Element.Attr("x"), node.Element.Attr("y")
	var visit func(element *xmltree.Node, in setting)
	visit = func(element *xmltree.Node, in setting) {
		for _, child := range element.Children {
			switch {
			case child.Name == "":
				if all.WriteString(child.Text); !xmltree.Blank(child.Text) {
					runs = append(runs, run{xmltree.Collapse(child.Text), in.style})
				}
			case child.Local() != "title" && child.Local() != "desc":
				if runs == nil {
					x, y = cmp.Or(child.Attr("x"), x), cmp.Or(child.Attr("y"), y)
				}
				if child.Attr("x") != "" || child.Local() == "flowPara" { // It starts a line.
					all.WriteByte(' ')
				}
				visit(child, setting{in.matrix, r.styleOf(child, in), append(slices.Clip(in.above), child)})
			}
		}
	}
	visit(node.Element, in)
	node.AddText("words", xmltree.Collapse(all.String()))
	left, top := in.matrix.apply(length(x), length(y))
	addLength(node, "x", left, content.Position|content.Chosen)
	addLength(node, "y", top, content.Position|content.Chosen)
	addRotation(node, in.matrix, 360)
	for _, name := range slices.Concat(paintProperties, textProperties) {
		addProperty(node, name, r.overRuns(runs, name, in.matrix))
	}
}

// overRuns spells a property of a text. Where its runs differ, each value is given with its words.
func (r *reader) overRuns(runs []run, name string, m matrix) string {
	var values, worded []string
	for _, each := range runs {
		value := r.effective(each.style, name, m)
		if values = append(values, value); value != "" {
			worded = append(worded, value+": "+each.words)
		}
	}
	if values = slices.Compact(values); len(values) == 1 {
		return values[0]
	}
	return strings.Join(worded, "; ")
}

func addRotation(node *content.Node, m matrix, period int) {
	degrees := int(math.Round(math.Atan2(m[1], m[0]) * 180 / math.Pi))
	if degrees = (degrees + 360) % period; degrees != 0 {
		reading.AddFact(node, "rotation", strconv.Itoa(degrees), 0)
	}
	if period == 360 && m[0]*m[3]-m[1]*m[2] < 0 {
		reading.AddFact(node, "mirrored", "yes", 0)
	}
}

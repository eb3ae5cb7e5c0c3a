package markup

import (
	"maps"
	"math"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A Store is a place where a value may be kept: an attribute, or for no attribute the element's text.
type Store struct {
	Element   *xmltree.Node
	Attribute string
	Value     string
}

// setField changes a field that has no element of its own, such as a colour, a length or a range. Its value
// may come from a style, so it is sought in widening circles: the thing, the styles that it names, its part and the file.
func (x *Editor) setField(trail content.Trail, text string) error {
	if x.dialect.Store == nil {
		return content.ErrUnsupported
	}
	for _, circle := range x.circles(trail) {
		found := false
		for _, top := range circle {
			top.Each(func(e *xmltree.Node) { found = x.setStores(e, trail.Last(), text) || found })
		}
		if found {
			return nil
		}
	}
	return content.ErrUnsupported
}

func (x *Editor) setStores(e *xmltree.Node, field *content.Node, text string) (found bool) {
	for _, a := range e.Attrs {
		if value := x.dialect.Store(Store{e, xmltree.Local(a.Name), a.Value}, field, text); value != "" {
			x.SetAttr(e, a.Name, value)
			found = true
		}
	}
	if len(e.Children) == 1 && e.Children[0].Name == "" {
		value := x.dialect.Store(Store{e, "", e.Children[0].Text}, field, text)
		if at, err := Locate(x.File, e); value != "" && err == nil {
			x.Add(at, Splice{e.Children[0].Start, e.Children[0].End, Escape(value, "")})
			found = true
		}
	}
	return found
}

func (x *Editor) circles(trail content.Trail) [][]*xmltree.Node {
	for len(trail) > 1 && trail.Last().Element == nil {
		trail = trail.Parent()
	}
	var own, styles, part, all []*xmltree.Node
	named := map[string]bool{}
	if thing := trail.Last().Element; thing != nil {
		own = append(own, thing)
		thing.Each(func(e *xmltree.Node) {
			for _, a := range e.Attrs {
				named[a.Value] = named[a.Value] || strings.HasSuffix(a.Name, "style-name")
			}
		})
	}
	// A slide or a sheet may be an entry in a list, and have its content in another part.
	for _, c := range trail.Last().Children {
		if at, err := Locate(x.File, c.Element); err == nil && len(at.Above) > 0 && !c.Is(content.Naming) && part == nil {
			part = at.Above[:1]
		}
	}
	for _, entry := range slices.Sorted(maps.Keys(x.Parts)) {
		root := x.Parts[entry].Root
		all = append(all, root)
		for _, style := range root.Child("automatic-styles").Children {
			if named[style.Get("name")] {
				styles = append(styles, style)
			}
		}
	}
	return [][]*xmltree.Node{own, styles, part, all}
}

// axes holds, for each field of a layout, the endings of the attributes that may store it.
var axes = map[string][]string{"x": {"x", ""}, "y": {"y", ""}, "width": {"cx", "w", "width"}, "height": {"cy", "h", "height"}}

// Length returns the store's new length in centimetres, if its present one is the field's.
func (s Store) Length(stored float64, field *content.Node, text string) (float64, bool) {
	const rounding = 0.006
	old, okOld := content.Centimetres(field.Text)
	wanted, ok := content.Centimetres(text)
	fits := axes[field.Name] == nil || slices.Contains(axes[field.Name], strings.TrimPrefix(s.Attribute, "page-"))
	return wanted, ok && okOld && fits && stored != 0 && math.Abs(stored-old) < rounding
}

// Colour returns the store's new value if it ends in the field's colour, and else "".
func (s Store) Colour(field *content.Node, text string) string {
	if start, ok := strings.CutSuffix(strings.ToLower(s.Value), field.Text); ok && len(start) <= len("ff") {
		return start + text
	}
	return ""
}

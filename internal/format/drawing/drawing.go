// Package drawing builds the nodes of pictures, shapes and charts, which read alike in every office format.
package drawing

import (
	"cmp"
	"crypto/sha256"
	"math"
	"slices"
	"sync"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/pixels"
	"rea/internal/parse/xmltree"
)

// Picture returns a picture. Without the facet Drawing it is known only by being there.
func Picture(element *xmltree.Node, pixels string) *content.Node {
	node := &content.Node{Name: "picture", Text: "a picture", Traits: content.Opaque, Element: element}
	field := node.AddIn(content.Drawing, "pixels", pixels)
	if field.Traits |= content.Telling; content.IsPicture(pixels) {
		node.Traits, field.Type = 0, content.Picture
	}
	return node
}

// Shape returns a drawing with no text.
func Shape(element *xmltree.Node) *content.Node {
	return &content.Node{Name: "shape", Text: "a shape", Traits: content.Opaque, Element: element}
}

// SetGeometry says what shape a node has, such as "ellipse".
func SetGeometry(node *content.Node, geometry string) {
	if geometry == "rectangle" && node.Name != "shape" {
		return // So is every box of text.
	}
	node.AddIn(content.Drawing, "geometry", geometry).Traits |= content.Telling
	node.Traits &^= content.Opaque
}

// decoded holds pictures' values by the digest of their bytes, since an audit reads the same ones in each of its states.
var decoded sync.Map

const (
	gridSide = 8
	// pixelsPerCharacter prices decoding against [reading.MaxExpansion].
	pixelsPerCharacter = 8
)

// Pixels spells what a picture's bytes show. A drawing in vectors is known by their digest.
func Pixels(s *reading.Source, data []byte) string {
	if len(data) == 0 {
		return ""
	}
	count, _ := pixels.Count(data)
	if !s.Spend(min(count, pixels.Most) / pixelsPerCharacter) {
		return ""
	}
	return valueOf(data)
}

func valueOf(data []byte) string {
	value, _ := decoded.LoadOrStore(sha256.Sum256(data), sync.OnceValue(func() string {
		if picture, err := pixels.Decode(data); err == nil {
			return content.PictureValue(picture, gridSide)
		}
		return content.BytesDigest(data)
	}))
	return value.(func() string)()
}

// A Box is where a drawing is and how large, in centimetres, before it is turned about its middle.
type Box struct {
	X, Y, Width, Height float64
	// Rotation is in degrees, clockwise.
	Rotation float64
	// InLine is set for a drawing whose place follows from the text or the cell that it is in.
	InLine bool
	// Grows is set for a drawing whose height follows from its text.
	Grows bool
	// Widens is set for one whose width does too. It grows about its middle, so that is taken for its place.
	Widens bool
}

// AddTo gives a node its layout.
func (b Box) AddTo(node *content.Node) {
	layout := node.Layout()
	if b.Widens {
		b.X += b.Width / 2
	}
	if !b.InLine {
		layout.AddLength("x", b.X).Traits |= content.Position
		layout.AddLength("y", b.Y).Traits |= content.Position
	}
	if width := layout.AddLength("width", b.Width); b.Widens {
		width.Traits |= content.Derived
	}
	if height := layout.AddLength("height", b.Height); b.Grows {
		height.Traits |= content.Derived
	}
	if degrees := math.Mod(math.Mod(math.Round(b.Rotation), 360)+360, 360); degrees != 0 {
		layout.AddIn(content.Layout, "rotation", content.SpellFloat(degrees)).Type = content.Number
	}
}

// A Stack says of each drawing on a page which one lies next beneath it. A number would change for all when one is deleted.
type Stack struct{ top string }

// Push puts a node on top. Its name in the file may be empty.
func (s *Stack) Push(node *content.Node, name string) {
	if s.top != "" {
		node.Layout().AddIn(content.Layout, "above", content.Reference+s.top).Traits |= content.Refers
	}
	s.top = content.Clip(cmp.Or(name, node.Name), 40)
}

// AddOnce adds to a master those of some drawings that it does not have yet. Files share
// them out between masters and layouts in different ways, so their stacking is left out.
func AddOnce(master *content.Node, drawings []*content.Node) {
	for _, node := range drawings {
		layout := node.Layout()
		layout.Children = slices.DeleteFunc(layout.Children, func(field *content.Node) bool { return field.Is(content.Refers) })
		if !slices.ContainsFunc(master.Children, func(other *content.Node) bool { return content.Identical(node, other) }) {
			master.Add(node)
		}
	}
}

// AddMasterField adds how a master shows the slides' number, date or footer. A slide need not show them, so no guard compares this.
func AddMasterField(master *content.Node, name string, text *prose.Block) {
	field := content.Field(content.Names, name, "")
	text.KeepLooks("bold", "italic", "underline", "color", "size", "font")
	prose.AddFormat(field, text.Look())
	field.Walk(func(node *content.Node) bool {
		node.Facet = content.Names
		return true
	})
	if !slices.ContainsFunc(master.Children, func(other *content.Node) bool { return content.Identical(field, other) }) {
		master.Add(field)
	}
}

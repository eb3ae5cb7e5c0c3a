package odf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// styles resolves the names of styles to their effective properties.
type styles struct {
	// elements holds each style, list style, number style, page layout and font. A family's default has no name.
	elements  map[styleName]*xmltree.Node
	automatic map[*xmltree.Node]bool
	looks     map[styleName]prose.Look
}

type styleName struct{ family, name string }

const maxStyleDepth = 16

func newStyles() *styles {
	return &styles{map[styleName]*xmltree.Node{}, map[*xmltree.Node]bool{}, map[styleName]prose.Look{}}
}

// gather takes a part's styles. They replace an earlier part's of the same name.
func (s *styles) gather(part *xmltree.Node) {
	clear(s.looks)
	for _, group := range []string{"font-face-decls", "styles", "automatic-styles"} {
		for _, style := range part.Child(group).Children {
			family := cmp.Or(style.Attr("style:family"), style.Local())
			if strings.HasPrefix(style.Name, "number:") {
				family = "number"
			}
			if style.Name != "" {
				s.elements[styleName{family, style.Get("name")}], s.automatic[style] = style, group != "styles"
			}
		}
	}
}

func (s *styles) element(family, name string) *xmltree.Node {
	return cmp.Or(s.elements[styleName{family, name}], xmltree.Nothing)
}

// A chain is a style and those that it inherits from, the nearest first.
type chain []*xmltree.Node

// chain leaves out the family's default.
func (s *styles) chain(family, name string) (c chain) {
	for name != "" && len(c) < maxStyleDepth {
		c = append(c, s.element(family, name))
		name = c[len(c)-1].Attr("style:parent-style-name")
	}
	return c
}

// get returns the effective value of an attribute in a group such as "graphic".
func (c chain) get(group, attribute string) string {
	for _, style := range c {
		if value := style.Child(group + "-properties").Get(attribute); value != "" {
			return value
		}
	}
	return ""
}

// attr returns the effective value of an attribute of the style itself.
func (c chain) attr(attribute string) string {
	for _, style := range c {
		if value := style.Attr(attribute); value != "" {
			return value
		}
	}
	return ""
}

// look returns how a style makes text look. The name "" gives the family's default, which no other look includes.
func (s *styles) look(family, name string) prose.Look {
	key := styleName{family, name}
	l, known := s.looks[key]
	if known {
		return l
	}
	if name == "" {
		l = s.ownLook(s.element(family, ""))
	}
	for _, style := range slices.Backward(s.chain(family, name)) {
		l = over(l, s.ownLook(style))
		// Automatic styles are named by the application, anew at each save.
		if family == "paragraph" && style.Exists() && !s.automatic[style] {
			l = l.With(prose.Look{"style": content.Clip(cmp.Or(style.Get("display-name"), style.Get("name")), prose.LongestLook)})
		}
	}
	s.looks[key] = l
	return l
}

// under returns a look, overridden by that of an element's style.
func (s *styles) under(outer prose.Look, family string, element *xmltree.Node) prose.Look {
	if name := element.Attr("text:style-name"); name != "" {
		return over(outer, s.look(family, name))
	}
	return outer
}

// over is [prose.Look.With], and works out a size that is given as a share of the outer one.
func over(outer, inner prose.Look) prose.Look {
	both := outer.With(inner)
	if share := inner["size"]; strings.HasSuffix(share, "%") && strings.HasSuffix(outer["size"], "pt") {
		return both.With(prose.Look{"size": content.SpellFloat(math.Round(points(outer["size"])*content.Figure(share)/10)/10) + "pt"})
	}
	return both
}

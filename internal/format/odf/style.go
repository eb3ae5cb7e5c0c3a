package odf

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// odfStyles resolves style names to looks. Its zero value gives every name no look.
type odfStyles struct {
	byName map[styleName]odfStyle
	looks  map[styleName]prose.Look
}

type styleName struct{ family, name string }

type odfStyle struct {
	own prose.Look
	// parent and numbers name other styles.
	parent, numbers string
}

const maxStyleDepth = 16

// newODFStyles gathers styles. Those of a later part replace an earlier one's of the same name.
func newODFStyles(parts ...*xmltree.Node) odfStyles {
	s := odfStyles{map[styleName]odfStyle{}, map[styleName]prose.Look{}}
	for _, part := range parts {
		for _, group := range []string{"styles", "automatic-styles"} {
			for _, style := range part.Child(group).Children {
				family := cmp.Or(style.Get("family"), xmltree.Local(style.Name))
				if strings.HasPrefix(style.Name, "number:") {
					family = "number"
				}
				if style.Name != "" {
					own := ownLook(style, family, group != "styles")
					s.byName[styleName{family, style.Get("name")}] = odfStyle{own, style.Get("parent-style-name"), style.Get("data-style-name")}
				}
			}
		}
	}
	return s
}

func (s odfStyles) look(family, name string) prose.Look {
	if name == "" || s.looks == nil {
		return nil
	}
	key := styleName{family, name}
	if _, ok := s.looks[key]; !ok {
		s.looks[key] = s.resolve(key, maxStyleDepth)
	}
	return s.looks[key]
}

var lookOfODF = map[string]string{
	"fo:font-weight": "bold", "fo:font-style": "italic", "style:text-underline-style": "underline",
	"style:text-line-through-style": "strike", "style:text-position": "position", "fo:font-size": "size",
	"style:font-name": "font", "fo:color": "color", "fo:background-color": "highlight", "fo:text-align": "align",
	"fo:margin-left": "indent", "fo:line-height": "spacing",
}

func (s odfStyles) resolve(key styleName, depth int) prose.Look {
	style, ok := s.byName[key]
	if !ok || key.name == "" || depth == 0 {
		return nil
	}
	l := s.resolve(styleName{key.family, style.parent}, depth-1).With(style.own)
	if key.family == "number" {
		return l
	}
	return l.With(s.resolve(styleName{"number", style.numbers}, 1))
}

func ownLook(style *xmltree.Node, family string, automatic bool) prose.Look {
	switch family {
	case "number":
		return prose.Look{"number": content.Clip(numberLook(style), prose.LongestLook)}
	case "list-style":
		if style.Child("list-level-style-bullet").Exists() {
			return prose.Look{"list": "bullets"}
		}
		return prose.Look{"list": "numbers"}
	case "drawing-page":
		return prose.Look{"visibility": style.Child("drawing-page-properties").Get("visibility")}
	}
	own := prose.Look{}
	for _, properties := range style.Children {
		for _, a := range properties.Attrs {
			if property := lookOfODF[a.Name]; property != "" {
				own.Set(property, a.Value)
			}
		}
	}
	// Automatic styles are named by the application, anew at each save.
	if family == "paragraph" && !automatic {
		own["style"] = content.Clip(cmp.Or(style.Get("display-name"), style.Get("name")), prose.LongestLook)
	}
	return own
}

// numberLook names a number format by its kind and decimals: "currency 2".
func numberLook(style *xmltree.Node) string {
	kind, decimals := strings.TrimSuffix(xmltree.Local(style.Name), "-style"), style.Child("number").Get("decimal-places")
	switch {
	case decimals != "":
		return kind + " " + decimals
	case kind == "number":
		return ""
	}
	return kind
}

// under returns a look, overridden by that of an element's style.
func (s odfStyles) under(outer prose.Look, family string, element *xmltree.Node) prose.Look {
	if s.looks == nil {
		return nil
	}
	return outer.With(s.look(family, element.Get("style-name")))
}

func (s odfStyles) drawing(element *xmltree.Node) prose.Look {
	return s.look("presentation", element.Attr("presentation:style-name")).With(s.look("graphic", element.Attr("draw:style-name")))
}

const maxColumns = 16384

// columns lists the style that each column gives to cells that name none.
func (s odfStyles) columns(table *xmltree.Node) []string {
	var styles []string
	for _, column := range table.All("table-column") {
		if s.looks != nil {
			repeats := min(content.Count(column.Get("number-columns-repeated"), 1), maxColumns-len(styles))
			styles = append(styles, slices.Repeat([]string{column.Get("default-cell-style-name")}, repeats)...)
		}
	}
	return styles
}

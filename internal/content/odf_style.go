package content

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
)

// odfStyles resolves style names to looks. Its zero value gives every name no look.
type odfStyles struct {
	byName map[styleName]odfStyle
	looks  map[styleName]look
}

type styleName struct{ family, name string }

type odfStyle struct {
	own look
	// parent and numbers name other styles.
	parent, numbers string
}

const maxStyleDepth = 16

// newODFStyles gathers styles. Those of a later part replace an earlier one's of the same name.
func newODFStyles(parts ...*xmltree.Node) odfStyles {
	s := odfStyles{map[styleName]odfStyle{}, map[styleName]look{}}
	for _, part := range parts {
		for _, group := range []string{"styles", "automatic-styles"} {
			for _, style := range child(part, group).Children {
				family := cmp.Or(attr(style, "family"), local(style.Name))
				if strings.HasPrefix(style.Name, "number:") {
					family = "number"
				}
				if style.Name != "" {
					own := ownLook(style, family, group != "styles")
					s.byName[styleName{family, attr(style, "name")}] = odfStyle{own, attr(style, "parent-style-name"), attr(style, "data-style-name")}
				}
			}
		}
	}
	return s
}

func (s odfStyles) look(family, name string) look {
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

func (s odfStyles) resolve(key styleName, depth int) look {
	style, ok := s.byName[key]
	if !ok || key.name == "" || depth == 0 {
		return nil
	}
	l := s.resolve(styleName{key.family, style.parent}, depth-1).with(style.own)
	if key.family == "number" {
		return l
	}
	return l.with(s.resolve(styleName{"number", style.numbers}, 1))
}

func ownLook(style *xmltree.Node, family string, automatic bool) look {
	switch family {
	case "number":
		return look{"number": clip(numberLook(style), longestLook)}
	case "list-style":
		if child(style, "list-level-style-bullet") != nothing {
			return look{"list": "bullets"}
		}
		return look{"list": "numbers"}
	case "drawing-page":
		return look{"visibility": attr(child(style, "drawing-page-properties"), "visibility")}
	}
	own := look{}
	for _, properties := range style.Children {
		for _, a := range properties.Attrs {
			if property := lookOfODF[a.Name]; property != "" {
				own.set(property, a.Value)
			}
		}
	}
	// Automatic styles are named by the application, anew at each save.
	if family == "paragraph" && !automatic {
		own["style"] = clip(cmp.Or(attr(style, "display-name"), attr(style, "name")), longestLook)
	}
	return own
}

// numberLook names a number format by its kind and decimals: "currency 2".
func numberLook(style *xmltree.Node) string {
	kind, decimals := strings.TrimSuffix(local(style.Name), "-style"), attr(child(style, "number"), "decimal-places")
	switch {
	case decimals != "":
		return kind + " " + decimals
	case kind == "number":
		return ""
	}
	return kind
}

// under returns a look, overridden by that of an element's style.
func (s odfStyles) under(outer look, family string, element *xmltree.Node) look {
	if s.looks == nil {
		return nil
	}
	return outer.with(s.look(family, attr(element, "style-name")))
}

func (s odfStyles) drawing(element *xmltree.Node) look {
	return s.look("presentation", element.Attr("presentation:style-name")).with(s.look("graphic", element.Attr("draw:style-name")))
}

const maxColumns = 16384

// columns lists the style that each column gives to cells that name none.
func (s odfStyles) columns(table *xmltree.Node) []string {
	var styles []string
	for _, column := range children(table, "table-column") {
		if s.looks != nil {
			repeats := min(whole(attr(column, "number-columns-repeated"), 1), maxColumns-len(styles))
			styles = append(styles, slices.Repeat([]string{attr(column, "default-cell-style-name")}, repeats)...)
		}
	}
	return styles
}

package content

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/xmltree"
)

// odfStyles resolves style names to looks. Its zero value gives every name no look.
type odfStyles struct {
	byName map[styleName]odfStyle
	looks  map[styleName]look
}

type styleName struct{ family, name string }

type odfStyle struct {
	element *xmltree.Node
	// automatic styles are named by the application, anew at each save.
	automatic bool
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
				s.byName[styleName{family, attr(style, "name")}] = odfStyle{style, group != "styles"}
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
	own := look{}
	for _, properties := range style.element.Children {
		for _, a := range properties.Attrs {
			if property := lookOfODF[a.Name]; property != "" {
				own.set(property, a.Value)
			}
		}
	}
	if !style.automatic && key.family == "paragraph" {
		own["style"] = cmp.Or(attr(style.element, "display-name"), key.name)
	}
	if numbers, ok := s.byName[styleName{"number", attr(style.element, "data-style-name")}]; ok {
		own["number"] = numberLook(numbers.element)
	}
	return s.resolve(styleName{key.family, attr(style.element, "parent-style-name")}, depth-1).with(own)
}

// numberLook names a number format by its kind and decimals: "currency 2".
func numberLook(style *xmltree.Node) string {
	kind, decimals := strings.TrimSuffix(local(style.Name), "-style"), attr(child(style, "number"), "decimal-places")
	if kind == "number" && decimals == "" {
		return ""
	}
	return strings.TrimSpace(kind + " " + decimals)
}

func (s odfStyles) paragraph(element *xmltree.Node, outer look) look {
	if s.looks == nil {
		return nil
	}
	return outer.with(s.look("paragraph", attr(element, "style-name")))
}

func (s odfStyles) drawing(element *xmltree.Node) look {
	return s.look("presentation", element.Attr("presentation:style-name")).with(s.look("graphic", element.Attr("draw:style-name")))
}

func (s odfStyles) list(element *xmltree.Node, outer look) look {
	style, ok := s.byName[styleName{"list-style", attr(element, "style-name")}]
	switch {
	case !ok:
		return outer
	case child(style.element, "list-level-style-bullet") != nothing:
		return outer.with(look{"list": "bullets"})
	}
	return outer.with(look{"list": "numbers"})
}

func (s odfStyles) hidden(page *xmltree.Node) bool {
	style, ok := s.byName[styleName{"drawing-page", attr(page, "style-name")}]
	return ok && attr(child(style.element, "drawing-page-properties"), "visibility") == "hidden"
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

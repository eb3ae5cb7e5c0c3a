package prose

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
)

const (
	// Yes is the value of a property that is on.
	Yes = "yes"
	// LongestLook bounds a value that a style may lend to any number of runs.
	LongestLook = 100
)

// A Look holds formatting properties. An empty value switches an inherited one off.
// A name that starts with a dot is a reader's own note, and one with a colon is a property that no reader took.
type Look map[string]string

type property struct {
	facet content.Facets
	of    content.Type
}

const basic = content.Basic | content.Look

// properties lists those that are not plain text in the facet Look alone.
var properties = map[string]property{
	"bold": {facet: basic}, "italic": {facet: basic}, "underline": {facet: basic}, "strike": {facet: basic},
	"position": {facet: basic}, "size": {facet: basic}, "align": {facet: basic}, "hidden": {facet: basic},
	"font": {basic, content.Loose}, "color": {basic, content.Colour}, "highlight": {basic, content.Colour},
	"style": {content.Basic | content.Names, content.Loose}, "cell-style": {facet: content.Names},

	// These four keep each format's own spelling. The facet Look says the same in one spelling for all.
	"indent": {content.Basic, content.Length}, "spacing": {content.Basic, content.Length}, "list": {facet: content.Basic},
	"number": {content.Basic, content.Loose},

	"fill": {content.Look, content.Colour}, "line": {content.Look, content.Colour}, "background": {content.Look, content.Colour},
	"borders": {content.Look, content.Colour}, "line-width": {content.Look, content.Length},
	"indent-left": {content.Look, content.Length}, "indent-right": {content.Look, content.Length},
	"indent-first": {content.Look, content.Length}, "space-before": {content.Look, content.Length},
	"space-after": {content.Look, content.Length}, "line-spacing": {content.Look, content.Length},
	"tab-color": {content.Look, content.Colour}, "tabs": {content.Look, content.Length},
}

// Fields returns the properties that are set, as the children of a format.
func (l Look) Fields() []content.Node {
	var fields []content.Node
	l = l.withBorders()
	for _, name := range slices.Sorted(maps.Keys(l)) {
		value, p := l[name], properties[name]
		switch {
		case value == "" || name[0] == '.':
			continue
		case strings.Contains(name, ":"):
			p.facet = content.Rest
		case p.facet == 0 || name == "align" && value == "left":
			p.facet = content.Look
		case content.IsPicture(value):
			p.of = content.Picture
		}
		fields = append(fields, content.Node{Name: name, Text: value, Traits: content.Formatting, Type: p.of, Facet: p.facet})
		// A check may name single spacing, which looks the same as none.
		if name == "spacing" && value == "240" {
			fields[len(fields)-1].Traits |= content.Derived
		}
	}
	return fields
}

// AddFormat gives a node its format, if it has any.
func AddFormat(node *content.Node, l Look) {
	fields := l.Fields()
	if fields == nil {
		return
	}
	format := &content.Node{Name: "format", Traits: content.Formatting | content.Group, Children: make([]*content.Node, len(fields))}
	for i := range fields {
		format.Children[i], format.Facet = &fields[i], format.Facet|fields[i].Facet
	}
	node.Add(format)
}

// Sides are those of a border, a margin or a padding.
var Sides = []string{"top", "left", "bottom", "right"}

// SetBorder gives one side a line such as "thin" or "0.5pt double", in a colour. No line takes it away.
func (l Look) SetBorder(side, line, colour string) {
	if line != "" && colour != "" && colour != "000000" {
		line += " " + colour
	}
	l[".border-"+side] = line
}

// Border returns what SetBorder set.
func (l Look) Border(side string) (line string, set bool) {
	line, set = l[".border-"+side]
	return line, set
}

// withBorders words the four sides, which are inherited one by one, as one property.
func (l Look) withBorders() Look {
	var lines []string
	alike := true
	for _, side := range Sides {
		line, _ := l.Border(side)
		if alike = alike && line == l[".border-top"]; line != "" {
			lines = append(lines, side+" "+line)
		}
	}
	switch {
	case lines == nil:
		return l
	case alike:
		return l.With(Look{"borders": "all " + l[".border-top"]})
	}
	return l.With(Look{"borders": strings.Join(lines, ", ")})
}

// plainLooks are the values by which formats say that a property is off.
var plainLooks = []string{
	"", "0", "false", "off", "none", "normal", "auto", "transparent", "left", "start", "l", "baseline",
	"nostrike", "400", "0%", "0% 100%", "0in", "0cm", "0pt", "100%", "general",
}

var (
	flags      = []string{"bold", "italic", "underline", "strike", "hidden", "outline", "shadow", "wrap", "shrink"}
	alignments = map[string]string{"ctr": "center", "r": "right", "end": "right", "both": "justify", "just": "justify", "justified": "justify"}
)

// Set stores a property in the spelling that all formats share.
func (l Look) Set(property, value string) {
	value = content.Clip(value, LongestLook)
	lower := strings.ToLower(value)
	switch {
	case slices.Contains(plainLooks, lower):
		l[property] = ""
	case slices.Contains(flags, property):
		l[property] = Yes
	case properties[property].of == content.Colour:
		l[property] = strings.TrimPrefix(lower, "#")
	case property == "align" && alignments[lower] != "":
		l[property] = alignments[lower]
	default:
		l[property] = value
	}
	if property == "color" && l[property] == "000000" {
		l[property] = ""
	}
}

// Take sets a property if the file gives it a value.
func (l Look) Take(property, value string) {
	if value != "" {
		l.Set(property, value)
	}
}

// Flag switches a property on or off.
func (l Look) Flag(property string, on bool) {
	l[property] = ""
	if on {
		l[property] = Yes
	}
}

// SetLength stores centimetres. A length too small to be seen is none.
func (l Look) SetLength(property string, cm float64) {
	if l[property] = ""; max(cm, -cm) > content.Length.Tolerance() {
		l[property] = content.LengthValue(cm)
	}
}

// With returns the look under another that overrides it. It may return either, so neither is changed later.
func (l Look) With(inner Look) Look {
	if len(inner) == 0 {
		return l
	}
	if len(l) == 0 {
		return inner
	}
	both := make(Look, len(l)+len(inner))
	maps.Copy(both, l)
	maps.Copy(both, inner)
	return both
}

package ooxml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// A palette resolves the colours, fonts and fills that a part names through its theme.
type palette struct {
	theme *xmltree.Node
	// mapping is the element whose attributes say which of the theme's colours are those of text and background.
	mapping *xmltree.Node
	// filler is the colour that a style of the theme is to be filled in with.
	filler string
}

func (r *reader) palette(p *part) palette {
	if !r.detailed() {
		return palette{theme: xmltree.Nothing, mapping: xmltree.Nothing}
	}
	return palette{theme: r.shared(p.first("theme")).Child("themeElements"), mapping: p.Child("clrMap")}
}

var (
	usualMapping = map[string]string{"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
	usualColours = map[string]string{"lt1": "ffffff", "dk1": "000000"}
)

func (p palette) scheme(name string) string {
	if name == "phClr" {
		return p.filler
	}
	name = cmp.Or(p.mapping.Get(name), usualMapping[name], name)
	colour := p.theme.Child("clrScheme", name).First()
	return strings.ToLower(cmp.Or(colour.Get("lastClr"), colour.Get("val"), usualColours[name]))
}

// colour reads the one that an element holds, or gives "".
func (p palette) colour(holder *xmltree.Node) string {
	element := holder.First()
	base := strings.ToLower(cmp.Or(element.Get("lastClr"), element.Get("val")))
	switch element.Local() {
	case "schemeClr":
		base = p.scheme(element.Get("val"))
	case "prstClr":
		if named, ok := colornames.Map[base]; ok {
			base = fmt.Sprintf("%02x%02x%02x", named.R, named.G, named.B)
		}
	case "scrgbClr":
		base = rgb{content.Figure(element.Get("r")) / 1e5, content.Figure(element.Get("g")) / 1e5, content.Figure(element.Get("b")) / 1e5}.power(1 / gamma).String()
	}
	c, ok := parseRGB(base)
	if !ok {
		return content.Clip(base, prose.LongestLook)
	}
	for _, change := range element.Children {
		c = c.changed(change.Local(), content.Figure(change.Get("val"))/1e5)
	}
	return c.String()
}

// font resolves +mj-lt and +mn-lt, the theme's fonts for headings and for the body.
func (p palette) font(name string) string {
	switch {
	case strings.HasPrefix(name, "+mj"):
		return p.theme.Child("fontScheme", "majorFont", "latin").Get("typeface")
	case strings.HasPrefix(name, "+mn"):
		return p.theme.Child("fontScheme", "minorFont", "latin").Get("typeface")
	}
	return name
}

// fill reads the one among an element's children. It reports false if there is none, so that it is inherited.
func (p palette) fill(holder *xmltree.Node) (string, bool) {
	for _, c := range holder.Children {
		switch c.Local() {
		case "noFill":
			return "", true
		case "solidFill":
			if alpha := c.First().Child("alpha"); alpha.Exists() && content.Figure(alpha.Get("val")) < 99000 {
				return fmt.Sprintf("%s %.0f%% transparent", p.colour(c), 100-content.Figure(alpha.Get("val"))/1000), true
			}
			return p.colour(c), true
		case "gradFill":
			var ends []string
			for _, stop := range c.Child("gsLst").All("gs") {
				ends = append(ends, p.colour(stop))
			}
			if len(ends) > 2 {
				ends = []string{ends[0], ends[len(ends)-1]}
			}
			return "gradient " + strings.Join(slices.Sorted(slices.Values(ends)), " "), true
		case "pattFill":
			return "pattern " + p.colour(c.Child("fgClr")), true
		case "blipFill":
			return "picture", true
		}
	}
	return "", false
}

// styled returns the entry of one of the theme's lists that a reference picks, and the palette that it is read in.
func (p palette) styled(reference *xmltree.Node, list string) (*xmltree.Node, palette) {
	const firstBackground = 1001
	index := content.Count(reference.Get("idx"), 0)
	if index >= firstBackground {
		list, index = "bgFillStyleLst", index-firstBackground+1
	}
	p.filler = p.colour(reference)
	if entries := chosen(p.theme.Child("fmtScheme", list)); 0 < index && index <= len(entries) {
		return entries[index-1], p
	}
	return xmltree.Nothing, p
}

// styledFill reads the fill that a reference picks in the theme.
func (p palette) styledFill(reference *xmltree.Node) string {
	entry, inner := p.styled(reference, "fillStyleLst")
	fill, _ := inner.fill(&xmltree.Node{Children: []*xmltree.Node{entry}})
	return fill
}

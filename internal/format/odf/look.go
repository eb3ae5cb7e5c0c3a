package odf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

var (
	// plainProperties need no more than [prose.Look.Set].
	plainProperties = map[string]string{
		"font-weight": "bold", "font-style": "italic", "text-line-through-style": "strike", "text-position": "position", "color": "color",
		"text-align": "align", "text-outline": "outline", "text-shadow": "shadow", "keep-with-next": "keep-with-next",
		"break-before": ".break-before", "break-after": ".break-after",
	}
	lengthProperties = map[string]string{
		"margin-left": "indent-left", "margin-right": "indent-right", "text-indent": "indent-first", "margin-top": "space-before", "margin-bottom": "space-after",
	}
	// unseenProperty matches those that cannot be seen, or that only repeat another for another script.
	unseenProperty = regexp.MustCompile(`-asian$|-complex$|rsid$|^(?:font-(?:charset|pitch|family-generic|style-name|independent|adornments)|text-underline-|text-line-through-|text-overline-[wcm]|hyphenat|border|padding|background-|shadow|theme-|color-|char-shading|margin$)|` +
		`^(?:language|country|script|rfc-language-tag|letter-kerning|opacity|orphans|widows|tab-stop-distance|text-autospace|punctuation-wrap|line-break|writing-mode|writing-mode-automatic|` +
		`number-lines|line-number|justify-single-word|auto-text-indent|contextual-spacing|page-number|keep-together|join-border|snap-to-layout-grid|vertical-align|register-true|` +
		`enable-numbering|text-align-last|text-rotation-scale|text-combine.*|text-blinking|punctuation.*|word-spacing.*|master-page-name)$`)
)

func (s *styles) ownLook(style *xmltree.Node) prose.Look {
	l := prose.Look{}
	for _, group := range []string{"paragraph", "text"} {
		properties := style.Child(group + "-properties")
		for _, a := range properties.Attrs {
			s.setProperty(l, group, xmltree.Local(a.Name), a.Value)
		}
	}
	text, paragraph := style.Child("text-properties"), style.Child("paragraph-properties")
	if text.Get("use-window-font-color") == "true" {
		l["color"] = ""
	}
	if text.Get("text-underline-type") == "double" && l["underline"] != "" {
		l["underline-style"] = "double"
	}
	borders(l, chain{style}, "paragraph")
	if stops := paragraph.Child("tab-stops"); stops.Exists() {
		l["tabs"] = spellTabs(stops)
	}
	if initial := paragraph.Child("drop-cap"); initial.Exists() {
		l.Flag("drop-cap", content.Count(initial.Get("lines"), 0) > 1)
	}
	return l
}

func (s *styles) setProperty(l prose.Look, group, name, value string) {
	if property := lengthProperties[name]; property != "" {
		l.SetLength(property, cm(value))
	}
	switch name {
	case "font-size":
		if l["size"] = content.Clip(value, prose.LongestLook); points(value) > 0 {
			l["size"] = content.SpellFloat(math.Round(points(value)*10)/10) + "pt"
		}
	case "font-name", "font-family":
		family := cmp.Or(s.element("font-face", value).Get("font-family"), value)
		face, _, _ := strings.Cut(family, ",")
		l.Set("font", strings.Trim(face, `'"`))
	case "background-color":
		l.Set(map[string]string{"text": "highlight", "paragraph": "fill"}[group], strings.TrimPrefix(strings.ToLower(value), "#ffffff"))
	case "text-underline-style":
		l.SetUnderline(value)
	case "margin-left":
		if l.Set("indent", value); l["indent-left"] == "" {
			l["indent"] = ""
		}
	case "line-height", "line-height-at-least", "line-spacing":
		setLineSpacing(l, name, value)
	case "letter-spacing":
		l.SetLetterSpacing(points(value))
	case "text-transform", "font-variant":
		if caps := map[string]string{"uppercase": "all", "small-caps": "small"}[value]; caps != "" || l["caps"] == "" {
			l.Set("caps", cmp.Or(caps, value))
		}
	case "display":
		l.Flag("hidden", value == "none")
	case "use-window-font-color":
	default:
		if property := plainProperties[name]; property != "" {
			l.Set(property, value)
		} else if lengthProperties[name] == "" && !unseenProperty.MatchString(name) {
			l.Set("rest:"+name, value)
		}
	}
}

func setLineSpacing(l prose.Look, name, value string) {
	if name == "line-height" {
		l.Set("spacing", value)
	}
	if l.Set("line-spacing", value); cm(value) != 0 {
		l["line-spacing"] = map[string]string{"line-height": "exactly ", "line-height-at-least": "at least ", "line-spacing": "leading "}[name] + content.LengthValue(cm(value))
	}
}

func spellTabs(stops *xmltree.Node) string {
	var tabs []prose.Tab
	for _, stop := range stops.All("tab-stop") {
		tab := prose.Tab{At: cm(stop.Get("position")), Kind: map[string]string{"center": "center", "right": "right", "char": "decimal"}[stop.Get("type")]}
		if tab.Leader = map[string]string{".": "dotted", "-": "dashed", "_": "lined"}[stop.Get("leader-text")]; tab.At != 0 {
			tabs = append(tabs, tab)
		}
	}
	return prose.SpellTabs(tabs)
}

// borders reads values such as "0.5pt solid #000000".
func borders(l prose.Look, c chain, group string) {
	for _, style := range slices.Backward(c) {
		properties := style.Child(group + "-properties")
		for _, side := range prose.Sides {
			switch parts := strings.Fields(cmp.Or(properties.Get("border-"+side), properties.Get("border"))); {
			case len(parts) == 3 && parts[1] != "none":
				line := strings.TrimSuffix(prose.LineWidth(points(parts[0]))+" "+content.Clip(parts[1], 20), " solid")
				l.SetBorder(side, line, strings.TrimPrefix(strings.ToLower(content.Clip(parts[2], 7)), "#"))
			case len(parts) > 0:
				l.SetBorder(side, "", "")
			}
		}
	}
}

// A list is where a paragraph stands in nested lists.
type list struct {
	style string
	// depth is 0 outside a list.
	depth int
}

func (in list) enter(element *xmltree.Node) list {
	return list{cmp.Or(element.Attr("text:style-name"), in.style), in.depth + 1}
}

func (s *styles) listLook(in list) prose.Look {
	if in.depth == 0 {
		return nil
	}
	style, l := s.element("list-style", in.style), prose.ListLevel(in.depth-1)
	if style.Child("list-level-style-bullet").Exists() {
		l["list"] = "bullets"
	} else if style.Exists() {
		l["list"] = "numbers"
	}
	for _, level := range style.Children {
		if content.Count(level.Get("level"), 0) != in.depth {
			continue
		}
		if l["marker"] = prose.Bullet(level.Get("bullet-char")); level.Get("num-format") != "" {
			l["marker"] = content.Clip(level.Get("num-prefix")+level.Get("num-format")+level.Get("num-suffix"), prose.LongestLook)
		}
		if indents := level.Find("list-level-label-alignment"); indents.Exists() {
			l.SetLength("indent-left", cm(indents.Get("margin-left")))
			l.SetLength("indent-first", cm(indents.Get("text-indent")))
		}
	}
	return l
}

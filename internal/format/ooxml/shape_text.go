package ooxml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// levels gives the look of a shape's paragraphs at each depth of a list, counted from 0.
type levels func(depth int) prose.Look

var plainText = prose.Look{"size": "18pt"}

func (c *canvas) levels(chain []*xmltree.Node) levels {
	if !c.detailed() {
		return nil
	}
	lists := []*xmltree.Node{c.defaults}
	if role := role(chain[len(chain)-1]); role == "title" || role == "body" {
		lists[0] = c.textStyles.Child(role + "Style")
	}
	styled, font := prose.Look{}, last(chain, "style", "fontRef")
	styled.Take("color", c.colour(font))
	styled.Take("font", c.font(map[string]string{"major": "+mj", "minor": "+mn"}[font.Get("idx")]))
	for _, shape := range chain {
		lists = append(lists, shape.Child("txBody", "lstStyle"))
	}
	return func(depth int) prose.Look {
		l := plainText
		for i, list := range lists {
			properties := list.Child("lvl" + strconv.Itoa(depth+1) + "pPr")
			if l = l.With(c.paragraphLook(properties)).With(c.runLook(properties.Child("defRPr"))); i == 0 {
				l = l.With(styled)
			}
		}
		return l
	}
}

var fieldOfType = map[string]string{"slidenum": "page number", "datetime": "date"}

// text reads the paragraphs of a shape or of a table's cell.
func (c *canvas) text(body *xmltree.Node, inherited levels) *prose.Block {
	b := prose.NewBlock(c.Options)
	for _, paragraph := range body.All("p") {
		b.BreakLine()
		var outer prose.Look
		if properties := paragraph.Child("pPr"); c.detailed() {
			depth := content.Count(properties.Get("lvl"), 0)
			outer = inherited(depth).With(c.paragraphLook(properties)).With(prose.ListLevel(depth))
			outer = outer.With(prose.Look{"indent": strings.TrimPrefix(strconv.Itoa(depth), "0")})
		}
		for _, run := range chosen(paragraph) {
			l := outer
			if c.detailed() {
				l = l.With(c.runLook(run.Child("rPr"))).With(c.linkLook(b, run.Child("rPr", "hlinkClick")))
			}
			switch l = withSpace(l); run.Local() {
			case "r":
				b.Write(run.Child("t").WholeText(), l)
			case "fld":
				b.Write("<field>", l)
				b.AddField(content.Look, "field", fieldOfType[strings.TrimRight(run.Get("type"), "0123456789")])
			case "br":
				b.Write("\n", nil)
			case "m":
				b.AddField(content.Look, "equation", equation(run))
			}
		}
	}
	return b
}

// withSpace works out the space around a paragraph where that is given as a share of the size of its text.
func withSpace(l prose.Look) prose.Look {
	for _, property := range []string{"space-before", "space-after"} {
		if share := l[".share-"+property]; share != "" {
			space := prose.Look{}
			space.SetLength(property, content.Figure(share)/1e5*twips(strings.TrimSuffix(l["size"], "pt"))*20)
			l = l.With(space)
		}
	}
	return l
}

// linkLook notes a link. Its words have the theme's colour for links, whatever they are given.
func (c *canvas) linkLook(b *prose.Block, link *xmltree.Node) prose.Look {
	if !link.Exists() {
		return nil
	}
	target := prose.Link(c.follow(c.part, link), nil).Text
	if last := len(b.Fields) - 1; last < 0 || b.Fields[last].Text != target {
		b.AddField(content.Look, "link", target)
	}
	return prose.Look{"color": "", "underline": prose.Yes}
}

func (c *canvas) paragraphLook(properties *xmltree.Node) prose.Look {
	if !properties.Exists() {
		return nil
	}
	l := prose.Look{}
	l.Take("align", properties.Get("algn"))
	for property, attribute := range map[string]string{"indent-left": "marL", "indent-first": "indent"} {
		if stored := properties.Get(attribute); stored != "" {
			l.SetLength(property, emu(stored))
		}
	}
	if spacing := properties.Child("lnSpc").First(); spacing.Local() == "spcPct" {
		l.Set("line-spacing", fmt.Sprintf("%.0f%%", content.Figure(spacing.Get("val"))/1000))
	} else if spacing.Exists() {
		l["line-spacing"] = "exactly " + content.LengthValue(twips(spacing.Get("val"))/5)
	}
	for property, name := range map[string]string{"space-before": "spcBef", "space-after": "spcAft"} {
		if space := properties.Child(name).First(); space.Local() == "spcPct" {
			l[".share-"+property] = space.Get("val")
		} else if space.Exists() {
			l[".share-"+property] = ""
			l.SetLength(property, twips(space.Get("val"))/5)
		}
	}
	for _, bullet := range properties.Children {
		switch bullet.Local() {
		case "buNone":
			l["marker"] = ""
		case "buChar":
			l["marker"] = prose.Bullet(bullet.Get("char"))
		case "buBlip":
			l["marker"] = "picture"
		case "buAutoNum":
			l["marker"] = "numbers " + bullet.Get("type")
		}
	}
	return l
}

var knownInDrawnRun = reading.Names("ln noFill solidFill gradFill blipFill pattFill effectLst highlight uLnTx uLn uFillTx uFill latin ea cs sym hlinkClick hlinkMouseOver rtl extLst")

func (c *canvas) runLook(properties *xmltree.Node) prose.Look {
	if !properties.Exists() {
		return nil
	}
	l := prose.Look{}
	for property, attribute := range map[string]string{"bold": "b", "italic": "i", "underline": "u", "strike": "strike", "position": "baseline", "caps": "cap"} {
		l.Take(property, properties.Get(attribute))
	}
	if line := properties.Get("u"); line != "" {
		l.SetUnderline(line)
	}
	l.Take("size", points(properties.Get("sz"), 100))
	l.Take("font", c.font(properties.Child("latin").Get("typeface")))
	l.Take("color", c.colour(properties.Child("solidFill")))
	l.Take("highlight", c.colour(properties.Child("highlight")))
	if spacing := properties.Get("spc"); spacing != "" {
		l.SetLetterSpacing(content.Figure(spacing) / 100)
	}
	if effects := properties.Child("effectLst"); effects.Exists() {
		l.Flag("shadow", effects.Child("outerShdw").Exists())
	}
	takeRest(l, properties, knownInDrawnRun)
	return l
}

// equation spells the structure of a formula: f(num(x) den(4)).
func equation(element *xmltree.Node) string {
	switch name := element.Local(); {
	case name == "t":
		return strings.Join(strings.Fields(element.WholeText()), "")
	case name == "chr":
		return element.Get("val")
	case element.Name == "" || strings.HasSuffix(name, "Pr") && name != "naryPr":
		return ""
	}
	var inner strings.Builder
	for _, c := range element.Children {
		inner.WriteString(equation(c))
	}
	if inner.Len() == 0 || slices.Contains([]string{"r", "e", "m", "oMath", "oMathPara", "naryPr"}, element.Local()) {
		return inner.String()
	}
	return element.Local() + "(" + inner.String() + ")"
}

package ooxml

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// wordStyles resolves the properties of paragraphs and runs to effective looks.
type wordStyles struct {
	colours  palette
	byID     map[string]*xmltree.Node
	usual    map[string]string // the id of the style of each type that applies where none is named
	defaults prose.Look
	looks    map[string]prose.Look
	// lists holds each list's definition and then its overrides, by id.
	lists map[string][]*xmltree.Node
}

const maxStyleDepth = 16

func (r *reader) wordStyles(main *part) *wordStyles {
	s := &wordStyles{
		colours: r.palette(main), byID: map[string]*xmltree.Node{}, usual: map[string]string{},
		looks: map[string]prose.Look{}, lists: map[string][]*xmltree.Node{},
	}
	if !r.detailed() {
		return s
	}
	styles, numbering := r.Part(main.first("styles")), r.Part(main.first("numbering"))
	for _, style := range styles.All("style") {
		if s.byID[style.Get("styleId")] = style; isOn(style.Get("default")) {
			s.usual[style.Get("type")] = style.Get("styleId")
		}
	}
	if s.usual["paragraph"] == "" {
		s.usual["paragraph"] = "Normal"
	}
	defaults := styles.Child("docDefaults")
	if s.defaults = (prose.Look{"size": "10pt", "font": "Times New Roman"}); !defaults.Exists() {
		s.defaults = prose.Look{"size": "11pt", "font": "Calibri"} // Those of a new document.
	}
	s.defaults = s.defaults.With(s.ownLook(defaults.Child("rPrDefault"))).With(s.ownLook(defaults.Child("pPrDefault")))
	definitions := map[string]*xmltree.Node{}
	for _, definition := range numbering.All("abstractNum") {
		definitions[definition.Get("abstractNumId")] = definition
	}
	for _, list := range numbering.All("num") {
		s.lists[list.Get("numId")] = append([]*xmltree.Node{cmp.Or(definitions[val(list, "abstractNumId")], xmltree.Nothing)}, list.All("lvlOverride")...)
	}
	return s
}

// chain lists a style after those that it is based on.
func (s *wordStyles) chain(id string) (styles []*xmltree.Node) {
	for style := s.byID[id]; style != nil && id != "" && len(styles) < maxStyleDepth; style = s.byID[id] {
		styles, id = append(styles, style), val(style, "basedOn")
	}
	slices.Reverse(styles)
	return styles
}

func (s *wordStyles) look(id string) prose.Look {
	l, known := s.looks[id]
	if !known {
		for _, style := range s.chain(id) {
			l = l.With(s.ownLook(style))
		}
		s.looks[id] = l
	}
	return l
}

// ownLook reads the properties for paragraphs and for runs that an element holds.
func (s *wordStyles) ownLook(holder *xmltree.Node) prose.Look {
	return s.textLook(holder.Child("rPr")).With(s.blockLook(holder.Child("pPr")))
}

func (s *wordStyles) paragraphLook(properties *xmltree.Node, inTable prose.Look) prose.Look {
	id, named := val(properties, "pStyle"), prose.Look{}
	if s.byID[id] == nil {
		id = s.usual["paragraph"]
	} else if id != s.usual["paragraph"] && val(s.byID[id], "name") != "Normal" {
		// Word writes "heading 1" and others write "Heading 1".
		named["style"] = content.Clip(strings.Replace(val(s.byID[id], "name"), "heading", "Heading", 1), prose.LongestLook)
	}
	style, direct := s.look(id), s.blockLook(properties)
	numbered := style.With(direct)
	list := s.listLook(numbered[".list"], numbered[".level"])
	// A list's indents outweigh the style's, unless it is the style that names the list.
	if direct[".list"] == "" {
		style, list = list, style
	}
	l := s.defaults.With(inTable).With(style).With(list).With(direct).With(named)
	return l.With(prose.Look{"tabs": spellTabs(l)})
}

func (s *wordStyles) runLook(outer prose.Look, properties *xmltree.Node) prose.Look {
	return outer.With(s.look(val(properties, "rStyle"))).With(s.textLook(properties))
}

var numerals = map[string]string{"decimal": "1", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}

func (s *wordStyles) listLook(id, depth string) prose.Look {
	level, depth := xmltree.Nothing, cmp.Or(depth, "0")
	for _, holder := range s.lists[id] {
		for _, each := range holder.All("lvl") {
			if each.Get("ilvl") == depth {
				level = each
			}
		}
	}
	kind := level.Find("numFmt").Get("val")
	if kind == "" || kind == "none" {
		return nil
	}
	marker := prose.Bullet(val(level, "lvlText"))
	if kind = strings.Replace(kind, "custom", "decimal", 1); kind != "bullet" {
		marker = listNumber.ReplaceAllLiteralString(marker, cmp.Or(numerals[kind], kind))
	}
	indents := s.blockLook(&xmltree.Node{Children: level.Child("pPr").All("ind")})
	return indents.With(prose.ListLevel(content.Count(depth, 0))).With(prose.Look{"marker": marker, "list": prose.Yes})
}

var listNumber = regexp.MustCompile(`%\d`)

var (
	knownInRun = reading.Names(`rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow noProof snapToGrid vanish webHidden color spacing kern
		position sz szCs highlight u shd vertAlign rtl cs lang specVanish oMath ins del moveFrom moveTo rPrChange ligatures numForm numSpacing cntxtAlts textFill eastAsianLayout`)
	highlights = map[string]string{
		"green": "00ff00", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000", "darkMagenta": "800080", "darkRed": "800000",
		"darkYellow": "808000", "darkGray": "808080", "lightGray": "c0c0c0", "yellow": "ffff00", "cyan": "00ffff", "magenta": "ff00ff",
		"blue": "0000ff", "red": "ff0000", "black": "000000", "white": "ffffff",
	}
)

func (s *wordStyles) textLook(properties *xmltree.Node) prose.Look {
	if len(properties.Children) == 0 {
		return nil
	}
	l := prose.Look{}
	toggles(l, properties)
	for _, c := range properties.Children {
		switch value := c.Get("val"); c.Local() {
		case "vertAlign":
			l.Take("position", value)
		case "position":
			l.Set("raised", value)
		case "sz":
			l.Take("size", points(value, 2))
		case "rFonts":
			themed := s.colours.font(map[string]string{"major": "+mj", "minor": "+mn"}[content.Clip(c.Get("asciiTheme"), len("major"))])
			face, _, _ := strings.Cut(cmp.Or(themed, c.Get("ascii")), ";")
			l.Take("font", face)
		case "color":
			l.Take("color", value)
		case "shd":
			l["highlight"] = cmp.Or(l["highlight"], shading(c))
		case "highlight":
			l["highlight"] = cmp.Or(highlights[value], l["highlight"])
		case "vanish":
			l.Flag("hidden", switchedOn(c))
		case "dstrike":
			l.Flag("strike", switchedOn(c) || l["strike"] != "")
		case "caps", "smallCaps":
			l["caps"] = capitals(properties)
		case "spacing":
			l.SetLetterSpacing(content.Figure(value) / 20)
		}
	}
	takeRest(l, properties, knownInRun)
	return l
}

func capitals(properties *xmltree.Node) string {
	switch {
	case switchedOn(properties.Child("caps")):
		return "all"
	case switchedOn(properties.Child("smallCaps")):
		return "small"
	}
	return ""
}

// shading gives the colour behind text. White is that of the paper.
func shading(element *xmltree.Node) string {
	colour := strings.ToLower(element.Get("fill"))
	if element.Get("val") == "solid" {
		colour = strings.ToLower(element.Get("color"))
	}
	if colour == "auto" || colour == "ffffff" || element.Get("val") == "nil" {
		return ""
	}
	return content.Clip(colour, prose.LongestLook)
}

var knownInBlock = reading.Names(`pStyle keepNext keepLines pageBreakBefore widowControl numPr suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap
	overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc
	textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange framePr`)

func (s *wordStyles) blockLook(properties *xmltree.Node) prose.Look {
	if len(properties.Children) == 0 {
		return nil
	}
	l := prose.Look{}
	for _, c := range properties.Children {
		switch value := c.Get("val"); c.Local() {
		case "jc":
			l.Take("align", value)
		case "ind":
			indents(l, c)
		case "spacing":
			spacing(l, c)
		case "numPr":
			for property, name := range map[string]string{".list": "numId", ".level": "ilvl"} {
				if c.Child(name).Exists() {
					l[property] = val(c, name)
				}
			}
		case "shd":
			l["fill"] = shading(c)
		case "pBdr":
			borders(l, c)
		case "tabs":
			for _, tab := range c.All("tab") {
				l[".tab "+tab.Get("pos")] = tab.Get("val") + " " + tab.Get("leader")
			}
		case "pageBreakBefore":
			l.Flag(".break", switchedOn(c))
		case "outlineLvl":
			l["heading"] = strings.TrimPrefix(strconv.Itoa(content.Count(value, 9)+1), "10")
		case "bidi":
			l.Flag("right-to-left", switchedOn(c))
		case "keepNext":
			l.Flag("keep-with-next", switchedOn(c))
		case "framePr":
			l.Take("drop-cap", c.Get("dropCap"))
		}
	}
	takeRest(l, properties, knownInBlock)
	return l
}

func indents(l prose.Look, element *xmltree.Node) {
	for _, a := range element.Attrs {
		switch xmltree.Local(a.Name) {
		case "left", "start":
			l.Set("indent", a.Value)
			l.SetLength("indent-left", twips(a.Value))
		case "right", "end":
			l.SetLength("indent-right", twips(a.Value))
		case "firstLine", "hanging":
			if hanging := twips(element.Get("hanging")); hanging != 0 {
				l.SetLength("indent-first", -hanging)
			} else {
				l.SetLength("indent-first", twips(element.Get("firstLine")))
			}
		}
	}
}

func spacing(l prose.Look, element *xmltree.Node) {
	const single, automatic = "240", "280"
	for _, side := range []string{"before", "after"} {
		if isOn(element.Get(side + "Autospacing")) {
			l.SetLength("space-"+side, twips(automatic))
		} else if stored := element.Get(side); stored != "" {
			l.SetLength("space-"+side, twips(stored))
		}
	}
	line := element.Get("line")
	if line == "" {
		return
	}
	l.Set("spacing", fmt.Sprintf("%.0f", twips(line)/twips("1")))
	switch element.Get("lineRule") {
	case "exact":
		l["line-spacing"] = "exactly " + content.LengthValue(twips(line))
	case "atLeast":
		l["line-spacing"] = "at least " + content.LengthValue(twips(line))
	default:
		l.Set("line-spacing", fmt.Sprintf("%.0f%%", twips(line)/twips(single)*100))
	}
}

var (
	tabKinds   = map[string]string{"center": "center", "right": "right", "end": "right", "decimal": "decimal"}
	tabLeaders = map[string]string{"dot": "dotted", "middleDot": "dotted", "hyphen": "dashed", "underscore": "lined", "heavy": "lined"}
)

// spellTabs gathers the tab stops, each of which is inherited or cleared on its own.
func spellTabs(l prose.Look) string {
	var tabs []prose.Tab
	for property, value := range l {
		at, isTab := strings.CutPrefix(property, ".tab ")
		if kind, leader, _ := strings.Cut(value, " "); isTab && kind != "clear" && kind != "num" {
			tabs = append(tabs, prose.Tab{At: twips(at), Kind: tabKinds[kind], Leader: tabLeaders[leader]})
		}
	}
	return prose.SpellTabs(tabs)
}

var otherSideNames = map[string]string{"left": "start", "right": "end"}

func borders(l prose.Look, holder *xmltree.Node) {
	for _, side := range prose.Sides {
		border(l, side, holder.Child(side))
		if other := otherSideNames[side]; other != "" {
			border(l, side, holder.Child(other))
		}
	}
}

func border(l prose.Look, side string, element *xmltree.Node) {
	switch kind := element.Get("val"); kind {
	case "":
	case "nil", "none":
		l.SetBorder(side, "", "")
	default:
		line := strings.TrimSuffix(prose.LineWidth(content.Figure(element.Get("sz"))/8)+" "+kind, " single")
		l.SetBorder(side, line, strings.TrimPrefix(strings.ToLower(element.Get("color")), "auto"))
	}
}

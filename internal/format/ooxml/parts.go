package ooxml

import (
	"path"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A part is one XML entry of the zip, with its links to others.
type part struct {
	*xmltree.Node
	links []relation
	byID  map[string]relation
}

// A relation is a link from one part to another, or to an address outside the file.
type relation struct{ kind, target string }

// sheetRows are those whose cells depend on no other row.
var sheetRows = xmltree.Folds{Name: "row", Unless: []string{`"shared"`, `"array"`, `'shared'`, `'array'`}}

// take reads a part that only one other may refer to.
func (r *reader) take(name string) *part {
	folder, base := path.Split(name)
	p := &part{Node: r.FoldedPart(name, sheetRows), byID: map[string]relation{}}
	for _, c := range r.Part(folder + "_rels/" + base + ".rels").All("Relationship") {
		target, kind := c.Get("Target"), c.Get("Type")
		if rooted, ok := strings.CutPrefix(target, "/"); ok {
			target = rooted
		} else if c.Get("TargetMode") != "External" && r.SpendText(folder, 1) {
			target = path.Clean("/" + folder + target)[1:]
		}
		link := relation{kind[strings.LastIndexByte(kind, '/')+1:], target}
		p.links, p.byID[c.Get("Id")] = append(p.links, link), link
	}
	return p
}

// shared reads a part once, however many refer to it.
func (r *reader) shared(name string) *part {
	if r.parts[name] == nil {
		r.parts[name] = r.take(name)
	}
	return r.parts[name]
}

// follow returns the target of an element's r:id or r:embed, which it may have beside a plain id.
func (r *reader) follow(p *part, element *xmltree.Node) string {
	for _, a := range element.Attrs {
		if link, ok := p.byID[a.Value]; ok && strings.Contains(a.Name, ":") && r.SpendText(link.target, 1) {
			return link.target
		}
	}
	return ""
}

// first returns the target of the first relation of a kind.
func (p *part) first(kind string) string {
	for _, link := range p.links {
		if link.kind == kind {
			return link.target
		}
	}
	return ""
}

// pixels spells what the picture that an element refers to shows.
func (r *reader) pixels(p *part, element *xmltree.Node) string {
	entry := r.follow(p, element)
	if _, known := r.pictures[entry]; !known && r.Reads(content.Drawing) {
		r.pictures[entry] = drawing.Pixels(r.Source, r.Take(entry))
	}
	return r.pictures[entry]
}

// val returns the attribute that holds most elements' one value.
func val(element *xmltree.Node, names ...string) string { return element.Child(names...).Get("val") }

// isOn reads a boolean attribute.
func isOn(value string) bool { return value == "1" || value == "true" || value == "on" }

// isOff is not the opposite of isOn, since an attribute that is not there is neither.
func isOff(value string) bool { return value == "0" || value == "false" || value == "off" }

// switchedOn reads an element such as <b/> or <b val="0"/>.
func switchedOn(element *xmltree.Node) bool { return element.Exists() && !isOff(element.Get("val")) }

// emu turns a length into centimetres.
func emu(stored string) float64 { return content.Figure(stored) / 360000 }

// twips also takes points, in which the strict kind of file gives its lengths.
func twips(stored string) float64 {
	if points, ok := strings.CutSuffix(stored, "pt"); ok {
		return content.Figure(points) / 72 * 2.54
	}
	return content.Figure(stored) / 1440 * 2.54
}

// points spells a size that is stored in parts of a point.
func points(stored string, parts float64) string {
	if size := content.Figure(stored); size > 0 {
		return content.SpellFloat(size/parts) + "pt"
	}
	return ""
}

// chosen lists an element's children, with the first choice in the place of each set of alternatives.
func chosen(element *xmltree.Node) []*xmltree.Node {
	var children []*xmltree.Node
	for _, c := range element.Children {
		if c.Local() == "AlternateContent" {
			children = append(children, chosen(c.First())...)
		} else if c.Name != "" {
			children = append(children, c)
		}
	}
	return children
}

// takeRest notes in a look each property that no reader knows.
func takeRest(l prose.Look, properties *xmltree.Node, known reading.Set) {
	for _, c := range properties.Children {
		if c.Name != "" && !known[c.Local()] {
			if l["rest:"+c.Local()] = ""; switchedOn(c) && c.Get("val") != "none" && c.Get("val") != "100" {
				l["rest:"+c.Local()] = strings.ReplaceAll(reading.Gist(c), "(val=true)", "")
			}
		}
	}
}

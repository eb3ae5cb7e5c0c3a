package content

import (
	"path"
	"strings"

	"rea/internal/xmltree"
)

// A relation is a link from one part of an OOXML file to another, or to an address outside it.
type relation struct{ id, kind, target string }

type relations []relation

func (r *reader) relations(part string) relations {
	folder, name := path.Split(part)
	var found relations
	for _, c := range children(r.part(folder+"_rels/"+name+".rels"), "Relationship") {
		target, kind := attr(c, "Target"), attr(c, "Type")
		if rooted, ok := strings.CutPrefix(target, "/"); ok {
			target = rooted
		} else if attr(c, "TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		found = append(found, relation{attr(c, "Id"), kind[strings.LastIndexByte(kind, '/')+1:], target})
	}
	return found
}

// targetOf follows an element's r:id, which it may have beside a plain id.
func (rs relations) targetOf(element *xmltree.Node) string {
	for _, a := range element.Attrs {
		for _, r := range rs {
			if strings.HasSuffix(a.Name, ":id") && r.id == a.Value {
				return r.target
			}
		}
	}
	return ""
}

// first returns the target of the first relation of a kind.
func (rs relations) first(kind string) string {
	for _, r := range rs {
		if r.kind == kind {
			return r.target
		}
	}
	return ""
}

// ooxmlTable reads the rows of a w:tbl or an a:tbl.
func ooxmlTable(element *xmltree.Node, read func(cell *xmltree.Node) *block) *Node {
	table := &Node{Name: "table", Element: element}
	for _, source := range children(element, "tr") {
		row := &Node{Name: "row", Traits: Ordered, Element: source}
		column := 0
		for _, cell := range children(source, "tc") {
			read(cell).addTo(row, columnName(column), cell)
			column += whole(attr(child(cell, "tcPr", "gridSpan"), "val"), 1)
		}
		table.add(row)
	}
	return table
}

// points spells a font size that is stored in parts of a point.
func points(stored string, parts int) string {
	if size := whole(stored, 0); size > 0 {
		return spellFloat(float64(size)/float64(parts), 15) + "pt"
	}
	return ""
}

// toggles reads elements such as <b/> and <b val="0"/>.
func (l look) toggles(properties *xmltree.Node) {
	for tag, property := range map[string]string{"b": "bold", "i": "italic", "u": "underline", "strike": "strike"} {
		if toggle := child(properties, tag); toggle != nothing {
			l[property] = yes
			l.take(property, attr(toggle, "val"))
		}
	}
}

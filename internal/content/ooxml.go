package content

import (
	"cmp"
	"path"
	"strings"

	"rea/internal/parse/xmltree"
)

// A relation is a link from one part of an OOXML file to another, or to an address outside it.
type relation struct{ kind, target string }

type relations struct {
	all     []relation
	targets map[string]string // by id
}

func (r *reader) relations(part string) relations {
	folder, name := path.Split(part)
	found := relations{targets: map[string]string{}}
	for _, c := range children(r.take(folder+"_rels/"+name+".rels"), "Relationship") {
		target, kind := attr(c, "Target"), attr(c, "Type")
		if rooted, ok := strings.CutPrefix(target, "/"); ok {
			target = rooted
		} else if attr(c, "TargetMode") != "External" && r.spendText(folder, 1) {
			target = path.Clean("/" + folder + target)[1:]
		}
		found.all = append(found.all, relation{kind[strings.LastIndexByte(kind, '/')+1:], target})
		found.targets[attr(c, "Id")] = target
	}
	return found
}

// follow returns the target of an element's r:id, which it may have beside a plain id.
func (r *reader) follow(links relations, element *xmltree.Node) string {
	for _, a := range element.Attrs {
		if target, ok := links.targets[a.Value]; ok && strings.HasSuffix(a.Name, ":id") && r.spendText(target, 1) {
			return target
		}
	}
	return ""
}

// first returns the target of the first relation of a kind.
func (rs relations) first(kind string) string {
	for _, r := range rs.all {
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
	for _, each := range [...]struct{ tag, property string }{{"b", "bold"}, {"i", "italic"}, {"u", "underline"}, {"strike", "strike"}} {
		if toggle := child(properties, each.tag); toggle != nothing {
			l.set(each.property, cmp.Or(attr(toggle, "val"), yes))
		}
	}
}

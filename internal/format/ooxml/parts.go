package ooxml

import (
	"cmp"
	"path"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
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
	for _, c := range r.Part(folder + "_rels/" + name + ".rels").All("Relationship") {
		target, kind := c.Get("Target"), c.Get("Type")
		if rooted, ok := strings.CutPrefix(target, "/"); ok {
			target = rooted
		} else if c.Get("TargetMode") != "External" && r.SpendText(folder, 1) {
			target = path.Clean("/" + folder + target)[1:]
		}
		found.all = append(found.all, relation{kind[strings.LastIndexByte(kind, '/')+1:], target})
		found.targets[c.Get("Id")] = target
	}
	return found
}

// follow returns the target of an element's r:id, which it may have beside a plain id.
func (r *reader) follow(links relations, element *xmltree.Node) string {
	for _, a := range element.Attrs {
		if target, ok := links.targets[a.Value]; ok && strings.HasSuffix(a.Name, ":id") && r.SpendText(target, 1) {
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
func ooxmlTable(element *xmltree.Node, read func(cell *xmltree.Node) *prose.Block) *content.Node {
	table := &content.Node{Name: "table", Element: element}
	for _, source := range element.All("tr") {
		row := &content.Node{Name: "row", Traits: content.Ordered | content.Record, Element: source}
		column := 0
		for _, cell := range source.All("tc") {
			read(cell).AddTo(row, content.ColumnName(column), cell)
			column += content.Count(cell.Child("tcPr", "gridSpan").Get("val"), 1)
		}
		table.Add(row)
	}
	return table
}

// points spells a font size that is stored in parts of a point.
func points(stored string, parts int) string {
	if size := content.Count(stored, 0); size > 0 {
		return content.SpellFloat(float64(size)/float64(parts)) + "pt"
	}
	return ""
}

// toggles reads elements such as <b/> and <b val="0"/>.
func toggles(l prose.Look, properties *xmltree.Node) {
	for _, each := range [...]struct{ tag, property string }{{"b", "bold"}, {"i", "italic"}, {"u", "underline"}, {"strike", "strike"}} {
		if toggle := properties.Child(each.tag); toggle.Exists() {
			l.Set(each.property, cmp.Or(toggle.Get("val"), prose.Yes))
		}
	}
}

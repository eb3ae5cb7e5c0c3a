package odf

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/grid"
	"rea/internal/format/markup"
	"rea/internal/parse/xmltree"
)

func apply(f *content.File, ops []content.Op) ([]byte, error) {
	if data, done, err := drawing.Repaint(f, ops); done {
		return data, err
	}
	x := markup.NewEditor(f, &dialect)
	edits, others, err := grid.Gather(ops)
	if err != nil {
		return nil, err
	}
	for sheet, cells := range edits {
		if err := writeODS(x, sheet, cells); err != nil {
			return nil, err
		}
	}
	return x.Apply(others)
}

var dialect = markup.Dialect{
	Characters: func(e *xmltree.Node) string {
		return strings.Repeat(characters[e.Name], min(repeats(e, "text:c"), 1000))
	},
	RunBreak:  func(markup.Spot, []*xmltree.Node) (string, string) { return "<text:span>", "</text:span>" },
	HoldsText: inParagraph,
	Aside: func(e *xmltree.Node, within []*xmltree.Node) bool {
		return slices.Contains(asides, e.Local()) || xmltree.Prefix(e.Name) == "draw:" && inParagraph(within)
	},
	Paragraphs: []string{"text:p", "text:h"},
	Store:      store,
	Spell:      func(_ *xmltree.Node, xml string) string { return odfSpaces.Replace(xml) },
	Borrow:     borrowStyles,
}

var (
	characters = map[string]string{"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
	asides     = []string{"note", "annotation", "desc", "title", "creator", "date"}
)

func inParagraph(within []*xmltree.Node) bool {
	return slices.ContainsFunc(within, func(e *xmltree.Node) bool { return e.Name == "text:p" || e.Name == "text:h" })
}

// rename gives the automatic styles other names.
func rename(f *content.File, _ bool) ([]byte, error) {
	entry, automatic := "content.xml", map[string]bool{}
	if _, flat := f.Parts[""]; flat {
		entry = ""
	}
	for _, style := range automaticStyles(f.Parts[entry].Root) {
		automatic[style.Attr("style:name")] = true
	}
	return markup.Revalue(f, entry, func(a xmltree.Attr) string {
		if (a.Name == "style:name" || strings.HasSuffix(a.Name, "style-name")) && automatic[a.Value] {
			return "Auto" + a.Value
		}
		return a.Value
	})
}

var odfSpaces = strings.NewReplacer("  ", " <text:s/>", "\t", "<text:tab/>", "\n", "<text:line-break/>")

// automaticStyles lists the styles of an ODF part that the application names anew at each save.
func automaticStyles(root *xmltree.Node) []*xmltree.Node {
	return slices.DeleteFunc(slices.Clone(root.Child("automatic-styles").Children), func(style *xmltree.Node) bool { return style.Name != "style:style" })
}

// borrowStyles brings along the automatic styles that XML from another version of the file names.
func borrowStyles(x *markup.Editor, from *content.File, source markup.Spot, xml string) (string, error) {
	if from == x.File {
		return xml, nil
	}
	var borrowed strings.Builder
	for _, style := range automaticStyles(source.Above[0]) {
		name := style.Attr("style:name")
		if use := `style-name="` + name + `"`; strings.Contains(xml, use) {
			xml = strings.ReplaceAll(xml, use, `style-name="Old`+name+`"`)
			borrowed.WriteString(strings.Replace(string(source.Source[style.Start:style.End]), `style:name="`, `style:name="Old`, 1))
		}
	}
	if borrowed.Len() == 0 {
		return xml, nil
	}
	part, ok := x.Parts[source.Entry]
	if !ok || !part.Root.Child("automatic-styles").Exists() {
		return "", content.ErrUnsupported
	}
	x.Add(source, markup.AppendTo(part.Text, part.Root.Child("automatic-styles"), borrowed.String()))
	return xml, nil
}

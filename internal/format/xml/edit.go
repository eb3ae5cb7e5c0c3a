package xml

import (
	"slices"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/parse/xmltree"
)

func apply(f *content.File, ops []content.Op) ([]byte, error) {
	return markup.NewEditor(f, &dialect).Apply(ops)
}

var dialect = markup.Dialect{
	Characters: func(e *xmltree.Node) string { return map[string]string{"br": "\n"}[e.Name] },
	RunBreak:   runBreak,
}

// runBreak closes and reopens the run that a text is in. Outside a run, it opens one of the
// element that the document itself gives styles to within its prose.
func runBreak(at markup.Spot, within []*xmltree.Node) (between, after string) {
	if parent := within[len(within)-1]; len(within) > 1 {
		return "</" + parent.Name + ">" + markup.OpenTag(parent.Name, parent.Attrs) + ">", ""
	}
	root := at.Node
	if len(at.Above) > 0 {
		root = at.Above[0]
	}
	root.Each(func(e *xmltree.Node) {
		for _, run := range e.Children {
			styled := slices.ContainsFunc(run.Attrs, func(a xmltree.Attr) bool { return declarations(a) != nil })
			if styled && between == "" && slices.Contains(proseNames, e.Local()) && lookOfTag[run.Local()] == "" && run.WholeText() != "" {
				between, after = "<"+run.Name+">", "</"+run.Name+">"
			}
		}
	})
	return between, after
}

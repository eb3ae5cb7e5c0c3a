package xml

import (
	"regexp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/parse/xmltree"
)

func rename(f *content.File, numbers bool) ([]byte, error) {
	return markup.Revalue(f, "", rotatedIDs(f.Parts[""].Root, numbers))
}

// referring matches the names under which a bare number may point at an id.
var referring = regexp.MustCompile(`(?i)id|ref|parent|link|target|source|^to$|^from$`)

// rotatedIDs gives each element the id of the next, so that the ids in use stay the same.
func rotatedIDs(root *xmltree.Node, numbers bool) func(xmltree.Attr) string {
	var ids []xmltree.Attr
	uses := map[string]int{}
	root.Each(func(e *xmltree.Node) {
		for _, a := range e.Attrs {
			if markup.IsID(a) && (numbers || markup.NamesItself(a.Value) && len(a.Value) < 16) {
				ids = append(ids, a)
			}

			if markup.IsID(a) || !markup.NamesItself(a.Value) && referring.MatchString(a.Name) {
				uses[a.Value]++
			} else if _, inner, ok := strings.Cut(a.Value, "(#"); ok {
				uses[strings.TrimSuffix(strings.Split(inner, ";")[0], ")")] += 2
			}
		}
		if len(e.Children) == 1 && (markup.NamesItself(e.Children[0].Text) || referring.MatchString(e.Name)) {
			uses[e.Children[0].Text] += 2
		}
	})

	// Ids that look different, such as rect1 and path2, are not exchanged.
	families := map[string][]string{}
	for _, a := range ids {
		if family := a.Name + " " + strings.TrimRight(a.Value, "0123456789"); uses[a.Value] == 1 {
			families[family] = append(families[family], a.Value)
		}
	}
	next := map[string]string{}
	for _, family := range families {
		for i, id := range family {
			next[id] = family[(i+1)%len(family)]
		}
	}
	return func(a xmltree.Attr) string {
		id := strings.TrimPrefix(a.Value, "#")
		if next[id] == "" || !markup.IsID(a) && !markup.NamesItself(id) {
			return a.Value
		}
		return strings.Replace(a.Value, id, next[id], 1)
	}
}

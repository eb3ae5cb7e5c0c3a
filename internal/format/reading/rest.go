package reading

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A Set is the local names of elements or attributes.
type Set map[string]bool

// Names makes a set of the words in a text.
func Names(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// AddRest adds each child of an element that is not known, so that a change to it is not passed over in silence.
func (s *Source) AddRest(parent *content.Node, element *xmltree.Node, known Set) {
	for _, c := range element.Children {
		if c.Name != "" && !known[c.Local()] && s.Reads(content.Rest) {
			parent.AddIn(content.Rest, "rest", Gist(c)).Element = c
		}
	}
}

// longestGist is how much of an element is spelled out, before a digest stands for the rest.
const longestGist = 200

// Gist spells an element as name(attribute=value child text), without prefixes, and without the ids that each save makes anew.
func Gist(element *xmltree.Node) string {
	gist := gist(element)
	if len(gist) > longestGist {
		return content.Clip(gist, longestGist/2) + "… " + content.BytesDigest([]byte(gist))
	}
	return gist
}

func gist(element *xmltree.Node) string {
	if element.Name == "" {
		return xmltree.Collapse(element.Text)
	}
	var parts []string
	for _, a := range element.Attrs {
		name := strings.ToLower(xmltree.Local(a.Name))
		if !xmltree.IsNamespace(a.Name) && !strings.HasSuffix(name, "id") && !strings.HasPrefix(name, "rsid") && !strings.HasSuffix(name, "style-name") {
			parts = append(parts, xmltree.Local(a.Name)+"="+a.Value)
		}
	}
	slices.Sort(parts)
	for _, c := range element.Children {
		if part := gist(c); part != "" {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return element.Local()
	}
	return element.Local() + "(" + strings.Join(parts, " ") + ")"
}

// Trim takes out of a tree what is in no facet that was asked for, and the groups that are left empty.
// So a reader need ask for a facet only where reading it is costly.
func (s *Source) Trim(node *content.Node) {
	node.Children = slices.DeleteFunc(node.Children, func(c *content.Node) bool {
		if !s.Facets.Shows(c) {
			return true
		}
		if !c.Is(content.Cell) { // A sheet trims its own, which it may share with another version.
			s.Trim(c)
		}
		return c.Facet != 0 && c.Empty() && !c.Is(content.Ordered)
	})
}

// AddProperties adds a document's title, subject and keywords, which are not on its pages.
func AddProperties(root *content.Node, holder *xmltree.Node) {
	for _, c := range holder.Children {
		if name := strings.TrimSuffix(c.Local(), "s"); name == "title" || name == "subject" || name == "keyword" || name == "description" {
			root.GroupIn(content.Names, "properties").AddIn(content.Names, name, strings.TrimSpace(c.WholeText()))
		}
	}
}

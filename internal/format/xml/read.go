// Package xml reads XML of no known vocabulary as records and fields.
package xml

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/markup"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
	"rea/internal/parse/xmltree"
)

// Format is any well-formed XML.
var Format = reading.Format{
	Name:   "xml",
	Nature: content.StoredInOrder | content.Shuffles,
	Detect: reading.SniffedAs(sniff.XML),
	Read: func(s *reading.Source, root *content.Node) {
		s.File.Parts[""] = s.Sniffed.XML
		readXML(root, s.Sniffed.XML.Root, s.Reads(content.Basic|content.Look))
	},
	Editor: content.Editor{Apply: apply, Respell: markup.Respell, Rename: rename},
}

const longestLabel = 60

var (
	// Elements that are prose in any vocabulary, even when all of their text is in runs.
	proseNames = []string{"p", "para", "h1", "h2", "h3", "h4", "h5", "h6"}
	keyNames   = []string{"name", "key", "id", "path"}
)

// An xmlReader reads XML of no known vocabulary as records and fields.
type xmlReader struct {
	formatting bool
	// targets holds the elements that an attribute may point at, by id.
	targets map[string]*xmltree.Node
	labels  map[string]string
}

func readXML(root *content.Node, top *xmltree.Node, formatting bool) {
	x := xmlReader{formatting, map[string]*xmltree.Node{}, map[string]string{}}
	x.findTargets(top)
	read := x.element(top)
	root.Text, root.Element = read.Text, top
	root.Add(read.Children...)
}

// findTargets leaves out ids that are bare numbers, since any other number might equal one.
func (x xmlReader) findTargets(element *xmltree.Node) {
	if id := element.Get("id"); id != "" && content.Serial(id) && strings.Trim(id, "0123456789-") != "" {
		x.targets[id] = element
	}
	for _, c := range element.Children {
		x.findTargets(c)
	}
}

func (x xmlReader) element(element *xmltree.Node) *content.Node {
	node := &content.Node{Name: xmltree.Local(element.Name), Element: element}
	hasText := slices.ContainsFunc(element.Children, func(c *xmltree.Node) bool { return !xmltree.Blank(c.Text) })
	hasElements := slices.ContainsFunc(element.Children, func(c *xmltree.Node) bool { return c.Name != "" })
	if slices.Contains(proseNames, node.Name) {
		return x.readProse(node, nil)
	}
	for _, name := range keyNames {
		if key := element.Get(name); node.Key == "" && key != "" && (name != "id" || !content.Serial(key)) {
			node.Key = key
		}
	}
	x.attributes(node)
	switch {
	case hasText && hasElements:
		return x.readProse(node, node.Children)
	case hasText:
		node.Text = unindent(element.WholeText())
	default:
		for _, c := range element.Children {
			if c.Name != "" {
				node.Add(x.element(c))
			}
		}
	}
	if !x.formatting {
		node.Children = slices.DeleteFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Formatting) })
	}
	// An empty element is as good as absent, but <true/> is a value.
	if (node.Name == "true" || node.Name == "false") && node.Empty() {
		node.Text = node.Name
	}
	return node
}

// unindent drops the line breaks, and the indents after them, that lay out a file's source.
func unindent(text string) string {
	if strings.HasPrefix(text, "\n") || strings.HasSuffix(strings.TrimRight(text, " \t"), "\n") {
		return strings.Trim(text, xmltree.Blanks)
	}
	return text
}

func (x xmlReader) attributes(node *content.Node) {
	for _, a := range node.Element.Attrs {
		if xmltree.IsNamespace(a.Name) || a.Value == "" {
			continue
		}
		field := &content.Node{Name: "@" + xmltree.Local(a.Name), Text: a.Value, Traits: content.Attribute, Element: node.Element}
		if declared := declarations(a); declared != nil {
			field.Text = ""
			for _, name := range slices.Sorted(maps.Keys(declared)) {
				field.AddText(name, declared[name])
			}
		} else if field.Name != "@id" {
			field.Text = x.resolve(a.Value)
		}
		switch {
		case markup.IsID(a):
			field.Traits |= content.ID
		case strings.HasPrefix(field.Text, content.Reference):
			field.Traits |= content.Refers
		}
		node.Add(field)
	}
}

// resolve names what a value points at, if it does, since ids change from save to save.
func (x xmlReader) resolve(value string) string {
	id := strings.TrimPrefix(value, "#")
	target := x.targets[id]
	if target == nil {
		return value
	}
	if x.labels[id] == "" {
		x.labels[id] = content.Reference + content.Clip(cmp.Or(target.Get("name"), xmltree.Collapse(target.WholeText()), xmltree.Local(target.Name)), longestLabel)
	}
	return x.labels[id]
}

// declarations splits an attribute such as style="a:1; b:2", whose order means nothing.
func declarations(a xmltree.Attr) prose.Look {
	if name := xmltree.Local(a.Name); name != "style" && name != "props" || !strings.Contains(a.Value, ":") {
		return nil
	}
	declared := prose.Look{}
	for each := range strings.SplitSeq(a.Value, ";") {
		if name, value, ok := strings.Cut(each, ":"); ok {
			declared[strings.Trim(name, xmltree.Blanks)] = strings.Trim(value, xmltree.Blanks)
		}
	}
	return declared
}

// readProse reads an element whose text is cut into runs, which say only how it looks.
func (x xmlReader) readProse(node *content.Node, fields []*content.Node) *content.Node {
	b := &prose.Block{Formatting: x.formatting}
	x.runs(b, node.Element, nil, fields == nil)
	read := b.Node(node.Name, node.Element)
	read.Key, read.Text, read.Traits = node.Key, unindent(read.Text), content.Ordered|content.InRuns
	read.Children = slices.Concat(fields, b.Anchored, read.Children)
	if read.Empty() {
		read.Name, read.Traits, read.Facet = "blank", content.Ordered|content.Formatting, content.Basic|content.Look
	}
	return read
}

func (x xmlReader) runs(b *prose.Block, element *xmltree.Node, outer prose.Look, styled bool) {
	inner := outer
	if x.formatting && styled {
		inner = outer.With(markupLook(element))
	}
	for _, c := range element.Children {
		switch name := xmltree.Local(c.Name); {
		case c.Name == "":
			b.Write(c.Text, inner)
		case name == "br":
			b.Write("\n", inner)
		case name == "img" || name == "image":
			b.Anchored = append(b.Anchored, drawing.Picture(c, ""))
		default:
			x.runs(b, c, inner, true)
		}
	}
}

var (
	lookOfTag = map[string]string{
		"b": "bold", "strong": "bold", "bold": "bold", "i": "italic", "em": "italic", "italic": "italic",
		"u": "underline", "underline": "underline", "s": "strike", "strikethrough": "strike",
	}
	lookOfCSS = map[string]string{
		"font-weight": "bold", "font-style": "italic", "font-size": "size", "font-family": "font", "color": "color",
		"background-color": "highlight", "bgcolor": "highlight", "text-align": "align", "text-position": "position",
		"vertical-align": "position", "line-height": "spacing", "margin-left": "indent",
	}
)

// markupLook reads the conventions that HTML, and the formats that borrow from it, share.
func markupLook(element *xmltree.Node) prose.Look {
	l := prose.Look{}
	if property := lookOfTag[xmltree.Local(element.Name)]; property != "" {
		l[property] = prose.Yes
	}
	for _, a := range element.Attrs {
		declared := declarations(a)
		if name := xmltree.Local(a.Name); declared == nil && (name == "style" || name == "class") {
			l["style"] = content.Clip(a.Value, prose.LongestLook)
		}
		for _, name := range slices.Sorted(maps.Keys(declared)) {
			if property := lookOfCSS[name]; property != "" {
				l.Set(property, declared[name])
			}
		}
		if lines, ok := declared["text-decoration"]; ok {
			l.Flag("underline", strings.Contains(lines, "underline"))
			l.Flag("strike", strings.Contains(lines, "line-through"))
		}
	}
	return l
}

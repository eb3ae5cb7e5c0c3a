package content

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/internal/parse/xmltree"
)

// Reference starts the text of an attribute that points at another element.
const Reference = "→ "

const longestLabel = 60

var (
	serial = regexp.MustCompile(`^(?:[A-Za-z_\-]{0,12}[0-9]+|\{?[0-9A-Fa-f\-]{16,}\}?)$`)

	// Elements that are prose in any vocabulary, even when all of their text is in runs.
	proseNames = []string{"p", "para", "h1", "h2", "h3", "h4", "h5", "h6"}
	keyNames   = []string{"name", "key", "id", "path"}
)

// Serial reports whether text looks like an id that a program gave out: 7, O12 or a UUID.
func Serial(text string) bool { return serial.MatchString(text) }

// An xmlReader reads XML of no known vocabulary as records and fields.
type xmlReader struct {
	formatting bool
	// targets holds the elements that an attribute may point at, by id.
	targets map[string]*xmltree.Node
	labels  map[string]string
}

func readXML(root *Node, top *xmltree.Node, formatting bool) {
	x := xmlReader{formatting, map[string]*xmltree.Node{}, map[string]string{}}
	x.findTargets(top)
	read := x.element(top)
	root.Text, root.Element = read.Text, top
	root.add(read.Children...)
}

// findTargets leaves out ids that are bare numbers, since any other number might equal one.
func (x xmlReader) findTargets(element *xmltree.Node) {
	if id := attr(element, "id"); id != "" && Serial(id) && strings.Trim(id, "0123456789-") != "" {
		x.targets[id] = element
	}
	for _, c := range element.Children {
		x.findTargets(c)
	}
}

func (x xmlReader) element(element *xmltree.Node) *Node {
	node := &Node{Name: local(element.Name), Element: element}
	hasText := slices.ContainsFunc(element.Children, func(c *xmltree.Node) bool { return !blank(c.Text) })
	hasElements := slices.ContainsFunc(element.Children, func(c *xmltree.Node) bool { return c.Name != "" })
	if slices.Contains(proseNames, node.Name) {
		return x.prose(node, nil)
	}
	for _, name := range keyNames {
		if key := attr(element, name); node.Key == "" && key != "" && (name != "id" || !Serial(key)) {
			node.Key = key
		}
	}
	x.attributes(node)
	switch {
	case hasText && hasElements:
		return x.prose(node, node.Children)
	case hasText:
		node.Text = unindent(wholeText(element))
	default:
		for _, c := range element.Children {
			if c.Name != "" {
				node.add(x.element(c))
			}
		}
	}
	if !x.formatting {
		node.Children = slices.DeleteFunc(node.Children, func(c *Node) bool { return c.Is(Formatting) })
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

func (x xmlReader) attributes(node *Node) {
	for _, a := range node.Element.Attrs {
		if isNamespace(a.Name) || a.Value == "" {
			continue
		}
		field := &Node{Name: "@" + local(a.Name), Text: a.Value, Element: node.Element}
		if declared := declarations(a); declared != nil {
			field.Text = ""
			for _, name := range sortedKeys(declared) {
				field.addText(name, declared[name])
			}
		} else if field.Name != "@id" {
			field.Text = x.resolve(a.Value)
		}
		node.add(field)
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
		x.labels[id] = Reference + clip(cmp.Or(attr(target, "name"), xmltree.Collapse(wholeText(target)), local(target.Name)), longestLabel)
	}
	return x.labels[id]
}

// declarations splits an attribute such as style="a:1; b:2", whose order means nothing.
func declarations(a xmltree.Attr) look {
	if name := local(a.Name); name != "style" && name != "props" || !strings.Contains(a.Value, ":") {
		return nil
	}
	declared := look{}
	for each := range strings.SplitSeq(a.Value, ";") {
		if name, value, ok := strings.Cut(each, ":"); ok {
			declared[strings.Trim(name, xmltree.Blanks)] = strings.Trim(value, xmltree.Blanks)
		}
	}
	return declared
}

// prose reads an element whose text is cut into runs, which say only how it looks.
func (x xmlReader) prose(node *Node, fields []*Node) *Node {
	b := &block{formatting: x.formatting}
	x.runs(b, node.Element, nil, fields == nil)
	read := b.node(node.Name, node.Element)
	read.Key, read.Text, read.Traits = node.Key, unindent(read.Text), Ordered
	read.Children = slices.Concat(fields, b.anchored, read.Children)
	if read.Empty() {
		read.Name, read.Traits = "blank", Ordered|Formatting
	}
	return read
}

func (x xmlReader) runs(b *block, element *xmltree.Node, outer look, styled bool) {
	inner := outer
	if x.formatting && styled {
		inner = outer.with(markupLook(element))
	}
	for _, c := range element.Children {
		switch name := local(c.Name); {
		case c.Name == "":
			b.write(c.Text, inner)
		case name == "br":
			b.write("\n", inner)
		case name == "img" || name == "image":
			b.anchored = append(b.anchored, picture(c))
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
func markupLook(element *xmltree.Node) look {
	l := look{}
	if property := lookOfTag[local(element.Name)]; property != "" {
		l[property] = yes
	}
	for _, a := range element.Attrs {
		declared := declarations(a)
		if name := local(a.Name); declared == nil && (name == "style" || name == "class") {
			l["style"] = clip(a.Value, longestLook)
		}
		for _, name := range sortedKeys(declared) {
			if property := lookOfCSS[name]; property != "" {
				l.set(property, declared[name])
			}
		}
		if lines, ok := declared["text-decoration"]; ok {
			l.flag("underline", strings.Contains(lines, "underline"))
			l.flag("strike", strings.Contains(lines, "line-through"))
		}
	}
	return l
}

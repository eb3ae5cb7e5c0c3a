package xmltree

import "strings"

// Nothing stands for an element that is not there, so that lookups can be chained.
var Nothing = &Node{}

// Exists reports whether a lookup found the element.
func (n *Node) Exists() bool { return n != Nothing }

// Local drops a name's namespace prefix.
func Local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// Prefix is a name's namespace prefix, with its colon.
func Prefix(name string) string { return name[:strings.IndexByte(name, ':')+1] }

// Local is the element's name without its prefix.
func (n *Node) Local() string { return Local(n.Name) }

// IsNamespace reports whether an attribute declares a namespace.
func IsNamespace(attribute string) bool {
	return attribute == "xmlns" || strings.HasPrefix(attribute, "xmlns:")
}

// Blank reports whether a text is all white space.
func Blank(text string) bool { return strings.TrimLeft(text, Blanks) == "" }

// Child follows the first child with each local name in turn. It gives [Nothing] if one is missing.
func (n *Node) Child(names ...string) *Node {
	if len(names) == 0 {
		return n
	}
	for _, c := range n.Children {
		if c.Local() == names[0] {
			return c.Child(names[1:]...)
		}
	}
	return Nothing
}

// All lists the children with a local name.
func (n *Node) All(name string) []*Node {
	var found []*Node
	for _, c := range n.Children {
		if c.Local() == name {
			found = append(found, c)
		}
	}
	return found
}

// Find returns the first element within this one, at any depth, that has a local name, or [Nothing].
func (n *Node) Find(name string) *Node {
	for _, c := range n.Children {
		if c.Local() == name {
			return c
		}
		if found := c.Find(name); found.Exists() {
			return found
		}
	}
	return Nothing
}

// First returns the first child that is an element, or [Nothing].
func (n *Node) First() *Node {
	for _, c := range n.Children {
		if c.Name != "" {
			return c
		}
	}
	return Nothing
}

// Get returns the first attribute with a local name.
func (n *Node) Get(name string) string {
	for _, a := range n.Attrs {
		if Local(a.Name) == name && !IsNamespace(a.Name) {
			return a.Value
		}
	}
	return ""
}

// WholeText joins all the text within the node.
func (n *Node) WholeText() string {
	if n.Name == "" {
		return n.Text
	}
	if len(n.Children) == 1 {
		return n.Children[0].WholeText()
	}
	var text strings.Builder
	for _, c := range n.Children {
		text.WriteString(c.WholeText())
	}
	return text.String()
}

// Each visits an element and all within it.
func (n *Node) Each(visit func(*Node)) {
	if n.Name != "" {
		visit(n)
		for _, c := range n.Children {
			c.Each(visit)
		}
	}
}

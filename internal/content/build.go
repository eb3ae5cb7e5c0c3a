package content

// This file holds what readers build a tree with.

// Add appends children.
func (n *Node) Add(children ...*Node) { n.Children = append(n.Children, children...) }

// AddText adds a field, unless it is empty.
func (n *Node) AddText(name, text string) { n.AddField(name, text, 0) }

// AddField is AddText for a field with traits.
func (n *Node) AddField(name, text string, traits Traits) {
	if text != "" {
		n.Add(&Node{Name: name, Text: text, Traits: traits})
	}
}

// Within returns the last child if it has a name, and else adds a group that has.
func (n *Node) Within(name string) *Node {
	if last := len(n.Children) - 1; last < 0 || n.Children[last].Name != name {
		n.Add(&Node{Name: name, Traits: Group})
	}
	return n.Children[len(n.Children)-1]
}

// Field returns a node in some facets.
func Field(facet Facets, name, text string) *Node {
	return &Node{Name: name, Text: text, Traits: Formatting, Facet: facet}
}

// NewGroup returns an empty group in some facets.
func NewGroup(facet Facets, name string) *Node {
	return &Node{Name: name, Traits: Formatting | Group, Facet: facet}
}

// AddIn adds a field in some facets, unless it is empty. It returns the field either way.
func (n *Node) AddIn(facet Facets, name, text string) *Node {
	field := Field(facet, name, text)
	if text != "" {
		n.Add(field)
	}
	return field
}

// AddLength adds a length, in centimetres, in the facet [Layout].
func (n *Node) AddLength(name string, cm float64) *Node {
	field := n.AddIn(Layout, name, LengthValue(cm))
	field.Type = Length
	return field
}

// GroupIn returns the group with a name, and adds it in some facets if there is none.
func (n *Node) GroupIn(facet Facets, name string) *Node {
	group := n.Child(name)
	if group == nil {
		group = NewGroup(facet, name)
		n.Add(group)
	}
	return group
}

// Layout returns the group that says where the node is and how large.
func (n *Node) Layout() *Node {
	layout := n.GroupIn(Layout, "layout")
	layout.Traits |= Chosen
	return layout
}

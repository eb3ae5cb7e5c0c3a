// Package content is the tree that a file is read into: its nodes, their paths and their comparison.
// The tree holds what a person sees, and leaves behind how the file spells it.
//
// It knows no format, and holds no judgement of what matters to a task. Package format fills it.
package content

import (
	"strings"

	"rea/internal/parse/xmltree"
)

// A Node is one thing in a file, such as a paragraph, a record or a field.
// Nodes are never changed once their file is read.
type Node struct {
	Name string
	// Key tells a node from its siblings in a path, as in sheet[Budget]. It
	// repeats a part of the node's content, and so is never compared.
	Key      string
	Text     string
	Children []*Node
	Traits   Traits
	Type     Type
	// Facet holds the facets that show the node. It is zero for the text, which is always read.
	Facet Facets

	// Element is the XML that the node was read from, in an editable file. For
	// an attribute it is the element that carries it.
	Element *xmltree.Node
}

// Traits say what a node is, so that no code that compares or judges need know its format.
type Traits uint16

const (
	// Ordered nodes have a position among their ordered siblings.
	Ordered Traits = 1 << iota
	// Formatting nodes say how something looks, not what it says. Every node in a facet is one.
	Formatting
	// Computed text follows from a formula, which is compared in its place.
	Computed
	// Opaque text stands for bytes that we cannot read.
	Opaque
	// Cell marks a node whose name is its address in a grid.
	Cell
	// Record marks one of a list, even while it is alone: a row.
	Record
	// Group marks a node that only holds fields together, so the fields come and go, and not the group.
	Group
	// Attribute marks what is stored in its parent's tag or heading.
	Attribute
	// ID marks a serial that the application gave its parent.
	ID
	// Refers marks a text that is the label of another thing.
	Refers
	// Naming nodes hold their parent's name.
	Naming
	// InRuns marks a text that the file may store in several runs.
	InRuns
	// Chosen marks what the application picks for a new thing unless it is told: a name, a place, a size.
	Chosen
	// Position marks a distance from the left or the top, which a drag changes.
	Position
	// Derived nodes follow from others, which are compared in their place.
	Derived
	// Telling nodes say which thing their parent is, as the pixels do of a picture.
	Telling
)

// Is reports whether the node has any of some traits.
func (n *Node) Is(trait Traits) bool { return n.Traits&trait != 0 }

// Empty reports whether the node holds nothing.
func (n *Node) Empty() bool { return n.Text == "" && len(n.Children) == 0 }

// Child returns the first child with a name, or nil.
func (n *Node) Child(name string) *Node {
	for _, child := range n.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Value is the node's text or, if it has none, the texts within it, joined by " | ".
func (n *Node) Value() string {
	if n.Text != "" || len(n.Children) == 0 {
		return n.Text
	}
	var texts []string
	for _, child := range n.Children {
		if child.Is(Formatting) && !n.Is(Formatting) {
			continue
		}
		if value := child.Value(); value != "" {
			texts = append(texts, value)
		}
	}
	return strings.Join(texts, " | ")
}

// Values lists the nodes' values.
func Values(nodes []*Node) []string {
	values := make([]string, len(nodes))
	for i, node := range nodes {
		values[i] = node.Value()
	}
	return values
}

// Walk visits the node and all within it. It does not enter a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// Clone shares no node with the original, since a comparison may cut one and not the other.
func (n *Node) Clone() *Node {
	twin := *n
	twin.Children = nil
	for _, child := range n.Children {
		twin.Add(child.Clone())
	}
	return &twin
}

// Package content reads a file as a person would: a document as paragraphs, a
// sheet as cells, a table as rows, settings as keys. How the file spells them
// (runs, style names, repeats, the order of a zip) is left behind.
//
// Reading holds no judgement of what matters to a task. Each step here has a
// twin in templates/grader/content_*.py; docs/content.md describes the trees.
package content

import (
	"strings"
	"unicode/utf8"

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

	// Element is the XML that the node was read from, in an editable file. For
	// an attribute it is the element that carries it.
	Element *xmltree.Node
}

// Traits say how a node takes part in a comparison.
type Traits uint8

const (
	// Ordered nodes have a position among their ordered siblings.
	Ordered Traits = 1 << iota
	// Formatting nodes say how something looks, not what it says.
	Formatting
	// Computed text follows from a formula, which is compared in its place.
	Computed
	// Opaque text is the digest of bytes that we cannot read.
	Opaque
)

// Is reports whether the node has a trait.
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

// clone shares no node with the original, since a comparison may cut one and not the other.
func (n *Node) clone() *Node {
	twin := *n
	twin.Children = nil
	for _, child := range n.Children {
		twin.add(child.clone())
	}
	return &twin
}

// weight is what one more copy of the node counts for against maxExpansion.
func (n *Node) weight() int {
	weight := nodeWeight + utf8.RuneCountInString(n.Text)
	for _, child := range n.Children {
		weight += child.weight()
	}
	return weight
}

func (n *Node) add(children ...*Node) { n.Children = append(n.Children, children...) }

// addText adds a field, unless it is empty.
func (n *Node) addText(name, text string) {
	if text != "" {
		n.add(&Node{Name: name, Text: text})
	}
}

// within returns the last child if it has a name, and else adds one that has.
func (n *Node) within(name string) *Node {
	if last := len(n.Children) - 1; last < 0 || n.Children[last].Name != name {
		n.add(&Node{Name: name})
	}
	return n.Children[len(n.Children)-1]
}

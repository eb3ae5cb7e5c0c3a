package view

import (
	"strings"

	"rea/internal/parse/xmltree"
)

// xmlBuilder turns a tree into its view, within the policy's nodes and depth.
type xmlBuilder struct {
	nodesLeft, maxDepth int
	truncated           bool
	names               map[string]any // boxed once each
}

var noAttributes = object{}

func xmlView(doc *xmltree.Document, policy Policy) (view object, truncated bool) {
	b := xmlBuilder{nodesLeft: policy.XMLNodes - 1, maxDepth: policy.XMLDepth, names: map[string]any{}}
	root := b.element(doc.Root, 1, false)
	view = object{"root": root, "truncated": b.truncated}
	if d := doc.Doctype; d != nil {
		view["doctype"] = object{"name": d.Name, "public_id": orNull(d.PublicID), "system_id": orNull(d.SystemID)}
	}
	return view, b.truncated
}

func orNull(text *string) any {
	if text == nil {
		return nil
	}
	return *text
}

func (b *xmlBuilder) element(node *xmltree.Node, depth int, preserve bool) object {
	attributes := noAttributes
	if len(node.Attrs) > 0 {
		attributes = make(object, len(node.Attrs))
		for _, attr := range node.Attrs {
			attributes[attr.Name] = attr.Value
		}
		space := node.Attr("xml:space")
		preserve = space == "preserve" || preserve && space != "default"
	}
	name, known := b.names[node.Name]
	if !known {
		name = node.Name
		b.names[node.Name] = name
	}
	return object{"name": name, "attributes": attributes, "children": b.children(node, depth, preserve)}
}

func (b *xmlBuilder) children(node *xmltree.Node, depth int, preserve bool) []any {
	keepText := preserve || !onlyIndents(node)
	children := make([]any, 0, len(node.Children))
	for _, child := range node.Children {
		if b.nodesLeft == 0 {
			b.truncated = true
			break
		}
		b.nodesLeft--
		switch {
		case child.Name == "" && keepText:
			children = append(children, child.Text)
		case child.Name == "":
		case depth < b.maxDepth:
			children = append(children, b.element(child, depth+1, preserve))
		default:
			b.truncated = true
		}
	}
	return children
}

// onlyIndents reports whether node has child elements, and no text but blanks.
func onlyIndents(node *xmltree.Node) bool {
	hasElement := false
	for _, child := range node.Children {
		if child.Name != "" {
			hasElement = true
		} else if strings.Trim(child.Text, " \t\r\n") != "" {
			return false
		}
	}
	return hasElement
}

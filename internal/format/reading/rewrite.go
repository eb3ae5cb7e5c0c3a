package reading

import (
	"slices"

	"rea/internal/content"
)

// Rewriting makes the editor of a format from a function that writes a whole tree in it.
// It suits a format whose tree leaves out nothing but spelling.
func Rewriting(write func(root *content.Node) ([]byte, error)) content.Editor {
	apply := func(f *content.File, ops []content.Op) ([]byte, error) {
		root, err := Edited(f.Root, ops)
		if err != nil {
			return nil, err
		}
		// In an archive, the root also holds the entry's name and digest.
		root.Children = slices.DeleteFunc(root.Children, func(c *content.Node) bool { return c.Is(content.Attribute) })
		return write(root)
	}
	return content.Editor{Apply: apply, Respell: func(f *content.File) ([]byte, error) { return apply(f, nil) }}
}

// Edited returns a copy of a tree with changes made to it.
func Edited(root *content.Node, ops []content.Op) (*content.Node, error) {
	c := copies{}
	edited := c.add(root)
	for _, op := range ops {
		if op.Verb == content.Restore {
			c.restore(op)
			continue
		}
		if len(op.At) < 2 {
			return nil, content.ErrUnsupported
		}
		node, parent := c.at(op.At), c.at(op.At.Parent())
		i := slices.Index(parent.Children, node)
		switch {
		case i < 0:
			return nil, content.ErrUnsupported
		case op.Verb == content.Set:
			node.Text = op.Text
		case op.Verb == content.Remove:
			parent.Children = slices.Delete(parent.Children, i, i+1)
		case op.Verb == content.Duplicate:
			parent.Children = slices.Insert(parent.Children, i+1, node.Clone())
		case op.Verb == content.Swap:
			other := c.at(op.Other)
			*node, *other = *other, *node
		default:
			return nil, content.ErrUnsupported
		}
	}
	return edited, nil
}

// copies holds the copy of each node of a tree.
type copies map[*content.Node]*content.Node

func (c copies) add(node *content.Node) *content.Node {
	twin := *node
	twin.Children = nil
	for _, child := range node.Children {
		twin.Add(c.add(child))
	}
	c[node] = &twin
	return &twin
}

// at returns the copy of a trail's end, and makes the steps that the tree lacks.
func (c copies) at(trail content.Trail) *content.Node {
	if node := trail.Last(); c[node] == nil {
		c[node] = &content.Node{Name: node.Name, Key: node.Key, Traits: node.Traits, Type: node.Type}
		if len(trail) > 1 {
			c.at(trail.Parent()).Add(c[node])
		}
	}
	return c[trail.Last()]
}

func (c copies) restore(op content.Op) {
	parent, before := c.at(op.At), op.At.Last().Children
	place := 0
	if i := Neighbour(op.Other, before); i >= 0 {
		place = slices.Index(parent.Children, c[before[i]]) + 1
	}
	parent.Children = slices.Insert(parent.Children, place, op.Other.Last().Clone())
}

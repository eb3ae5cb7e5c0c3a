package markup

import (
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// restore puts an element after the nearest earlier neighbour that is still there, or else first.
func (x *Editor) restore(op content.Op) error {
	node := op.Other.Last()
	source, err := Locate(op.From, node.Element)
	if err != nil || len(source.Above) == 0 || slices.Contains(x.dialect.Whole, source.Name) {
		return content.ErrUnsupported // Its own part is gone.
	}
	if x.Is(content.Rich) && op.At.Last().Name == "row" {
		return x.refill(op.At.Last(), source)
	}
	var present []*content.Node
	for _, c := range op.At.Last().Children {
		if c.Element != nil && !c.Is(content.Attribute) && c.Element != op.At.Last().Element && x.fitsBeside(node, c) {
			present = append(present, c)
		}
	}
	if len(present) == 0 {
		parent, err := Locate(x.File, op.At.Last().Element)
		if err != nil || parent.Name != source.Above[len(source.Above)-1].Name {
			return content.ErrUnsupported
		}
		x.Add(parent, AppendTo(parent.Source, parent.Node, source.Spelling()))
		return nil
	}
	after := reading.Neighbour(op.Other, present)
	at, err := Locate(x.File, present[max(after, 0)].Element)
	if after < 0 && err == nil {
		x.Add(at, Splice{at.Start, at.Start, source.Spelling()})
	} else if err == nil {
		x.Add(at, Splice{at.End, at.End, source.Spelling()})
	}
	return err
}

// refill replaces a table's cell, which is still there when its text is gone.
func (x *Editor) refill(row *content.Node, source Spot) error {
	cells := func(e *xmltree.Node) []*xmltree.Node {
		return slices.DeleteFunc(slices.Clone(e.Children), func(c *xmltree.Node) bool { return c.Name != source.Name })
	}
	column, present := slices.Index(cells(source.Above[len(source.Above)-1]), source.Node), cells(row.Element)
	if column >= len(present) {
		return content.ErrUnsupported
	}
	at, err := Locate(x.File, present[column])
	if err == nil {
		x.Add(at, Splice{at.Start, at.End, source.Spelling()})
	}
	return err
}

// fitsBeside rules out a neighbour in the content that is none in the XML, as a header is to a paragraph.
func (x *Editor) fitsBeside(node, other *content.Node) bool {
	return !x.Is(content.Rich) || other.Element.Name == node.Element.Name || other.Is(content.Ordered) && node.Is(content.Ordered)
}

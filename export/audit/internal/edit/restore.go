package edit

import (
	"slices"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// restore puts an element after the nearest earlier neighbour that is still there, or else first.
func (x *xmlEditor) restore(op Op) error {
	node := op.other.Last()
	source, err := op.from.locate(node.Element)
	if err != nil || len(source.above) == 0 || source.Name == "p:sldId" || source.Name == "sheet" && x.office() {
		return ErrUnsupported // Its own part is gone.
	}
	if x.office() && op.at.Last().Name == "row" {
		return x.refill(op.at.Last(), source)
	}
	var present []*content.Node
	for _, c := range op.at.Last().Children {
		if c.Element != nil && !isAttribute(c) && c.Element != op.at.Last().Element && x.fitsBeside(node, c) {
			present = append(present, c)
		}
	}
	if len(present) == 0 {
		parent, err := x.locate(op.at.Last().Element)
		if err != nil || parent.Name != source.above[len(source.above)-1].Name {
			return ErrUnsupported
		}
		x.add(parent, appendTo(parent.source, parent.Node, source.spelling()))
		return nil
	}
	after := neighbour(op.other, present)
	at, err := x.locate(present[max(after, 0)].Element)
	if after < 0 && err == nil {
		x.add(at, splice{at.Start, at.Start, source.spelling()})
	} else if err == nil {
		x.add(at, splice{at.End, at.End, source.spelling()})
	}
	return err
}

// refill replaces a table's cell, which is still there when its text is gone.
func (x *xmlEditor) refill(row *content.Node, source spot) error {
	cells := func(e *xmltree.Node) []*xmltree.Node {
		return slices.DeleteFunc(slices.Clone(e.Children), func(c *xmltree.Node) bool { return c.Name != source.Name })
	}
	column, present := slices.Index(cells(source.above[len(source.above)-1]), source.Node), cells(row.Element)
	if column >= len(present) {
		return ErrUnsupported
	}
	at, err := x.locate(present[column])
	if err == nil {
		x.add(at, splice{at.Start, at.End, source.spelling()})
	}
	return err
}

// fitsBeside rules out a neighbour in the content that is none in the XML, as a header is to a paragraph.
func (f *File) fitsBeside(node, other *content.Node) bool {
	return !f.office() || other.Element.Name == node.Element.Name || other.Is(content.Ordered) && node.Is(content.Ordered)
}

// neighbour finds among nodes the nearest that came before source in its own file, or gives -1.
func neighbour(source Path, nodes []*content.Node) int {
	siblings := source.Parent().Last().Children
	places := map[string][]int{}
	for i, node := range nodes {
		places[node.Value()] = append(places[node.Value()], i)
	}
	for i := slices.Index(siblings, source.Last()) - 1; i >= 0; i-- {
		if found := places[siblings[i].Value()]; len(found) > 0 {
			return slices.MinFunc(found, func(a, b int) int { return max(a-i, i-a) - max(b-i, i-b) })
		}
	}
	return -1
}

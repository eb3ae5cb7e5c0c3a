package xmltree

import "slices"

// lookahead is how many of the earlier document's nodes an element is compared with.
const lookahead = 8

// counterparts are the nodes of the earlier document that may come next, under the element being read.
type counterparts []*Node

func (c counterparts) near() []*Node { return c[:min(len(c), lookahead)] }

// within returns what may come in an element that changed. Equal attributes mean that the same prefixes are declared.
func (c counterparts) within(element *Node) counterparts {
	for _, other := range c.near() {
		if other.Name == element.Name && slices.Equal(other.Attrs, element.Attrs) {
			return other.Children
		}
	}
	return nil
}

// reuse moves past an element that is spelled as one of its counterparts, and returns that one.
func (p *parser) reuse(others *counterparts) *Node {
	for i, other := range others.near() {
		if other.Name != "" && p.accept(p.earlier[other.Start:other.End]) {
			*others = (*others)[i+1:]
			return other
		}
	}
	return nil
}

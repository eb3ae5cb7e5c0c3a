package xmltree

import "strings"

// Folds says which elements are left folded: those of one name that hold none of some strings. A folded element has
// its attributes and no children, and keeps its own XML as its Text. So the rows of a large sheet take no memory until they are read.
type Folds struct {
	Name   string
	Unless []string
}

// fold moves past the content and the end tag of an element, if it is one to be folded.
func (p *parser) fold(node *Node) bool {
	if node.Name != p.folds.Name {
		return false
	}
	length := strings.Index(p.src[p.pos:], p.foldEnd)
	if length < 0 {
		p.folds.Name = "" // No later element has such an end tag either.
		return false
	}
	inner := p.src[p.pos : p.pos+length]
	for _, unless := range p.folds.Unless {
		if strings.Contains(inner, unless) {
			return false
		}
	}
	p.pos += length + len(p.foldEnd)
	node.Text = p.src[node.Start:p.pos]
	return true
}

// Folded reports whether the node is an element whose children have not been parsed.
func (n *Node) Folded() bool { return n.Name != "" && n.Text != "" }

// Unfold returns an element with its children. One that is folded and ill-formed has none.
func (n *Node) Unfold() *Node {
	whole, _ := new(Unfolder).Unfold(n) // Whoever read the file has refused it for that.
	return whole
}

// EachUnfolded is [Node.Each], and also visits what is folded.
func (n *Node) EachUnfolded(visit func(*Node)) {
	if n.Name != "" {
		visit(n)
		for _, c := range n.Unfold().Children {
			c.EachUnfolded(visit)
		}
	}
}

// An Unfolder unfolds one element after another in the same memory, so each is good only until the next.
type Unfolder struct{ p parser }

// Unfold returns an element with its children.
func (u *Unfolder) Unfold(n *Node) (*Node, error) {
	if !n.Folded() {
		return n, nil
	}
	u.p.src, u.p.pos, u.p.base, u.p.pending = n.Text, 0, n.Start, u.p.pending[:0]
	u.p.nodes.rewind()
	u.p.children.rewind()
	u.p.attrs.rewind()
	whole, err := u.p.element(1, new(counterparts))
	if err != nil {
		return &Node{Name: n.Name, Attrs: n.Attrs, Start: n.Start, End: n.End}, err
	}
	return whole, nil
}

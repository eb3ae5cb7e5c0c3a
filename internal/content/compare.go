package content

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// A Digest is equal for nodes with the same content.
type Digest [sha256.Size]byte

// Digest hashes a node's name and text, its ordered children in order, and its others in any.
func (n *Node) Digest() Digest {
	var buffer [128]byte
	data := append(append(buffer[:0], n.Name...), 0xff)
	data = append(append(data, n.Text...), 0xff, byte(n.Type))
	var unordered []Digest
	for _, c := range n.Children {
		if digest := c.Digest(); c.Is(Ordered) {
			data = append(append(data, 'o'), digest[:]...)
		} else {
			unordered = append(unordered, digest)
		}
	}
	slices.SortFunc(unordered, func(a, b Digest) int { return bytes.Compare(a[:], b[:]) })
	for _, digest := range unordered {
		data = append(append(data, 'u'), digest[:]...)
	}
	return sha256.Sum256(data)
}

// Identity is equal for the same thing under another name, in another place or with another look.
func (n *Node) Identity() Digest { return n.essence().Digest() }

func (n *Node) essence() *Node {
	essence := &Node{Name: n.Name, Text: n.Text, Traits: n.Traits}
	if n.Is(Computed) {
		essence.Text = ""
	}
	for _, c := range n.Children {
		if c.Is(Telling) || !c.Is(Formatting|Naming|ID|Derived) {
			essence.Add(c.essence())
		}
	}
	return essence
}

// Identical reports whether two nodes have the same content in the same storage order.
// It is the quick way to pass over most of a file.
func Identical(a, b *Node) bool {
	return a == b || a.Name == b.Name && SameValue(a, b) && a.Is(Ordered) == b.Is(Ordered) &&
		slices.EqualFunc(a.Children, b.Children, Identical)
}

// TrimIdentical drops the nodes that two lists start and end with alike.
func TrimIdentical(a, b []*Node) ([]*Node, []*Node) {
	for len(a) > 0 && len(b) > 0 && Identical(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && Identical(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// Unmatched returns the nodes of a for which b has no equal, and those of b for which a has none.
func Unmatched(a, b []*Node) (onlyA, onlyB []*Node) {
	if len(a) == 0 || len(b) == 0 {
		return a, b
	}
	digestsA, digestsB := digests(a), digests(b)
	return without(a, digestsA, digestsB), without(b, digestsB, digestsA)
}

func digests(nodes []*Node) []Digest {
	all := make([]Digest, len(nodes))
	for i, node := range nodes {
		all[i] = node.Digest()
	}
	return all
}

func without(nodes []*Node, own, others []Digest) []*Node {
	spare := make(map[Digest]int, len(others))
	for _, digest := range others {
		spare[digest]++
	}
	var left []*Node
	for i, digest := range own {
		if spare[digest]--; spare[digest] < 0 {
			left = append(left, nodes[i])
		}
	}
	return left
}

func byName(nodes []*Node) map[string][]*Node {
	groups := make(map[string][]*Node, len(nodes))
	for i, node := range nodes {
		if group, ok := groups[node.Name]; ok {
			groups[node.Name] = append(group, node)
		} else {
			groups[node.Name] = nodes[i : i+1 : i+1] // Most names, as a sheet's, occur once.
		}
	}
	return groups
}

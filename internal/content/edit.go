package content

import (
	"errors"
	"slices"
)

// ErrUnsupported means that a file's format gives no safe way to make a change.
var ErrUnsupported = errors.New("the format gives no way to do it")

// An Editor returns a file's bytes with a change, and leaves the rest as the application wrote it.
// The audit makes its wrong and its equivalent states so. A format leaves out what it cannot do.
type Editor struct {
	Apply func(f *File, ops []Op) ([]byte, error)
	// Respell writes the same content with other quotes, white space or encoding.
	Respell func(f *File) ([]byte, error)
	// Rename changes the ids and style names that the file gives its own parts, and what refers to them.
	// It changes bare numbers only if asked, since another file may refer to those.
	Rename func(f *File, numbers bool) ([]byte, error)
	// ByStyle gives the same look through styles in the place of direct formatting.
	ByStyle func(f *File) ([]byte, error)
	// Repack stores the same bytes in another order.
	Repack func(f *File) ([]byte, error)
	// Absorbs lists the endings of the files beside this one whose content an edit folds into it.
	Absorbs []string
}

// A Verb is a kind of change.
type Verb int

// The verbs.
const (
	Set       Verb = iota // give At the Text
	Remove                // take At out
	Duplicate             // put a copy of At after it
	Swap                  // make At and Other change places
	Restore               // put Other, of the file From, under At
	Restyle               // make At look like Other, of the file From
	Split                 // cut At's longest run in two
)

// An Op is one change. Those that are applied together must not overlap.
type Op struct {
	Verb      Verb
	At, Other Trail
	Text      string
	From      *File
}

// Subject leads to the node that is changed or restored.
func (op Op) Subject() Trail {
	if op.Verb == Restore {
		return op.Other
	}
	return op.At
}

// AsSet words the deleting or restoring of a field, whose path has a length, as giving it a text.
func (op Op) AsSet(length int) Op {
	switch {
	case op.Verb == Remove && len(op.At) == length:
		return Op{Verb: Set, At: op.At}
	case op.Verb == Restore && len(op.Other) == length && !op.Other.Last().Is(Opaque):
		return Op{Verb: Set, At: op.At.To(op.Other.Last()), Text: op.Other.Last().Text}
	}
	return op
}

// A Trail leads from the root of a file's content to a node.
type Trail []*Node

// Last is the node that the trail leads to.
func (t Trail) Last() *Node { return t[len(t)-1] }

// Parent leads to the node that holds the last one.
func (t Trail) Parent() Trail { return t[:len(t)-1] }

// To extends the trail by a step.
func (t Trail) To(node *Node) Trail { return append(slices.Clip(t), node) }

// Index is the last node's place among its namesakes.
func (t Trail) Index() int {
	count := 0
	for _, sibling := range t.Parent().Last().Children {
		if sibling == t.Last() {
			break
		}
		if sibling.Name == t.Last().Name {
			count++
		}
	}
	return count
}

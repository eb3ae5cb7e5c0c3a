// Package markup edits the XML behind a tree, for every format that is written in XML.
package markup

import (
	"slices"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A Dialect says how a vocabulary of XML spells text. Only Characters and RunBreak are required.
type Dialect struct {
	// Characters returns the text that an element such as <br/> stands for.
	Characters func(element *xmltree.Node) string
	// RunBreak returns the markup that starts a new run in the last element within, and any that must end it.
	RunBreak func(at Spot, within []*xmltree.Node) (between, after string)
	// HoldsText tells text from the white space that lays out the XML.
	HoldsText func(within []*xmltree.Node) bool
	// Aside reports whether an element's text is no part of the paragraph around it.
	Aside func(element *xmltree.Node, within []*xmltree.Node) bool
	// Paragraphs names the elements that start a new line of a text.
	Paragraphs []string
	// Spell writes escaped text for a place in an element.
	Spell func(parent *xmltree.Node, xml string) string
	// Borrow brings along what XML from another version of the file refers to.
	Borrow func(x *Editor, from *content.File, source Spot, xml string) (string, error)
	// Store returns the value that gives a field a new text, or "" if the field is not kept in that place.
	Store func(s Store, field *content.Node, text string) string
	// Whole names the elements that stand for a part of their own, and so cannot be copied or restored.
	Whole []string
}

// An Editor gathers the splices that a file's parts need.
type Editor struct {
	*content.File
	dialect *Dialect
	splices map[string][]Splice
	// attrs holds new attributes, so that two changes to one tag make one splice.
	attrs map[*xmltree.Node][]xmltree.Attr
}

// NewEditor starts an edit of a file.
func NewEditor(f *content.File, dialect *Dialect) *Editor {
	return &Editor{f, dialect, map[string][]Splice{}, map[*xmltree.Node][]xmltree.Attr{}}
}

// Apply makes changes, and returns the file's new bytes.
func (x *Editor) Apply(ops []content.Op) ([]byte, error) {
	for _, op := range ops {
		if err := x.apply(op); err != nil {
			return nil, err
		}
	}
	for element, attrs := range x.attrs {
		at, err := Locate(x.File, element)
		if err != nil {
			return nil, err
		}
		x.Add(at, retag(at.Source, element, attrs))
	}
	parts := map[string][]byte{}
	for entry, splices := range x.splices {
		text, err := spliced(x.Parts[entry].Text, 0, len(x.Parts[entry].Text), splices)
		if err == nil {
			parts[entry], err = encoded(x.File, entry, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return pack(x.File, parts)
}

// Add notes splices for the part that a spot is in.
func (x *Editor) Add(at Spot, splices ...Splice) {
	x.splices[at.Entry] = append(x.splices[at.Entry], splices...)
}

func (x *Editor) apply(op content.Op) error {
	subject := op.Subject()
	switch {
	case slices.ContainsFunc(subject, isAttribute):
		return x.applyToAttribute(op, subject)
	case op.Verb == content.Set && (subject.Last().Element == nil || subject.Last().Is(content.Formatting)):
		return x.setField(op.At, op.Text)
	case subject.Last().Is(content.Formatting) && subject.Last().Element == nil:
		return content.ErrUnsupported
	}
	if op.Verb == content.Restore {
		return x.restore(op)
	}
	at, err := Locate(x.File, op.At.Last().Element)
	switch {
	case err != nil:
		return err
	case op.Verb == content.Set:
		return x.set(at, op.At, op.Text)
	case len(at.Above) == 0:
		return content.ErrUnsupported
	case op.Verb == content.Remove:
		return x.remove(at, op.At)
	case op.Verb == content.Duplicate:
		return x.copy(at, op.At)
	case op.Verb == content.Restyle:
		return x.restyle(at, op)
	case op.Verb == content.Split:
		return x.split(at)
	}
	other, err := Locate(x.File, op.Other.Last().Element)
	if err == nil {
		x.Add(at, Splice{at.Start, at.End, other.Spelling()})
		x.Add(other, Splice{other.Start, other.End, at.Spelling()})
	}
	return err
}

func (x *Editor) set(at Spot, path content.Trail, text string) error {
	switch node := path.Last(); {
	case node.Is(content.Naming):
		x.SetAttr(at.Node, attrName(at.Node, "name"), text)
	case x.Is(content.Rich) && node.Name == "link", node.Is(content.Opaque):
		return content.ErrUnsupported
	default:
		x.Add(at, x.retext(at, node.Text, text)...)
	}
	return nil
}

func (x *Editor) remove(at Spot, path content.Trail) error {
	node := path.Last()
	siblings := at.Above[len(at.Above)-1].Children
	switch {
	case x.Is(content.Rich) && (node.Is(content.Naming) || node.Name == "link"):
		return content.ErrUnsupported
	case x.Is(content.Rich) && path.Parent().Last().Name == "row":
		return x.set(at, path, "") // The cells after it keep their columns.
	case node.Name == "sheet" && !slices.ContainsFunc(siblings, func(s *xmltree.Node) bool { return s != at.Node && s.Name == at.Name }):
		return content.ErrUnsupported
	}
	x.Add(at, Splice{at.Start, at.End, ""})
	// A link to what is gone would make the application complain.
	if id := at.Attr("id"); !x.Is(content.Rich) && NamesItself(id) {
		at.Above[0].Each(func(e *xmltree.Node) {
			outside := e.End <= at.Start || e.Start >= at.End
			if outside && len(e.Children) == 0 && slices.ContainsFunc(e.Attrs, func(a xmltree.Attr) bool { return a.Value == id }) {
				x.Add(at, Splice{e.Start, e.End, ""})
			}
		})
	}
	return nil
}

func (x *Editor) copy(at Spot, path content.Trail) error {
	if x.Is(content.Rich) && (path.Last().Name == "sheet" || slices.Contains(x.dialect.Whole, at.Name) || path.Parent().Last().Name == "row") {
		return content.ErrUnsupported // It would need a name, a part or a column of its own.
	}
	var splices []Splice
	at.Node.Each(func(e *xmltree.Node) {
		attrs := slices.Clone(e.Attrs)
		for i, a := range attrs {
			if IsID(a) {
				attrs[i].Value = content.FreshID(a.Value)
			}
		}
		if !slices.Equal(attrs, e.Attrs) {
			splices = append(splices, retag(at.Source, e, attrs))
		}
	})
	xml, err := at.spelledWith(splices...)
	x.Add(at, Splice{at.End, at.End, xml})
	return err
}

// restyle writes a text into a copy of the element whose look it is to have.
func (x *Editor) restyle(at Spot, op content.Op) error {
	like, err := Locate(op.From, op.Other.Last().Element)
	if err != nil {
		return err
	}
	splices := x.retext(like, op.Other.Last().Text, op.At.Last().Text)
	xml, err := like.spelledWith(splices...)
	if err == nil && x.dialect.Borrow != nil {
		xml, err = x.dialect.Borrow(x, op.From, like, xml)
	}
	x.Add(at, Splice{at.Start, at.End, xml})
	return err
}

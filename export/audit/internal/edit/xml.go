package edit

import (
	"errors"
	"slices"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// An xmlEditor gathers the splices that a file's parts need.
type xmlEditor struct {
	*File
	splices map[string][]splice
	// attrs holds new attributes, so that two changes to one tag make one splice.
	attrs map[*xmltree.Node][]xmltree.Attr
	// cells holds new cells by sheet, so that two changes to one row make one splice.
	cells map[*content.Node][]cell
}

func (f *File) applyXML(ops []Op) (map[string][]byte, error) {
	x := &xmlEditor{f, map[string][]splice{}, map[*xmltree.Node][]xmltree.Attr{}, map[*content.Node][]cell{}}
	for _, op := range ops {
		if err := x.apply(op); err != nil {
			return nil, err
		}
	}
	for sheet, cells := range x.cells {
		if err := x.writeCells(sheet, cells); err != nil {
			return nil, err
		}
	}
	for element, attrs := range x.attrs {
		at, err := f.locate(element)
		if err != nil {
			return nil, err
		}
		x.add(at, retag(at.source, element, attrs))
	}
	parts := map[string][]byte{}
	for entry, splices := range x.splices {
		text, err := spliced(f.Parts[entry].Text, 0, len(f.Parts[entry].Text), splices)
		if err == nil {
			parts[entry], err = f.encoded(entry, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (x *xmlEditor) add(at spot, splices ...splice) {
	x.splices[at.entry] = append(x.splices[at.entry], splices...)
}

func (x *xmlEditor) apply(op Op) error {
	subject := op.at
	if op.verb == restore {
		subject = op.other
	}
	switch {
	case x.Format == content.Sheets && isCell(subject):
		return x.applyToCell(op)
	case slices.ContainsFunc(subject, isAttribute):
		return x.applyToAttribute(op, subject)
	case subject.Last().Is(content.Formatting) && subject.Last().Element == nil:
		return ErrUnsupported
	}
	if op.verb == restore {
		return x.restore(op)
	}
	at, err := x.locate(op.at.Last().Element)
	switch {
	case err != nil:
		return err
	case op.verb == set:
		return x.set(at, op.at, op.text)
	case len(at.above) == 0:
		return ErrUnsupported
	case op.verb == remove:
		return x.remove(at, op.at)
	case op.verb == duplicate:
		return x.copy(at, op.at)
	case op.verb == restyle:
		return x.restyle(at, op)
	case op.verb == split:
		return x.split(at)
	}
	other, err := x.locate(op.other.Last().Element)
	if err == nil {
		x.add(at, splice{at.Start, at.End, other.spelling()})
		x.add(other, splice{other.Start, other.End, at.spelling()})
	}
	return err
}

func (x *xmlEditor) set(at spot, path Path, text string) error {
	switch node := path.Last(); {
	case x.Format == content.Sheets && node.Name == "name":
		x.setAttr(at.Node, attrName(at.Node, "name"), text)
	case x.office() && node.Name == "link", node.Is(content.Opaque):
		return ErrUnsupported
	default:
		x.add(at, x.retext(at, node.Text, text)...)
	}
	return nil
}

func (f *File) office() bool { return f.Format != content.XML && f.Format != content.Zip }

func (x *xmlEditor) remove(at spot, path Path) error {
	node := path.Last()
	siblings := at.above[len(at.above)-1].Children
	switch {
	case x.office() && (node.Name == "name" || node.Name == "link"):
		return ErrUnsupported
	case x.office() && path.Parent().Last().Name == "row":
		return x.set(at, path, "") // The cells after it keep their columns.
	case node.Name == "sheet" && !slices.ContainsFunc(siblings, func(s *xmltree.Node) bool { return s != at.Node && s.Name == at.Name }):
		return ErrUnsupported
	}
	x.add(at, splice{at.Start, at.End, ""})
	// A link to what is gone would make the application complain.
	if id := at.Attr("id"); !x.office() && namesItself(id) {
		eachElement(at.above[0], func(e *xmltree.Node) {
			outside := e.End <= at.Start || e.Start >= at.End
			if outside && len(e.Children) == 0 && slices.ContainsFunc(e.Attrs, func(a xmltree.Attr) bool { return a.Value == id }) {
				x.add(at, splice{e.Start, e.End, ""})
			}
		})
	}
	return nil
}

func (x *xmlEditor) copy(at spot, path Path) error {
	if x.office() && (path.Last().Name == "sheet" || at.Name == "p:sldId" || path.Parent().Last().Name == "row") {
		return ErrUnsupported // It would need a name, a part or a column of its own.
	}
	var splices []splice
	eachElement(at.Node, func(e *xmltree.Node) {
		attrs := slices.Clone(e.Attrs)
		for i, a := range attrs {
			if isID(a) {
				attrs[i].Value = freshID(a.Value)
			}
		}
		if !slices.Equal(attrs, e.Attrs) {
			splices = append(splices, retag(at.source, e, attrs))
		}
	})
	xml, err := at.spelledWith(splices...)
	x.add(at, splice{at.End, at.End, xml})
	return err
}

// restyle writes a text into a copy of the element whose look it is to have.
func (x *xmlEditor) restyle(at spot, op Op) error {
	like, err := op.from.locate(op.other.Last().Element)
	if err != nil {
		return err
	}
	splices := x.retext(like, op.other.Last().Text, op.at.Last().Text)
	xml, err := like.spelledWith(splices...)
	xml, styleErr := x.borrowStyles(op.from, like, xml)
	x.add(at, splice{at.Start, at.End, xml})
	return errors.Join(err, styleErr)
}

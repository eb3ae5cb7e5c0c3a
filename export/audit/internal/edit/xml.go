package edit

import (
	"errors"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/xmltree"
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
		return x.copy(at, op.at.Last())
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

func (x *xmlEditor) copy(at spot, node *content.Node) error {
	if x.office() && (node.Name == "sheet" || at.Name == "p:sldId" || len(node.Name) < 3) {
		return ErrUnsupported // It would need a name or a part of its own.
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

// restore puts an element after the nearest earlier neighbour that is still there, or else first.
func (x *xmlEditor) restore(op Op) error {
	node := op.other.Last()
	source, err := op.from.locate(node.Element)
	if err != nil || source.Name == "p:sldId" || source.Name == "sheet" && x.office() {
		return ErrUnsupported // Its own part is gone.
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

func isAttribute(node *content.Node) bool { return strings.HasPrefix(node.Name, "@") }

// applyToAttribute changes an attribute, or one declaration in an attribute such as style="a:1; b:2".
func (x *xmlEditor) applyToAttribute(op Op, subject Path) error {
	depth := slices.IndexFunc(subject, isAttribute)
	attribute, holder, value := subject[depth], op.at[min(depth-1, len(op.at)-1)].Element, op.text
	if holder == nil || op.verb != set && op.verb != remove && op.verb != restore {
		return ErrUnsupported
	}
	name := attrName(holder, attribute.Name[1:])
	if op.verb == restore {
		name, value = attrName(attribute.Element, attribute.Name[1:]), subject.Last().Text
		if depth == len(subject)-1 {
			value = attribute.Element.Attr(name)
		}
	}
	if strings.HasPrefix(op.text, content.Reference) {
		return ErrUnsupported
	}
	if depth < len(subject)-1 {
		value = declare(holder.Attr(name), subject.Last().Name, value)
	}
	x.setAttr(holder, name, value)
	return nil
}

func (x *xmlEditor) setAttr(element *xmltree.Node, name, value string) {
	attrs, ok := x.attrs[element]
	if !ok {
		attrs = element.Attrs
	}
	x.attrs[element] = withAttr(attrs, name, value)
}

// attrName returns an attribute's name with the prefix that an element gives it.
func attrName(element *xmltree.Node, name string) string {
	for _, a := range element.Attrs {
		if local(a.Name) == name && prefix(a.Name) != "xmlns:" {
			return a.Name
		}
	}
	return name
}

func declare(declarations, name, value string) string {
	kept := slices.DeleteFunc(strings.Split(declarations, ";"), func(each string) bool {
		own, _, _ := strings.Cut(each, ":")
		return strings.TrimSpace(own) == name || strings.TrimSpace(each) == ""
	})
	if value != "" {
		kept = append(kept, " "+name+":"+value)
	}
	return strings.TrimSpace(strings.Join(kept, ";"))
}

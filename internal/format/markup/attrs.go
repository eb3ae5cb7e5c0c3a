package markup

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// applyToAttribute changes an attribute, or one declaration in an attribute such as style="a:1; b:2".
func (x *Editor) applyToAttribute(op content.Op, subject content.Trail) error {
	depth := slices.IndexFunc(subject, isAttribute)
	attribute, holder, value := subject[depth], op.At[min(depth-1, len(op.At)-1)].Element, op.Text
	if holder == nil || op.Verb != content.Set && op.Verb != content.Remove && op.Verb != content.Restore {
		return content.ErrUnsupported
	}
	name := attrName(holder, attribute.Name[1:])
	if op.Verb == content.Restore {
		name, value = attrName(attribute.Element, attribute.Name[1:]), subject.Last().Text
		if depth == len(subject)-1 {
			value = attribute.Element.Attr(name)
		}
	}
	if strings.HasPrefix(op.Text, content.Reference) {
		return content.ErrUnsupported
	}
	if depth < len(subject)-1 {
		value = declare(holder.Attr(name), subject.Last().Name, value)
	}
	x.SetAttr(holder, name, value)
	return nil
}

// SetAttr gives an element an attribute or, for no value, takes it away.
func (x *Editor) SetAttr(element *xmltree.Node, name, value string) {
	attrs, ok := x.attrs[element]
	if !ok {
		attrs = element.Attrs
	}
	x.attrs[element] = WithAttr(attrs, name, value)
}

// attrName returns an attribute's name with the prefix that an element gives it.
func attrName(element *xmltree.Node, name string) string {
	for _, a := range element.Attrs {
		if xmltree.Local(a.Name) == name && xmltree.Prefix(a.Name) != "xmlns:" {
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

func isAttribute(node *content.Node) bool { return node.Is(content.Attribute) }

package edit

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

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

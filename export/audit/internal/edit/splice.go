package edit

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"rea/internal/parse/xmltree"
)

// A splice replaces a span of a part's text.
type splice struct {
	start, end int
	text       string
}

// spliced returns source[start:end] with the splices made.
func spliced(source []byte, start, end int, splices []splice) ([]byte, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	size := end - start
	for _, s := range splices {
		size += len(s.text)
	}
	out := make([]byte, 0, size)
	for _, s := range splices {
		if s.start < start || s.end > end {
			return nil, ErrUnsupported
		}
		out, start = append(append(out, source[start:s.start]...), s.text...), s.end
	}
	return append(out, source[start:end]...), nil
}

// A spot is an element, and the part that it is in.
type spot struct {
	*xmltree.Node
	entry  string
	source []byte
	// above leads from the part's root to the element's parent.
	above []*xmltree.Node
}

// locate finds an element by its span, and so reads no more than the way down to it.
func (f *File) locate(element *xmltree.Node) (spot, error) {
	for entry, part := range f.Parts {
		var above []*xmltree.Node
		for at := part.Root; element != nil; {
			if at == element {
				return spot{element, entry, part.Text, above}, nil
			}
			next := sort.Search(len(at.Children), func(i int) bool { return at.Children[i].End > element.Start })
			if next == len(at.Children) {
				break
			}
			above, at = append(above, at), at.Children[next]
		}
	}
	return spot{}, ErrUnsupported
}

func (s spot) spelling() string { return string(s.source[s.Start:s.End]) }

// spelledWith returns the element's XML with splices made within it.
func (s spot) spelledWith(splices ...splice) (string, error) {
	out, err := spliced(s.source, s.Start, s.End, splices)
	return string(out), err
}

// tagEnd finds the end of an element's start tag.
func tagEnd(source []byte, element *xmltree.Node) int {
	var quote byte
	for i := element.Start; ; i++ {
		switch c := source[i]; {
		case quote == 0 && c == '>':
			return i + 1
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
}

// retag gives an element other attributes.
func retag(source []byte, element *xmltree.Node, attrs []xmltree.Attr) splice {
	end, tag := tagEnd(source, element), openTag(element.Name, attrs)
	if end == element.End {
		return splice{element.Start, end, tag + "/>"}
	}
	return splice{element.Start, end, tag + ">"}
}

// appendTo puts XML at the end of an element.
func appendTo(source []byte, element *xmltree.Node, xml string) splice {
	if tagEnd(source, element) == element.End {
		return splice{element.End - len("/>"), element.End, ">" + xml + "</" + element.Name + ">"}
	}
	at := element.End - 1
	for source[at] != '<' {
		at--
	}
	return splice{at, at, xml}
}

// openTag spells a start tag, less its last bracket.
func openTag(name string, attrs []xmltree.Attr) string {
	var tag strings.Builder
	tag.WriteString("<" + name)
	for _, a := range attrs {
		tag.WriteString(" " + a.Name + `="` + escape(a.Value, "\"\t\n") + `"`)
	}
	return tag.String()
}

func element(name string, attrs []xmltree.Attr, body string) string {
	return openTag(name, attrs) + ">" + body + "</" + name + ">"
}

// withAttr returns attributes with one set or, for no value, left out.
func withAttr(attrs []xmltree.Attr, name, value string) []xmltree.Attr {
	attrs = slices.Clone(attrs)
	at := slices.IndexFunc(attrs, func(a xmltree.Attr) bool { return a.Name == name })
	switch {
	case at >= 0 && value == "":
		return slices.Delete(attrs, at, at+1)
	case at >= 0:
		attrs[at].Value = value
	case value != "":
		return append(attrs, xmltree.Attr{Name: name, Value: value})
	}
	return attrs
}

// escape spells text in ASCII, which every encoding has.
func escape(text, also string) string {
	special := func(r rune) bool {
		return r > '~' || r == '&' || r == '<' || r == '>' || r == '\r' || strings.ContainsRune(also, r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if special(r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// prefix is a name's namespace prefix, with its colon.
func prefix(name string) string { return name[:strings.IndexByte(name, ':')+1] }

// child returns the first child with a local name, or nil.
func child(element *xmltree.Node, name string) *xmltree.Node {
	for _, c := range element.Children {
		if local(c.Name) == name {
			return c
		}
	}
	return nil
}

// eachElement visits an element and all within it.
func eachElement(element *xmltree.Node, visit func(*xmltree.Node)) {
	if element != nil && element.Name != "" {
		visit(element)
		for _, c := range element.Children {
			eachElement(c, visit)
		}
	}
}

package markup

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/packed"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

// A Splice replaces a span of a part's text.
type Splice struct {
	From, To int
	XML      string
}

// spliced returns source[start:end] with the splices made.
func spliced(source []byte, start, end int, splices []Splice) ([]byte, error) {
	slices.SortStableFunc(splices, func(a, b Splice) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	size := end - start
	for _, s := range splices {
		size += len(s.XML)
	}
	out := make([]byte, 0, size)
	for _, s := range splices {
		if s.From < start || s.To > end {
			return nil, content.ErrUnsupported
		}
		out, start = append(append(out, source[start:s.From]...), s.XML...), s.To
	}
	return append(out, source[start:end]...), nil
}

// A Spot is an element, and the part that it is in.
type Spot struct {
	*xmltree.Node
	Entry  string
	Source []byte
	// Above leads from the part's root to the element's parent.
	Above []*xmltree.Node
}

// Locate finds an element by its span, and so reads no more than the way down to it.
func Locate(f *content.File, element *xmltree.Node) (Spot, error) {
	for entry, part := range f.Parts {
		var above []*xmltree.Node
		for at := part.Root; element != nil; {
			if at == element {
				return Spot{element, entry, part.Text, above}, nil
			}
			next := sort.Search(len(at.Children), func(i int) bool { return at.Children[i].End > element.Start })
			if next == len(at.Children) {
				break
			}
			above, at = append(above, at), at.Children[next]
		}
	}
	return Spot{}, content.ErrUnsupported
}

// Spelling returns the XML of the element.
func (s Spot) Spelling() string { return string(s.Source[s.Start:s.End]) }

// spelledWith returns the element's XML with splices made within it.
func (s Spot) spelledWith(splices ...Splice) (string, error) {
	out, err := spliced(s.Source, s.Start, s.End, splices)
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
func retag(source []byte, element *xmltree.Node, attrs []xmltree.Attr) Splice {
	end, tag := tagEnd(source, element), OpenTag(element.Name, attrs)
	if end == element.End {
		return Splice{element.Start, end, tag + "/>"}
	}
	return Splice{element.Start, end, tag + ">"}
}

// AppendTo puts XML at the end of an element.
func AppendTo(source []byte, element *xmltree.Node, xml string) Splice {
	if tagEnd(source, element) == element.End {
		return Splice{element.End - len("/>"), element.End, ">" + xml + "</" + element.Name + ">"}
	}
	at := element.End - 1
	for source[at] != '<' {
		at--
	}
	return Splice{at, at, xml}
}

// OpenTag spells a start tag, less its last bracket.
func OpenTag(name string, attrs []xmltree.Attr) string {
	var tag strings.Builder
	tag.WriteString("<" + name)
	for _, a := range attrs {
		tag.WriteString(" " + a.Name + `="` + Escape(a.Value, "\"\t\n") + `"`)
	}
	return tag.String()
}

// Element spells an element.
func Element(name string, attrs []xmltree.Attr, body string) string {
	return OpenTag(name, attrs) + ">" + body + "</" + name + ">"
}

// WithAttr returns attributes with one set or, for no value, left out.
func WithAttr(attrs []xmltree.Attr, name, value string) []xmltree.Attr {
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

// Escape spells text in ASCII, which every encoding has.
func Escape(text, also string) string {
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

// encoded spells a part's new UTF-8 as its old text was spelled.
func encoded(f *content.File, entry string, text []byte) (_ []byte, err error) {
	old := f.Data
	if entry != "" {
		if declaration, _, _ := bytes.Cut(text[:min(len(text), 100)], []byte("?>")); bytes.Contains(bytes.ToLower(declaration), []byte("utf-8")) {
			return text, nil // This spares unpacking a large entry only to learn as much.
		}
		if old, err = packed.ReadEntry(f.Data, entry); err != nil {
			return nil, err
		}
	}
	_, encoding, _ := textfile.Decode(old)
	return encoding.Encode(text)
}

// pack returns the file with new bytes in its entries, or under "" in itself.
func pack(f *content.File, parts map[string][]byte) ([]byte, error) {
	if data, whole := parts[""]; whole {
		return data, nil
	}
	return packed.Rezip(f.Data, parts)
}

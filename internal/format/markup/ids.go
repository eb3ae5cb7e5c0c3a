package markup

import (
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

var idName = regexp.MustCompile(`^[a-z]?id$`)

// IsID reports whether an attribute holds a serial that a program gave the element.
func IsID(a xmltree.Attr) bool {
	return idName.MatchString(xmltree.Local(a.Name)) && a.Name != "r:id" && content.Serial(a.Value)
}

// NamesItself reports whether an id is more than a bare number, so that any value which equals it refers to it.
func NamesItself(id string) bool { return content.Serial(id) && strings.Trim(id, "0123456789-") != "" }

// Revalue gives each attribute of a part the value that a function picks.
func Revalue(f *content.File, entry string, value func(xmltree.Attr) string) ([]byte, error) {
	part := f.Parts[entry]
	var splices []Splice
	part.Root.EachUnfolded(func(e *xmltree.Node) {
		if slices.ContainsFunc(e.Attrs, func(a xmltree.Attr) bool { return value(a) != a.Value }) {
			attrs := slices.Clone(e.Attrs)
			for i, a := range attrs {
				attrs[i].Value = value(a)
			}
			splices = append(splices, retag(part.Text, e, attrs))
		}
	})

	text, err := spliced(part.Text, 0, len(part.Text), splices)
	if err != nil || len(splices) == 0 {
		return nil, content.ErrUnsupported
	}
	if text, err = encoded(f, entry, text); err != nil {
		return nil, err
	}
	return pack(f, map[string][]byte{entry: text})
}

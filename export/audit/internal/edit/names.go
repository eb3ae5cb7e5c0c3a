package edit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/xmltree"
)

// This file changes the names that a file gives its own parts: styles, ids and relations.

func isID(a xmltree.Attr) bool {
	return (local(a.Name) == "id" || a.Name == "xid") && a.Name != "r:id" && content.Serial(a.Value)
}

// namesItself reports whether an id is more than a bare number, so that any value which equals it refers to it.
func namesItself(id string) bool { return content.Serial(id) && strings.Trim(id, "0123456789-") != "" }

// freshID returns an id of the same shape that is unlikely to be in use.
func freshID(id string) string {
	if len(id) < 16 {
		return id + "900"
	}
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0' + (r-'0'+1)%10
		}
		return r
	}, id)
}

// automaticStyles lists the styles of an ODF part that the application names anew at each save.
func automaticStyles(root *xmltree.Node) []*xmltree.Node {
	group := child(root, "automatic-styles")
	if group == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(group.Children), func(style *xmltree.Node) bool { return style.Name != "style:style" })
}

// borrowStyles brings along the automatic styles that XML from another version of the file names.
func (x *xmlEditor) borrowStyles(from *File, source spot, xml string) (string, error) {
	if from.File == x.File.File {
		return xml, nil
	}
	var borrowed strings.Builder
	for _, style := range automaticStyles(source.above[0]) {
		name := style.Attr("style:name")
		if use := `style-name="` + name + `"`; strings.Contains(xml, use) {
			xml = strings.ReplaceAll(xml, use, `style-name="Old`+name+`"`)
			borrowed.WriteString(strings.Replace(string(source.source[style.Start:style.End]), `style:name="`, `style:name="Old`, 1))
		}
	}
	if borrowed.Len() == 0 {
		return xml, nil
	}
	part, ok := x.Parts[source.entry]
	if !ok || child(part.Root, "automatic-styles") == nil {
		return "", ErrUnsupported
	}
	x.add(source, appendTo(part.Text, child(part.Root, "automatic-styles"), borrowed.String()))
	return xml, nil
}

// Rename returns the home with the file's style names or ids changed, and what refers to them following.
// Bare numbers are exchanged only if asked for, since another file may refer to them.
func (f *File) Rename(numbers bool) (memfs.Files, error) {
	switch {
	case f.Format == content.XML:
		return f.revalue("", rotatedIDs(f.Parts[""].Root, numbers))
	case f.Format == content.Zip || len(f.Parts) == 0:
		return nil, ErrUnsupported
	case f.Parts["content.xml"] == nil && f.Parts[""] == nil:
		return f.Substitute(func(entry string) bool { return strings.HasSuffix(entry, ".xml") || strings.HasSuffix(entry, ".rels") },
			func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(`="rId`), []byte(`="rId7`)) })
	}
	entry, automatic := "content.xml", map[string]bool{}
	if _, flat := f.Parts[""]; flat {
		entry = ""
	}
	for _, style := range automaticStyles(f.Parts[entry].Root) {
		automatic[style.Attr("style:name")] = true
	}
	return f.revalue(entry, func(a xmltree.Attr) string {
		if (a.Name == "style:name" || strings.HasSuffix(a.Name, "style-name")) && automatic[a.Value] {
			return "Auto" + a.Value
		}
		return a.Value
	})
}

// referring matches the names under which a bare number may point at an id.
var referring = regexp.MustCompile(`(?i)id|ref|parent|link|target|source|^to$|^from$`)

// rotatedIDs gives each element the id of the next, so that the ids in use stay the same.
func rotatedIDs(root *xmltree.Node, numbers bool) func(xmltree.Attr) string {
	var ids []xmltree.Attr
	uses := map[string]int{}
	eachElement(root, func(e *xmltree.Node) {
		for _, a := range e.Attrs {
			if isID(a) && (numbers || namesItself(a.Value) && len(a.Value) < 16) {
				ids = append(ids, a)
			}
			// An id that is mentioned in a way that we cannot follow must stay.
			if isID(a) || !namesItself(a.Value) && referring.MatchString(a.Name) {
				uses[a.Value]++
			} else if _, inner, ok := strings.Cut(a.Value, "(#"); ok {
				uses[strings.TrimSuffix(strings.Split(inner, ";")[0], ")")] += 2
			}
		}
		if len(e.Children) == 1 && (namesItself(e.Children[0].Text) || referring.MatchString(e.Name)) {
			uses[e.Children[0].Text] += 2
		}
	})
	// Ids that look different, such as rect1 and path2, are not exchanged.
	families := map[string][]string{}
	for _, a := range ids {
		if family := a.Name + " " + strings.TrimRight(a.Value, "0123456789"); uses[a.Value] == 1 {
			families[family] = append(families[family], a.Value)
		}
	}
	next := map[string]string{}
	for _, family := range families {
		for i, id := range family {
			next[id] = family[(i+1)%len(family)]
		}
	}
	return func(a xmltree.Attr) string {
		id := strings.TrimPrefix(a.Value, "#")
		if next[id] == "" || !isID(a) && !namesItself(id) {
			return a.Value
		}
		return strings.Replace(a.Value, id, next[id], 1)
	}
}

// revalue gives each attribute of a part the value that a function picks.
func (f *File) revalue(entry string, value func(xmltree.Attr) string) (memfs.Files, error) {
	part := f.Parts[entry]
	var splices []splice
	eachElement(part.Root, func(e *xmltree.Node) {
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
		return nil, ErrUnsupported
	}
	if text, err = f.encoded(entry, text); err != nil {
		return nil, err
	}
	return f.pack(map[string][]byte{entry: text})
}

// Substitute returns the home with some of a zip's entries rewritten.
func (f *File) Substitute(picks func(entry string) bool, rewrite func([]byte) []byte) (memfs.Files, error) {
	parts := map[string][]byte{}
	for _, entry := range f.Entries() {
		if !picks(entry) {
			continue
		}
		data, err := f.unpacked(entry)
		if err != nil {
			return nil, err
		}
		if rewritten := rewrite(data); !bytes.Equal(rewritten, data) {
			parts[entry] = rewritten
		}
	}
	if len(parts) == 0 {
		return nil, ErrUnsupported
	}
	return f.pack(parts)
}

package markup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

var declaredUTF8 = regexp.MustCompile(`(?i)^(<\?xml [^>]*encoding=["'])utf-8`)

// Respell writes each part with its attributes reversed and in single quotes, and a lone part in another encoding.
func Respell(f *content.File) ([]byte, error) {
	if len(f.Parts) == 0 {
		return nil, content.ErrUnsupported
	}
	parts := map[string][]byte{}
	for entry, part := range f.Parts {
		out := bytes.NewBuffer(make([]byte, 0, len(part.Text)+len(part.Text)/8))
		// The root's tag is kept, since programs know a file by its first bytes.
		at := tagEnd(part.Text, part.Root)
		out.Write(part.Text[:at])
		for _, c := range part.Root.Children {
			respell(out, part.Text, c, &at)
		}
		out.Write(part.Text[at:])
		text, err := encoded(f, entry, out.Bytes())
		if err != nil {
			return nil, err
		}
		if entry == "" && !slices.ContainsFunc(text, func(c byte) bool { return c > '~' }) {
			text = declaredUTF8.ReplaceAll(text, []byte("${1}ISO-8859-1"))
		}
		parts[entry] = text
	}
	return pack(f, parts)
}

// respell copies source from at to the end of a node's last tag or text, and moves at there.
func respell(out *bytes.Buffer, source []byte, node *xmltree.Node, at *int) {
	if node.Name == "" && source[node.Start] != '<' && strings.ContainsFunc(node.Text, func(r rune) bool { return r > '~' }) {
		out.Write(source[*at:node.Start])
		out.WriteString(Escape(node.Text, ""))
		*at = node.End
	}
	if len(node.Attrs) > 0 {
		out.Write(source[*at : node.Start+len("<")+len(node.Name)])
		for _, a := range slices.Backward(node.Attrs) {
			for _, text := range [...]string{" ", a.Name, "='", Escape(a.Value, "'\t\n"), "'"} {
				out.WriteString(text)
			}
		}
		if *at = tagEnd(source, node) - len(">"); *at+1 == node.End {
			*at -= len("/")
		}
	}
	for _, c := range node.Unfold().Children {
		respell(out, source, c, at)
	}
}

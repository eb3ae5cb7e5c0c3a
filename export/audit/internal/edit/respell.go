package edit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

// Respell returns the home with the file's syntax written in another way: XML
// with its attributes reversed in single quotes and in another encoding, JSON
// with other white space, CSV with every cell quoted, a keyfile with a comment.
func (f *File) Respell() (memfs.Files, error) {
	if len(f.Parts) > 0 {
		return f.respellXML()
	}
	data, err := f.unpacked("")
	if err != nil {
		return nil, err
	}
	text, encoding, _ := textfile.Decode(data)
	var out bytes.Buffer
	switch f.Format {
	case content.JSON:
		err = json.Indent(&out, text, "", "\t\t")
	case content.CSV:
		out.WriteString(joinCSV(content.SplitCSV(string(text)), text, true))
	case content.Keyfile:
		out.Write(text)
		out.WriteString("\n# The end.\n")
	default:
		err = ErrUnsupported
	}
	if err == nil {
		data, err = encoding.Encode(out.Bytes())
	}
	return f.with(data), err
}

var declaredUTF8 = regexp.MustCompile(`(?i)^(<\?xml [^>]*encoding=["'])utf-8`)

func (f *File) respellXML() (memfs.Files, error) {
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
		text, err := f.encoded(entry, out.Bytes())
		if err != nil {
			return nil, err
		}
		if entry == "" && !slices.ContainsFunc(text, func(c byte) bool { return c > '~' }) {
			text = declaredUTF8.ReplaceAll(text, []byte("${1}ISO-8859-1"))
		}
		parts[entry] = text
	}
	return f.pack(parts)
}

// respell copies source from at to the end of a node's last tag or text, and moves at there.
func respell(out *bytes.Buffer, source []byte, node *xmltree.Node, at *int) {
	if node.Name == "" && source[node.Start] != '<' && strings.ContainsFunc(node.Text, func(r rune) bool { return r > '~' }) {
		out.Write(source[*at:node.Start])
		out.WriteString(escape(node.Text, ""))
		*at = node.End
	}
	if len(node.Attrs) > 0 {
		out.Write(source[*at : node.Start+len("<")+len(node.Name)])
		for _, a := range slices.Backward(node.Attrs) {
			for _, text := range [...]string{" ", a.Name, "='", escape(a.Value, "'\t\n"), "'"} {
				out.WriteString(text)
			}
		}
		if *at = tagEnd(source, node) - len(">"); *at+1 == node.End {
			*at -= len("/")
		}
	}
	for _, c := range node.Children {
		respell(out, source, c, at)
	}
}

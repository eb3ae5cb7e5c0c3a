package pdffile

import (
	"encoding/hex"
	"fmt"
	"maps"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Retype makes a page show only a line of text, once it is joined into a file.
func (p *Page) Retype(text string) {
	font := types.Dict{"Type": types.Name("Font"), "Subtype": types.Name("Type1"), "BaseFont": types.Name("Helvetica")}
	p.entries = maps.Clone(p.entries)
	p.entries["Resources"] = types.Dict{"Font": types.Dict{"F": font}}
	p.retyped = fmt.Appendf(nil, "BT /F 12 Tf 72 72 Td <%s> Tj ET", hex.EncodeToString([]byte(types.UTF8ToCP1252(text))))
}

// Join writes a PDF of pages from any files, each with its Rotation as it is now.
func Join(pages []Page) (out []byte, err error) {
	defer contain(&err)
	w := newWriter(Edits{
		Text:   func(_, text string) string { return text },
		Stream: func(_ string, data []byte) []byte { return data },
	})
	tree := types.Dict{"Type": types.Name("Pages"), "Count": types.Integer(len(pages))}
	parent, kids := w.add(queued{object: tree}), types.Array{}
	for _, page := range pages {
		w.file = page.file
		entries := maps.Clone(page.entries)
		for _, ofTheTree := range []string{"Parent", "Kids", "Count"} {
			delete(entries, ofTheTree)
		}
		entries = w.edited("", entries, 0).(types.Dict)
		entries["Parent"], entries["Rotate"] = parent, types.Integer(page.Rotation)
		if page.retyped != nil {
			entries["Contents"] = w.add(queued{object: types.StreamDict{Dict: types.Dict{}, Raw: page.retyped}, file: page.file})
		}
		kids = append(kids, w.add(queued{object: entries}))
	}
	tree["Kids"] = kids
	return w.finish(types.Dict{"Root": w.add(queued{object: types.Dict{"Type": types.Name("Catalog"), "Pages": parent}})}), nil
}

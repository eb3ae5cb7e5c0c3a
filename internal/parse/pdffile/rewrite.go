package pdffile

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"rea/internal/parse/limit"
)

// Edits say what becomes of the parts of a PDF that no page draws.
type Edits struct {
	// Text gets each string, such as the author, a bookmark or a note, with its key.
	Text func(key, text string) string
	// Stream gets the XMP metadata and each attached file.
	Stream func(key string, data []byte) []byte
}

// Rewrite writes the PDF anew with the edits, and reports whether any changed
// something. The result is not encrypted, and holds no earlier revision and
// nothing that the document no longer refers to.
func (f *File) Rewrite(edits Edits) (out []byte, changed bool, err error) {
	defer contain(&err)
	w := newWriter(edits)
	w.file = f
	trailer := types.Dict{"Root": w.edited("Root", *f.table.Root, 0)}
	if f.table.Info != nil {
		trailer["Info"] = w.edited("Info", *f.table.Info, 0)
	}
	out = w.finish(trailer)
	return out, w.changed, nil
}

// A writer numbers objects in the order in which it meets references to them.
type writer struct {
	bytes.Buffer
	// file is the one whose object is being written.
	file    *File
	edits   Edits
	changed bool
	numbers map[origin]types.IndirectRef
	queue   []queued
}

type origin struct {
	file   *File
	number types.Integer
}

// A queued object is a file's, under a key. One with no file is written as it is.
type queued struct {
	file   *File
	key    string
	object types.Object
}

func newWriter(edits Edits) *writer {
	w := &writer{edits: edits, numbers: map[origin]types.IndirectRef{}}
	w.WriteString("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	return w
}

func (w *writer) add(next queued) types.IndirectRef {
	w.queue = append(w.queue, next)
	return *types.NewIndirectRef(len(w.queue), 0)
}

func (w *writer) finish(trailer types.Dict) []byte {
	var offsets strings.Builder
	for i := 0; i < len(w.queue); i++ {
		fmt.Fprintf(&offsets, "%010d 00000 n \n", w.Len())
		w.object(i+1, w.queue[i])
	}
	trailer["Size"] = types.Integer(len(w.queue) + 1)
	fmt.Fprintf(w, "xref\n0 %d\n0000000000 65535 f \n%strailer\n%s\nstartxref\n%d\n%%%%EOF\n", len(w.queue)+1, &offsets, trailer.PDFString(), w.Len())
	return w.Bytes()
}

func (w *writer) object(number int, next queued) {
	if w.file = next.file; w.file == nil {
		fmt.Fprintf(w, "%d 0 obj\n%s\nendobj\n", number, next.object.PDFString())
		return
	}
	object := w.file.resolve(next.object)
	stream, isStream := object.(types.StreamDict)
	if !isStream {
		text := "null"
		if object != nil {
			text = w.edited(next.key, object, 0).PDFString()
		}
		fmt.Fprintf(w, "%d 0 obj\n%s\nendobj\n", number, text)
		return
	}
	entries, stored := maps.Clone(stream.Dict), stream.Raw
	if slices.Contains([]string{"Metadata", "F", "UF", "XFA"}, next.key) {
		plain := w.file.content(stream)
		if edited := w.edits.Stream(next.key, plain); !bytes.Equal(edited, plain) {
			w.changed, stored = true, edited
			for _, outdated := range []string{"Filter", "DecodeParms", "DL", "Params"} {
				delete(entries, outdated)
			}
		}
	}
	entries["Length"] = types.Integer(len(stored))
	fmt.Fprintf(w, "%d 0 obj\n%s\nstream\n%s\nendstream\nendobj\n", number, w.edited(next.key, entries, 0).PDFString(), stored)
}

func (w *writer) edited(key string, object types.Object, depth int) types.Object {
	if w.file.step(); depth > maxDepth {
		panic(stop{limit.CannotGrade("the PDF's objects nest more than %d deep", maxDepth)})
	}
	switch object := object.(type) {
	case types.IndirectRef:
		from := origin{w.file, object.ObjectNumber}
		if _, met := w.numbers[from]; !met {
			w.numbers[from] = w.add(queued{w.file, key, object})
		}
		return w.numbers[from]
	case types.Array:
		items := make(types.Array, len(object))
		for i, item := range object {
			items[i] = w.edited(key, item, depth+1)
		}
		return items
	case types.Dict:
		entries := types.Dict{}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			entries[name] = w.edited(name, object[name], depth+1)
		}
		return entries
	case types.StringLiteral, types.HexLiteral:
		text := w.file.text(object)
		if edited := w.edits.Text(key, text); edited != text {
			w.changed = true
			if strings.ContainsFunc(edited, func(c rune) bool { return c > unicode.MaxASCII }) {
				edited = types.EncodeUTF16String(edited)
			}
			return types.HexLiteral(hex.EncodeToString([]byte(edited)))
		}
	}
	return object
}

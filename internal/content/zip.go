package content

import (
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
	"rea/internal/parse/xmltree"
)

func (r *reader) zip(data []byte) Format {
	entries, err := packed.OpenZip(data, r.Policy)
	r.fail(err)
	r.unread = make(map[string]packed.Entry, len(entries))
	for _, entry := range entries {
		r.unread[entry.Name] = entry
	}
	switch {
	case r.has("word/document.xml"):
		return r.docx()
	case r.has("xl/workbook.xml"):
		return r.xlsx()
	case r.has("ppt/presentation.xml"):
		return r.pptx()
	case r.has("mimetype"):
		if document := r.take("content.xml"); document.Name == "office:document-content" {
			if format := r.odf(document, r.take("styles.xml")); format != "" {
				return format
			}
		}
	}
	// All are unpacked before any is parsed, so that too many parts are refused at little cost.
	unpacked := make([][]byte, len(entries))
	for i, entry := range entries {
		unpacked[i] = r.unpack(entry)
	}
	for i, entry := range entries {
		if sniffed := r.sniff(entry, entry.Name, unpacked[i]); r.err == nil {
			node := &Node{Name: "entry", Key: entry.Name}
			node.addText("@path", entry.Name)
			r.plain(node, entry.Name, entry.Name, unpacked[i], sniffed)
			r.file.Root.add(node)
		}
	}
	return Zip
}

// unpack returns an entry's bytes. The entries of a zip share one limit on parts.
func (r *reader) unpack(entry packed.Entry) (data []byte) {
	if r.err == nil {
		data, r.err = entry.Read()
	}
	if r.unpackedBytes += len(data); r.unpackedBytes > limit.Parts {
		r.parts += sniff.Parts(data)
	}
	if r.parts > limit.Parts {
		r.fail(limit.CannotGrade("the zip's entries have more than %d parts", limit.Parts))
	}
	return data
}

// sniff parses an entry's bytes as a file of the given name.
func (r *reader) sniff(entry packed.Entry, name string, data []byte) (sniffed sniff.File) {
	if r.err == nil {
		sniffed, r.err = sniff.ParseLike(name, data, r.Policy, r.model[entry.Name])
	}
	return sniffed
}

func (r *reader) has(entry string) bool {
	_, ok := r.unread[entry]
	return ok
}

// take returns the root of an XML entry, or an empty element if there is none. Only the first
// reference to an entry finds it, or a small file could stand for one large part many times over.
func (r *reader) take(name string) *xmltree.Node {
	entry, ok := r.unread[name]
	if !ok {
		return nothing
	}
	delete(r.unread, name)
	sniffed := r.sniff(entry, "part.xml", r.unpack(entry))
	if r.err != nil || sniffed.Format != sniff.XML {
		r.fail(limit.Damaged(name + " is not well-formed XML"))
		return nothing
	}
	r.file.Parts[name] = sniffed.XML
	return sniffed.XML.Root
}

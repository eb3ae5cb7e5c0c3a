// Package edit changes a real file at a node of its content, and leaves the
// rest of it as the application wrote it.
package edit

import (
	"errors"
	"slices"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/sniff"
)

// ErrUnsupported means that a file's format gives no safe way to make a change.
var ErrUnsupported = errors.New("the format gives no way to do it")

// A File is a file of a home, and its content.
type File struct {
	Home memfs.Files
	Name string
	*content.File
}

// A Path leads from the root of a file's content to a node.
type Path []*content.Node

// Last is the node that the path leads to.
func (p Path) Last() *content.Node { return p[len(p)-1] }

// Parent leads to the node that holds the last one.
func (p Path) Parent() Path { return p[:len(p)-1] }

// To extends the path by a step.
func (p Path) To(node *content.Node) Path { return append(slices.Clip(p), node) }

// index is the last node's place among its namesakes.
func (p Path) index() int {
	count := 0
	for _, sibling := range p.Parent().Last().Children {
		if sibling == p.Last() {
			break
		}
		if sibling.Name == p.Last().Name {
			count++
		}
	}
	return count
}

type verb int

const (
	set verb = iota
	remove
	duplicate
	swap
	restore
	restyle
	split
)

// An Op is one change. Those that are applied together must not overlap.
type Op struct {
	verb verb
	at   Path
	text string
	// other leads to a second node, in the file from.
	other Path
	from  *File
}

// Set gives a node another text. A sheet's cell need not exist yet.
func Set(at Path, text string) Op { return Op{verb: set, at: at, text: text} }

// Delete takes a node out.
func Delete(at Path) Op { return Op{verb: remove, at: at} }

// Copy puts a copy of a node after it, with ids of its own.
func Copy(at Path) Op { return Op{verb: duplicate, at: at} }

// Swap makes two siblings change places.
func Swap(a, b Path) Op { return Op{verb: swap, at: a, other: b} }

// Restore puts a node of another version of the file under a parent, beside its old neighbours.
func Restore(parent Path, from *File, source Path) Op {
	return Op{verb: restore, at: parent, from: from, other: source}
}

// Restyle makes a text look like one of this file, or of another version of it.
func Restyle(at Path, from *File, like Path) Op {
	return Op{verb: restyle, at: at, from: from, other: like}
}

// Split cuts a paragraph's longest run in two, which changes nothing that a person sees.
func Split(at Path) Op { return Op{verb: split, at: at} }

// Apply returns the home with the changes made to the file.
func (f *File) Apply(ops ...Op) (memfs.Files, error) {
	switch f.Format {
	case content.Binary:
		return nil, ErrUnsupported
	case content.SQLite:
		return f.applySQL(ops)
	case content.Zip:
		return f.applyInEntries(ops)
	case content.XML, content.Document, content.Sheets, content.Slides:
		parts, err := f.applyXML(ops)
		if err != nil {
			return nil, err
		}
		return f.pack(parts)
	}
	data, err := f.unpacked("")
	if err != nil {
		return nil, err
	}
	if data, err = applyFlat(f.Format, data, ops); err != nil {
		return nil, err
	}
	return f.pack(map[string][]byte{"": data})
}

// applyInEntries edits a zip of no known kind, whose content is its entries'.
func (f *File) applyInEntries(ops []Op) (memfs.Files, error) {
	var inXML []Op
	flat := map[string][]Op{}
	for _, op := range ops {
		if len(op.at) < 2 || len(op.at) == 2 && op.verb != restore || op.at.Last().Name == "@path" {
			return nil, ErrUnsupported
		}
		entry := op.at[1].Key
		if op.at = op.at[1:]; op.other != nil {
			op.other = op.other[1:]
		}
		if _, ok := f.Parts[entry]; ok {
			inXML = append(inXML, op)
		} else {
			flat[entry] = append(flat[entry], op)
		}
	}
	parts, err := f.applyXML(inXML)
	if err != nil {
		return nil, err
	}
	for entry, ops := range flat {
		data, err := f.unpacked(entry)
		if err != nil {
			return nil, err
		}
		sniffed, _ := sniff.Parse(entry, data, policy)
		format := content.Format(sniffed.Format)
		if format == content.Text && ops[0].at[0].Child("row") != nil {
			format = content.CSV
		}
		if parts[entry], err = applyFlat(format, data, ops); err != nil {
			return nil, err
		}
	}
	return f.pack(parts)
}

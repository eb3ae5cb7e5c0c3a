// Package edit changes a real file of a home at a node of its content, through the editor of its format.
package edit

import (
	"errors"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/compression"
	"rea/internal/parse/packed"
)

// ErrUnsupported means that a file's format gives no safe way to make a change.
var ErrUnsupported = content.ErrUnsupported

// A File is a file of a home, and its content.
type File struct {
	Home memfs.Files
	Name string
	*content.File
}

type (
	// A Path leads from the root of a file's content to a node.
	Path = content.Trail
	// An Op is one change. Those that are applied together must not overlap.
	Op = content.Op
)

// Set gives a node another text. A sheet's cell need not exist yet.
func Set(at Path, text string) Op { return Op{Verb: content.Set, At: at, Text: text} }

// Delete takes a node out.
func Delete(at Path) Op { return Op{Verb: content.Remove, At: at} }

// Copy puts a copy of a node after it, with ids of its own.
func Copy(at Path) Op { return Op{Verb: content.Duplicate, At: at} }

// Swap makes two siblings change places.
func Swap(a, b Path) Op { return Op{Verb: content.Swap, At: a, Other: b} }

// Restore puts a node of another version of the file under a parent, beside its old neighbours.
func Restore(parent Path, from *File, source Path) Op {
	return Op{Verb: content.Restore, At: parent, From: from.File, Other: source}
}

// Restyle makes a text look like one of this file, or of another version of it.
func Restyle(at Path, from *File, like Path) Op {
	return Op{Verb: content.Restyle, At: at, From: from.File, Other: like}
}

// Split cuts a paragraph's longest run in two, which changes nothing that a person sees.
func Split(at Path) Op { return Op{Verb: content.Split, At: at} }

// Shared returns how many bytes two texts have in common at their start, and then at their end.
func Shared(a, b string) (head, tail int) { return markup.Shared(a, b) }

// Apply returns the home with the changes made to the file.
func (f *File) Apply(ops ...Op) (memfs.Files, error) {
	if f.Editor.Apply == nil {
		return nil, ErrUnsupported
	}
	return f.with(f.Editor.Apply(f.File, ops))
}

// Respell returns the home with the file's syntax written in another way.
func (f *File) Respell() (memfs.Files, error) {
	if f.Editor.Respell == nil {
		return nil, ErrUnsupported
	}
	return f.with(f.Editor.Respell(f.File))
}

// Rename returns the home with the file's style names or ids changed, and what refers to them following.
// Bare numbers are exchanged only if asked for, since another file may refer to them.
func (f *File) Rename(numbers bool) (memfs.Files, error) {
	if f.Editor.Rename == nil {
		return nil, ErrUnsupported
	}
	return f.with(f.Editor.Rename(f.File, numbers))
}

// ByStyle returns the home with the file's direct formatting moved into styles.
func (f *File) ByStyle() (memfs.Files, error) {
	if f.Editor.ByStyle == nil {
		return nil, ErrUnsupported
	}
	return f.with(f.Editor.ByStyle(f.File))
}

// Repack returns the home with the same bytes packed in another way: a zip
// reordered and dated anew, a gzip file at another level, a database in fresh pages.
func (f *File) Repack() (memfs.Files, error) {
	data, err := []byte(nil), ErrUnsupported
	if f.Editor.Repack != nil {
		data, err = f.Editor.Repack(f.File)
	}
	if errors.Is(err, ErrUnsupported) && compression.Of(f.Home[f.Name]) != nil {
		data, err = f.Data, nil
	}
	return f.with(data, err)
}

// Substitute returns the home with some of a zip's entries rewritten.
func (f *File) Substitute(picks func(entry string) bool, rewrite func([]byte) []byte) (memfs.Files, error) {
	return f.with(reading.Substitute(f.Data, picks, rewrite))
}

// with returns the home with new bytes in the file, compressed as it was.
func (f *File) with(data []byte, err error) (memfs.Files, error) {
	if err != nil {
		return nil, err
	}
	if packed.IsGzip(f.Home[f.Name]) {
		data = packed.Gzip(data)
	} else if method := compression.Of(f.Home[f.Name]); method != nil {
		if data, err = method.Pack(data); err != nil {
			return nil, err
		}
	}
	var absorbed []string
	for _, ending := range f.Editor.Absorbs {
		absorbed = append(absorbed, f.Name+ending)
	}
	return f.Home.With(memfs.Files{f.Name: data}, absorbed...), nil
}

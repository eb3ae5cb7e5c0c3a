// Package nested takes a file apart into the texts it holds, through zip, gzip,
// tar, SQLite and dconf at any depth, and puts it together again around the texts
// that an Editor changed.
package nested

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"rea/internal/parse/dconf"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
)

// maxDepth is how many containers may lie inside one another.
const maxDepth = 8

// Place is where in a file a part is.
type Place struct {
	// Inside lists the zip entries and database columns that lead to the part.
	Inside []string
	// Field is the column or setting whose value the part is.
	Field string
}

// String joins the steps to the part. It is empty for the file itself.
func (p Place) String() string { return strings.Join(p.Inside, " > ") }

func (p Place) into(step string) Place {
	return Place{Inside: append(slices.Clip(p.Inside), step)}
}

// An Editor sees every part of a file once.
type Editor interface {
	// Text returns the new form of a text, both in UTF-8.
	Text(at Place, text string) string
	// Label returns the new form of an archive's entry name or comment.
	Label(at Place, label string) string
	// Binary shows bytes of no known format.
	Binary(at Place, data []byte)
	// Residue shows a database's raw pages or its keys, after its values.
	Residue(at Place, pages []byte)
	// Mentions counts what the Editor wants gone in data. A database is
	// compacted if that lowers the count.
	Mentions(data []byte) int
	// Unread names a part that could not be opened.
	Unread(at Place, reason string)
}

// Rewrite shows the parts of data to editor, and returns data with its changes.
// Where nothing changed, that is data itself. repacked is set where an archive
// or a database had to be written anew.
func Rewrite(data []byte, editor Editor) (out []byte, repacked bool, err error) {
	w := walker{editor: editor, budget: limit.Policy{}.Filled().ZipBytes}
	out = w.part(Place{}, data)
	return out, w.repacked, w.err
}

type walker struct {
	editor   Editor
	depth    int
	budget   int // bytes that may still be unpacked, at all depths together
	repacked bool
	err      error // a fault of this machine; a fault of the file is only reported
}

// A container rewrites a file that holds others, or fails if it is damaged.
type container func(*walker, Place, []byte) ([]byte, error)

func containerOf(data []byte) container {
	switch {
	case packed.IsZip(data):
		return (*walker).zip
	case packed.IsGzip(data):
		return (*walker).gzip
	case isDatabase(data):
		return (*walker).database
	case dconf.Is(data):
		return (*walker).dconf
	case isTar(data):
		return (*walker).tar
	}
	for _, opening := range otherArchives {
		if bytes.HasPrefix(data, []byte(opening)) {
			return func(*walker, Place, []byte) ([]byte, error) { return nil, errOtherArchive }
		}
	}
	return nil
}

// otherArchives open bzip2, xz, Zstandard, 7z, RAR and LZ4 files.
var otherArchives = []string{"BZh91AY", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!\x1a", "\x04\x22\x4d\x18", "mozLz40\x00"}

var errOtherArchive = errors.New("compressed in a format that rea does not open")

// policy bounds the next unpacking by what is left of the budget.
func (w *walker) policy() limit.Policy {
	left := max(w.budget, 1)
	return limit.Policy{ZipBytes: left, ZipEntryBytes: min(left, limit.Policy{}.Filled().ZipEntryBytes)}
}

func (w *walker) unread(at Place, err error) {
	w.editor.Unread(at, strings.TrimPrefix(err.Error(), limit.ErrCannotGrade.Error()+": "))
}

func (w *walker) part(at Place, data []byte) []byte {
	open := containerOf(data)
	if open == nil {
		return w.leaf(at, data)
	}
	if w.depth == maxDepth {
		w.editor.Unread(at, "archives are nested too deep")
		return data
	}
	w.depth++
	out, err := open(w, at, data)
	w.depth--
	if err != nil {
		w.unread(at, err)
		w.editor.Binary(at, data)
		return data
	}
	return out
}

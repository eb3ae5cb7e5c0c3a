// Package nested takes a file apart into the texts it holds, and puts it
// together again around the texts that an Editor changed. It opens archives,
// compressed streams, base64, SQLite, dconf, PDF and the metadata of pictures,
// in any order and up to eight deep.
package nested

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"rea/internal/parse/compression"
	"rea/internal/parse/dconf"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/pdffile"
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

func (p Place) field(name string) Place { return Place{Inside: p.into(name).Inside, Field: name} }

// An Editor sees every part of a file.
type Editor interface {
	// Text returns the new form of a text, both in UTF-8.
	Text(at Place, text string) string
	// Label returns the new form of an archive's entry name or comment.
	Label(at Place, label string) string
	// Fixed shows a text that cannot be rewritten, such as a PDF's page.
	Fixed(at Place, text string)
	// Binary shows bytes of no known format.
	Binary(at Place, data []byte)
	// Residue shows a database's raw pages or its keys, after its values.
	Residue(at Place, pages []byte)
	// Mentions counts what the Editor wants gone in data. A database is
	// compacted if that lowers the count.
	Mentions(data []byte) int
	// Redacts reports whether the Editor changes words that a thumbnail of
	// another file may show.
	Redacts() bool
	// Unseen names a part that is not text, such as a picture's pixels.
	Unseen(at Place, what string)
	// Unread names a part that may hold any text, but could not be opened or rewritten.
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

// A container is a format that holds texts or other files.
type container struct {
	is func(data []byte) bool
	// rewrite fails if the file is damaged.
	rewrite func(*walker, Place, []byte) ([]byte, error)
	// legible is set where the bytes of a damaged file still show its text.
	legible bool
}

func containerOf(data []byte) *container {
	for _, c := range [...]container{
		{is: packed.IsZip, rewrite: (*walker).zip},
		{is: isCompressed, rewrite: (*walker).compressed},
		{is: isTar, rewrite: (*walker).tar},
		{is: isOtherArchive, rewrite: refuse},
		{is: isDatabase, rewrite: (*walker).database, legible: true},
		{is: dconf.Is, rewrite: (*walker).dconf, legible: true},
		{is: pdffile.Is, rewrite: (*walker).pdf, legible: true},
		{is: isPNG, rewrite: (*walker).png, legible: true},
		{is: isJPEG, rewrite: (*walker).jpeg, legible: true},
		{is: isTIFF, rewrite: (*walker).tiff, legible: true},
	} {
		if c.is(data) {
			return new(c)
		}
	}
	return nil
}

func isCompressed(data []byte) bool { return compression.Of(data) != nil }

// otherArchive matches the openings, read as Latin-1, of 7z, RAR, lzip, lzop,
// LZMA, compress, Cabinet, deb, RPM and SquashFS files.
var otherArchive = regexp.MustCompile(`^(7z\xbc\xaf|Rar!\x1a|LZIP\x01|\x89LZO\x00|\]\x00\x00..\xff{8}|\x1f\x9d\x90|MSCF\x00{4}|!<arch>\ndebian|\xed\xab\xee\xdb|hsqs...\x00)`)

func isOtherArchive(data []byte) bool {
	const longestOpening = 16
	return otherArchive.MatchString(Latin1(data[:min(len(data), longestOpening)]))
}

func refuse(*walker, Place, []byte) ([]byte, error) {
	return nil, errors.New("an archive of a kind that rea does not open")
}

// policy bounds the next unpacking by what is left of the budget.
func (w *walker) policy() limit.Policy {
	left := max(w.budget, 1)
	return limit.Policy{ZipBytes: left, ZipEntryBytes: min(left, limit.Policy{}.Filled().ZipEntryBytes)}
}

func (w *walker) unread(at Place, err error) {
	w.editor.Unread(at, strings.TrimPrefix(err.Error(), limit.ErrCannotGrade.Error()+": "))
}

func (w *walker) part(at Place, data []byte) []byte {
	c := containerOf(data)
	if c == nil {
		return w.leaf(at, data)
	}
	if w.depth >= maxDepth {
		w.editor.Unread(at, "archives are nested too deep")
		return data
	}
	w.depth++
	out, err := c.rewrite(w, at, data)
	w.depth--
	if err == nil {
		return out
	}
	if c.legible && !errors.Is(err, limit.ErrCannotGrade) {
		w.editor.Unseen(at, err.Error())
	} else {
		w.unread(at, err)
	}
	w.binary(at, data)
	return data
}

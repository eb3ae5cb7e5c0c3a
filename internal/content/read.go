package content

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
	"rea/internal/parse/sqlitefile"
	"rea/internal/parse/xmltree"
)

// A Format is a way of reading a file as content.
type Format string

// The formats. The first three are ODF or OOXML.
const (
	Document Format = "document"
	Sheets   Format = "sheets"
	Slides   Format = "slides"
	CSV      Format = "csv"
	VObject  Format = "vobject"
	XML      Format = sniff.XML
	JSON     Format = sniff.JSON
	Keyfile  Format = sniff.Keyfile
	Dconf    Format = sniff.Dconf
	SQLite   Format = sniff.SQLite
	Zip      Format = sniff.Zip
	Text     Format = sniff.Text
	Binary   Format = sniff.Binary
)

// Options adjust reading.
type Options struct {
	// Formatting also reads how things look, which doubles the size of a sheet.
	Formatting bool
	// Editable keeps the file's Parts.
	Editable bool
	Policy   limit.Policy
}

// Whole reads all that there is to know of a file.
var Whole = Options{Formatting: true, Editable: true}

// A File is the content of one file.
type File struct {
	Format Format
	Root   *Node
	Parts  Parts
}

// Parts holds the XML behind a file's nodes by zip entry, or by "" outside a zip.
type Parts map[string]*xmltree.Document

// Read returns the content of a file. Its error is the file system's, or one of package limit's.
func Read(home fs.FS, name string, options Options) (*File, error) {
	return read(home, name, options, nil)
}

// read shares with model, which may be nil, the XML that is the same there.
func read(home fs.FS, name string, options Options, model Parts) (*File, error) {
	data, err := limit.ReadFile(home, name, options.Policy)
	if err != nil {
		return nil, err
	}
	if packed.IsGzip(data) {
		if data, err = packed.Gunzip(data, options.Policy); err != nil {
			return nil, err
		}
	}
	sniffed, err := sniff.ParseLike(name, data, options.Policy, model[""])
	if err != nil {
		return nil, err
	}
	r := &reader{Options: options, file: &File{Root: &Node{}, Parts: Parts{}}, model: model}
	switch sniffed.Format {
	case sniff.Zip:
		r.file.Format = r.zip(data)
	case sniff.SQLite:
		wal, err := sqlitefile.ReadWAL(home, name, options.Policy)
		if err != nil {
			return nil, err
		}
		r.file.Format = SQLite
		r.fail(r.tables(data, wal))
	case sniff.Dconf:
		r.file.Format, r.err = Dconf, readDconf(r.file.Root, data)
	default:
		if sniffed.Format == sniff.XML && sniffed.XML.Root.Name == "office:document" {
			r.file.Parts[""] = sniffed.XML
			r.file.Format = r.odf(sniffed.XML.Root, sniffed.XML.Root)
		}
		if r.file.Format == "" {
			r.file.Format = r.plain(r.file.Root, name, "", data, sniffed)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	if !options.Editable {
		r.file.dropXML()
	}
	return r.file, nil
}

// dropXML frees several times the memory that the content itself takes.
func (f *File) dropXML() {
	f.Parts = nil
	f.Root.Walk(func(node *Node) bool {
		node.Element = nil
		return true
	})
}

// A reader fills one File. It keeps the first error, so that the code which
// walks a document need not check for one at each step.
type reader struct {
	Options
	file  *File
	model Parts
	// unread holds the entries of a zip that no reference has taken yet.
	unread               map[string]packed.Entry
	unpackedBytes, parts int
	spent                int
	err                  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// plain reads a file, or a zip's entry, that holds no further files.
func (r *reader) plain(root *Node, name, entry string, data []byte, sniffed sniff.File) Format {
	extension := lowerASCII(path.Ext(strings.TrimSuffix(name, ".gz")))
	switch sniffed.Format {
	case sniff.XML:
		r.file.Parts[entry] = sniffed.XML
		readXML(root, sniffed.XML.Root, r.Formatting)
	case sniff.JSON:
		readJSON(root, sniffed.JSON)
	case sniff.Keyfile:
		readKeyfile(root, sniffed.Groups)
	case sniff.Text:
		if extension == ".csv" || extension == ".tsv" {
			r.fail(readCSV(root, string(sniffed.Text)))
			return CSV
		}
		if isVObject(sniffed.Text) {
			r.fail(readVObject(root, sniffed.Text))
			return VObject
		}
		readLines(root, sniffed.Text)
	default:
		root.add(&Node{Name: "bytes", Text: bytesDigest(data), Traits: Opaque})
		return Binary
	}
	return Format(sniffed.Format)
}

const (
	// maxExpansion bounds the characters that a file's repeats and references may stand for.
	maxExpansion = 128 << 20
	// nodeWeight is what a node counts for, beside its text.
	nodeWeight = 64
)

// spend counts characters that the file stands for without holding them, and reports whether to go on.
func (r *reader) spend(characters int) bool {
	if r.spent += min(characters, maxExpansion+1); r.spent > maxExpansion && r.err == nil {
		r.err = limit.CannotGrade("the file's repeats stand for more than %d characters", maxExpansion)
	}
	return r.err == nil
}

// spendText spends a text so many times.
func (r *reader) spendText(text string, times int) bool {
	return r.err == nil && r.spend(times*utf8.RuneCountInString(text))
}

func bytesDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:16])
}

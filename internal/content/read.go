package content

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"strings"

	"rea/internal/limit"
	"rea/internal/packed"
	"rea/internal/sniff"
	"rea/internal/sqlitefile"
	"rea/internal/xmltree"
)

// A Format is a way of reading a file as content.
type Format string

// The formats. The first three are ODF or OOXML.
const (
	Document Format = "document"
	Sheets   Format = "sheets"
	Slides   Format = "slides"
	CSV      Format = "csv"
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
	Policy     limit.Policy
}

// A File is the content of one file.
type File struct {
	Format Format
	Root   *Node
	// Parts holds the XML behind the nodes by zip entry, or by "" outside a zip.
	Parts map[string]Part
}

// A Part is an XML document, and the UTF-8 that its nodes' spans refer to.
type Part struct {
	Text []byte
	Root *xmltree.Node
}

// Read returns the content of a file. Its error is the file system's, or one of package limit's.
func Read(home fs.FS, name string, options Options) (*File, error) {
	data, err := limit.ReadFile(home, name, options.Policy)
	if err != nil {
		return nil, err
	}
	if packed.IsGzip(data) {
		if data, err = packed.Gunzip(data, options.Policy); err != nil {
			return nil, err
		}
	}
	sniffed, err := sniff.Parse(name, data, options.Policy)
	if err != nil {
		return nil, err
	}
	r := &reader{Options: options, file: &File{Root: &Node{}, Parts: map[string]Part{}}}
	switch sniffed.Format {
	case sniff.Zip:
		r.file.Format = r.zip(data)
	case sniff.SQLite:
		wal, err := sqlitefile.ReadWAL(home, name, options.Policy)
		if err != nil {
			return nil, err
		}
		r.file.Format, r.err = SQLite, readTables(r.file.Root, data, wal, options.Policy)
	case sniff.Dconf:
		r.file.Format, r.err = Dconf, readDconf(r.file.Root, data)
	default:
		r.file.Format = r.plain(r.file.Root, name, "", data, sniffed)
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.file, nil
}

// A reader fills one File. It keeps the first error, so that the code which
// walks a document need not check for one at each step.
type reader struct {
	Options
	file    *File
	entries map[string]packed.Entry
	made    int // nodes that a repeat stood for
	err     error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// plain reads a file, or a zip's entry, that holds no further files.
func (r *reader) plain(root *Node, name, entry string, data []byte, sniffed sniff.File) Format {
	extension := strings.ToLower(path.Ext(strings.TrimSuffix(name, ".gz")))
	switch sniffed.Format {
	case sniff.XML:
		top := sniffed.XML.Root
		r.file.Parts[entry] = Part{sniffed.Text, top}
		if top.Name == "office:document" && entry == "" {
			return r.odf(top, top)
		}
		readXML(root, top, r.Formatting)
	case sniff.JSON:
		readJSON(root, sniffed.JSON)
	case sniff.Keyfile:
		readKeyfile(root, sniffed.Groups)
	case sniff.Text:
		if extension == ".csv" || extension == ".tsv" {
			readCSV(root, string(sniffed.Text))
			return CSV
		}
		readLines(root, sniffed.Text)
	default:
		root.add(&Node{Name: "bytes", Text: bytesDigest(data), Traits: Opaque})
		return Binary
	}
	return Format(sniffed.Format)
}

func (r *reader) zip(data []byte) Format {
	entries, err := packed.OpenZip(data, r.Policy)
	if err != nil {
		r.fail(err)
		return Zip
	}
	r.entries = make(map[string]packed.Entry, len(entries))
	for _, entry := range entries {
		r.entries[entry.Name] = entry
	}
	switch {
	case r.has("word/document.xml"):
		return r.docx()
	case r.has("xl/workbook.xml"):
		return r.xlsx()
	case r.has("ppt/presentation.xml"):
		return r.pptx()
	case r.has("mimetype") && r.has("content.xml") && r.part("content.xml").Name == "office:document-content":
		if format := r.odf(r.part("content.xml"), r.part("styles.xml")); format != XML {
			return format
		}
		r.file.Root.Children = nil
	}
	for _, entry := range entries {
		r.entry(entry)
	}
	return Zip
}

func (r *reader) entry(entry packed.Entry) {
	data, err := entry.Read()
	r.fail(err)
	sniffed, err := sniff.Parse(entry.Name, data, r.Policy)
	r.fail(err)
	if r.err != nil {
		return
	}
	node := &Node{Name: "entry", Key: entry.Name}
	node.addText("@path", entry.Name)
	r.plain(node, entry.Name, entry.Name, data, sniffed)
	r.file.Root.add(node)
}

func (r *reader) has(entry string) bool {
	_, ok := r.entries[entry]
	return ok
}

// part returns the root of an XML entry, or an empty element if there is none.
func (r *reader) part(name string) *xmltree.Node {
	if part, ok := r.file.Parts[name]; ok {
		return part.Root
	}
	if !r.has(name) || r.err != nil {
		return nothing
	}
	data, err := r.entries[name].Read()
	r.fail(err)
	sniffed, err := sniff.Parse("part.xml", data, r.Policy)
	r.fail(err)
	if r.err != nil || sniffed.Format != sniff.XML {
		r.fail(limit.Damaged(name + " is not well-formed XML"))
		return nothing
	}
	r.file.Parts[name] = Part{sniffed.Text, sniffed.XML.Root}
	return sniffed.XML.Root
}

// maxRepeated bounds the cells and spaces that a small file may stand for.
const maxRepeated = 4_000_000

// afford counts things that a repeat stands for, and reports whether they are within the limit.
func (r *reader) afford(count int) bool {
	if r.made += count; r.made > maxRepeated {
		r.fail(limit.CannotGrade("the file has more than %d cells", maxRepeated))
	}
	return r.err == nil
}

func bytesDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:16])
}

package content

import (
	"rea/internal/parse/limit"
	"rea/internal/parse/xmltree"
)

// Options adjust reading.
type Options struct {
	// Facets are read beside the text.
	Facets Facets
	// Editable keeps all that the file's [Editor] needs.
	Editable bool
	Habits   Habits
	Policy   limit.Policy
}

// Reads reports whether any of some facets is asked for.
func (o Options) Reads(facets Facets) bool { return o.Facets&facets != 0 }

// Whole reads all that there is to know of a file.
var Whole = Options{Facets: Seen | Names | View, Editable: true}

// A Format is the name of a way of reading files. Code that must treat files differently asks for their [Nature].
type Format string

// A Nature says what kind of thing the files of a format are.
type Nature uint16

const (
	// Written files hold only what a person wrote: paragraphs, cells, slides or lines.
	Written Nature = 1 << iota
	// Rich files are office documents, which also hold looks, layout and drawings.
	Rich
	// Settings files hold keys and values.
	Settings
	// Store files are databases.
	Store
	// Unread files are known only by a digest of their bytes.
	Unread
	// StoredInOrder files give their records no position, though an application may show them in the order of storage.
	StoredInOrder
	// Shuffles files may have their records stored in another order at any save.
	Shuffles
	// ByLine files are still sound when they are cut short.
	ByLine
	// Outlined files are known by some facts about them, and not by all that they hold: sound and video.
	Outlined
	// Revised files have another tree under some [Habits].
	Revised
)

// A File is the content of one file.
type File struct {
	Format Format
	Nature Nature
	Root   *Node
	// Defaults holds, by path, what the file itself says that an unset key has.
	Defaults map[string]string

	// The rest is kept only for an editable file.
	Editor Editor
	// Data is the file's bytes, less any compression, and Log those of a database's write-ahead log.
	Data, Log []byte
	Parts     Parts
	// Kept is whatever else the format keeps, for its editor and for reading another version of the file.
	Kept any
	// Entries holds the files in an archive, by path. The Root of each is a node of this file.
	Entries map[string]*File
}

// Is reports whether the file has any of some natures.
func (f *File) Is(nature Nature) bool { return f.Nature&nature != 0 }

// Parts holds the XML behind a file's nodes by zip entry, or by "" outside a zip.
type Parts map[string]*xmltree.Document

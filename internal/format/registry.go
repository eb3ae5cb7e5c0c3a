// Package format reads a file as content. Each folder here holds one format: how it is
// detected, its reader and its editor. docs/content.md describes the trees.
package format

import (
	"io/fs"

	"rea/internal/content"
	"rea/internal/format/archive"
	"rea/internal/format/csv"
	"rea/internal/format/json"
	"rea/internal/format/media"
	"rea/internal/format/odf"
	"rea/internal/format/ooxml"
	"rea/internal/format/pdf"
	"rea/internal/format/picture"
	"rea/internal/format/po"
	"rea/internal/format/reading"
	"rea/internal/format/settings"
	"rea/internal/format/sqlite"
	"rea/internal/format/svg"
	"rea/internal/format/text"
	"rea/internal/format/toml"
	"rea/internal/format/vobject"
	"rea/internal/format/xml"
	"rea/internal/format/yaml"
	"rea/internal/parse/compression"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
)

// registry lists the formats in the order in which they are tried.
var registry = []reading.Format{
	ooxml.Format,
	odf.Format,
	archive.Zip,
	archive.Tar,
	pdf.Format,
	picture.Format,
	media.Format,
	sqlite.Format,
	settings.Dconf,
	svg.Format,
	xml.Format,
	yaml.Format,
	toml.Format,
	po.Format,
	json.Format,
	settings.Calls,
	settings.Lists,
	settings.Keyfile,
	settings.StrictKeyfile,
	csv.Format,
	vobject.Format,
	vobject.Spelled,
	text.Format,
	binary,
}

// binary takes what no other format does.
var binary = reading.Format{
	Name:   "binary",
	Nature: content.Unread,
	Detect: func(*reading.Source) bool { return true },
	Read: func(s *reading.Source, root *content.Node) {
		root.AddField("bytes", content.BytesDigest(s.Data), content.Opaque)
	},
}

// Read returns the content of a file. Its error is the file system's, or one of package limit's.
func Read(home fs.FS, name string, options content.Options) (*content.File, error) {
	return read(home, name, options, nil)
}

// unpack takes off a file's compression.
func unpack(name string, data []byte, options content.Options) ([]byte, error) {
	method := compression.Of(data)
	switch promised := compression.Promised(name); {
	case packed.IsGzip(data) && (promised == nil || promised == method):
		return packed.Gunzip(data, options.Policy)
	case options.Habits&content.AsBytes != 0:
		return data, nil
	case promised != nil && promised != method && len(data) > 0:
		// Or else giving a file that name would pass for compressing it.
		return nil, limit.Damaged("the file is named as " + promised.Name + ", and is not compressed so")
	case method != nil:
		return method.Unpack(data, options.Policy)
	}
	return data, nil
}

// read shares what it can with another version of the file, which may be nil.
func read(home fs.FS, name string, options content.Options, like *content.File) (*content.File, error) {
	data, err := limit.ReadFile(home, name, options.Policy)
	if err == nil {
		data, err = unpack(name, data, options)
	}
	if err != nil {
		return nil, err
	}
	file, err := reading.Read(&reading.Source{Options: options, Home: home, Name: name, Data: data, Like: like}, registry)
	if err != nil {
		return nil, err
	}
	if options.Editable {
		return file, nil
	}
	// The XML takes several times the memory that the content does. Where it is shared, so may the nodes be.
	if len(file.Parts) > 0 && like == nil {
		file.Root.Walk(func(node *content.Node) bool {
			node.Element = nil
			return true
		})
	}
	return &content.File{Format: file.Format, Nature: file.Nature, Root: file.Root, Defaults: file.Defaults}, nil
}

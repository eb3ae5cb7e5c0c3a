// Package odf reads OpenDocument text, sheets, slides and drawings, in a zip or flat.
package odf

import (
	"slices"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
	"rea/internal/parse/xmltree"
)

// Format is OpenDocument.
var Format = reading.Format{
	Nature: content.Written | content.Rich,
	Detect: detect,
	Read: func(s *reading.Source, root *content.Node) {
		document, styles := s.Sniffed.XML, xmltree.Nothing
		if document != nil {
			s.File.Parts[""], styles = document, document.Root
		} else {
			document, styles = s.File.Parts["content.xml"], s.Part("styles.xml")
		}
		s.File.Format = readDocument(s, root, document.Root, styles)
	},
	Editor: content.Editor{Apply: apply, Respell: markup.Respell, Rename: rename, Repack: reading.RepackZip},
}

// detect passes over the kinds of document that have no reader here, such as a database.
func detect(s *reading.Source) bool {
	document := xmltree.Nothing
	switch {
	case s.Depth > 0:
	case s.Sniffed.Format == sniff.XML && s.Sniffed.XML.Root.Name == "office:document":
		document = s.Sniffed.XML.Root
	case s.Has("mimetype"):
		if part := s.Part("content.xml"); part.Name == "office:document-content" {
			document = part
		}
	}
	return slices.ContainsFunc([]string{"text", "spreadsheet", "presentation", "drawing"}, func(kind string) bool { return document.Child("body", kind).Exists() })
}

// Package ooxml reads Office Open XML: DOCX, XLSX and PPTX.
package ooxml

import (
	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
)

// Format is Office Open XML.
var Format = reading.Format{
	Nature: content.Written | content.Rich,
	Detect: func(s *reading.Source) bool {
		return s.Depth == 0 && (s.Has("word/document.xml") || s.Has("xl/workbook.xml") || s.Has("ppt/presentation.xml"))
	},
	Read: func(s *reading.Source, root *content.Node) {
		switch r := (&reader{Source: s, parts: map[string]*part{}, pictures: map[string]string{}}); {
		case s.Has("word/document.xml"):
			s.File.Format = r.docx()
		case s.Has("xl/workbook.xml"):
			s.File.Format = r.xlsx()
		default:
			s.File.Format = r.pptx()
		}
		if s.Reads(content.Names) {
			reading.AddProperties(root, s.Part("docProps/core.xml"))
		}
		s.Trim(root)
	},
	Editor: content.Editor{Apply: apply, Respell: markup.Respell, Rename: rename, ByStyle: byStyle, Repack: reading.RepackZip},
}

type reader struct {
	*reading.Source
	// parts and pictures hold, by entry, those that many others may refer to.
	parts    map[string]*part
	pictures map[string]string
}

// detailed reports whether more than the text is read.
func (r *reader) detailed() bool { return r.Facets != 0 }

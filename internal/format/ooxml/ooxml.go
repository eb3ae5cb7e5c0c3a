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
	Read: func(s *reading.Source, _ *content.Node) {
		switch r := (&reader{s}); {
		case s.Has("word/document.xml"):
			s.File.Format = r.docx()
		case s.Has("xl/workbook.xml"):
			s.File.Format = r.xlsx()
		default:
			s.File.Format = r.pptx()
		}
	},
	Editor: content.Editor{Apply: apply, Respell: markup.Respell, Rename: rename, Repack: reading.RepackZip},
}

type reader struct{ *reading.Source }

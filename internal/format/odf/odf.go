// Package odf reads OpenDocument text, sheets, slides and drawings, in a zip or flat.
package odf

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/markup"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
	"rea/internal/parse/xmltree"
)

// Format is OpenDocument.
var Format = reading.Format{
	Nature: content.Written | content.Rich,
	Detect: detect,
	Read: func(s *reading.Source, root *content.Node) {
		var styles *xmltree.Node
		document := s.Sniffed.XML
		if document != nil {
			s.File.Parts[""], styles = document, document.Root
		} else {
			document, styles = s.File.Parts["content.xml"], s.Part("styles.xml")
		}
		s.File.Format = newReader(s, document.Root, styles).read(root)
		if s.Reads(content.Names) {
			reading.AddProperties(root, cmp.Or(append(document.Root.All("meta"), s.Part("meta.xml").Child("meta"))...))
		}
		s.Trim(root)
	},
	Editor: content.Editor{Apply: apply, Respell: markup.Respell, Rename: rename, ByStyle: byStyle, Repack: reading.RepackZip},
}

// detect passes over the kinds of document that have no reader here, such as a database.
func detect(s *reading.Source) bool {
	document := xmltree.Nothing
	switch {
	case s.Depth > 0:
	case s.Sniffed.Format == sniff.XML && s.Sniffed.XML.Root.Name == "office:document":
		document = s.Sniffed.XML.Root
	case s.Has("mimetype"):
		var folds xmltree.Folds
		if bytes.Contains(s.Take("mimetype"), []byte("spreadsheet")) {
			folds = xmltree.Folds{Name: "table:table-row", Unless: []string{"<draw:", "<office:annotation", "<text:a "}}
		}
		if part := s.FoldedPart("content.xml", folds); part.Name == "office:document-content" {
			document = part
		}
	}
	return slices.ContainsFunc([]string{"text", "spreadsheet", "presentation", "drawing"}, func(kind string) bool { return document.Child("body", kind).Exists() })
}

type reader struct {
	*reading.Source
	*styles
	document, stylesPart, masters *xmltree.Node
	// pictures holds what each entry shows.
	pictures map[string]string
	// marked holds the tracked changes and the form controls, which the text refers to by id.
	marked map[string]*xmltree.Node
	// inserting is set within text whose insertion is tracked.
	inserting bool
	// pages lists the master pages that the text uses.
	pages []string
	stack *drawing.Stack
}

func newReader(s *reading.Source, document, styles *xmltree.Node) *reader {
	o := &reader{Source: s, document: document, stylesPart: styles, masters: styles.Child("master-styles"), pictures: map[string]string{}, marked: map[string]*xmltree.Node{}}
	if o.styles = newStyles(); o.detailed() {
		o.gather(styles)
		o.gather(document)
	}
	return o
}

// detailed reports whether more than the text is read.
func (o *reader) detailed() bool { return o.Facets != 0 }

func (o *reader) block() *prose.Block { return prose.NewBlock(o.Options) }

func (o *reader) read(root *content.Node) content.Format {
	switch body := o.document.Child("body"); {
	case body.Child("text").Exists():
		o.text(root, body.Child("text"))
		return "document"
	case body.Child("spreadsheet").Exists():
		o.workbook(root, body.Child("spreadsheet"))
		return "sheets"
	case body.Child("presentation").Exists():
		o.deck(root, body.Child("presentation"))
	default:
		o.deck(root, body.Child("drawing"))
	}
	return "slides"
}

var cmPerUnit = map[string]float64{"cm": 1, "mm": 0.1, "in": 2.54, "inch": 2.54, "pt": 2.54 / 72, "pc": 2.54 / 6, "px": 2.54 / 96}

// cm reads a length. Any other text is 0.
func cm(stored string) float64 {
	digits := strings.TrimRightFunc(stored, unicode.IsLetter)
	return content.Figure(digits) * cmPerUnit[stored[len(digits):]]
}

func points(stored string) float64 { return cm(stored) / cmPerUnit["pt"] }

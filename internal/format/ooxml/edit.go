package ooxml

import (
	"bytes"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/grid"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

func apply(f *content.File, ops []content.Op) ([]byte, error) {
	if data, done, err := drawing.Repaint(f, ops); done {
		return data, err
	}
	x := markup.NewEditor(f, &dialect)
	edits, others, err := grid.Gather(ops)
	if err != nil {
		return nil, err
	}
	for sheet, cells := range edits {
		if err := writeCells(x, sheet, cells); err != nil {
			return nil, err
		}
	}
	return x.Apply(others)
}

var dialect = markup.Dialect{
	Characters: func(e *xmltree.Node) string { return characters[e.Name] },
	RunBreak:   runBreak,
	HoldsText:  func(within []*xmltree.Node) bool { return within[len(within)-1].Local() == "t" },
	Aside:      func(e *xmltree.Node, _ []*xmltree.Node) bool { return slices.Contains(asides, e.Local()) },
	Paragraphs: []string{"w:p", "a:p"},
	Store:      store,
	Spell:      spell,
	Whole:      []string{"p:sldId", "sheet"},
}

var (
	characters = map[string]string{"w:tab": "\t", "w:br": "\n", "a:br": "\n"}
	asides     = []string{"txbxContent", "del", "moveFrom", "Fallback", "instrText", "pPr", "rPr"}
)

func spell(parent *xmltree.Node, xml string) string {
	switch parent.Name {
	case "w:t":
		return "</w:t>" + wordText(xml) + "<w:t>"
	case "w:r":
		return wordText(xml)
	case "a:t":
		return strings.ReplaceAll(xml, "\n", "</a:t></a:r><a:br/><a:r><a:t>")
	case "a:p":
		return "<a:r><a:t>" + strings.ReplaceAll(xml, "\n", "</a:t></a:r><a:br/><a:r><a:t>") + "</a:t></a:r>"
	}
	return xml
}

func runBreak(at markup.Spot, within []*xmltree.Node) (between, after string) {
	if len(within) < 3 || within[len(within)-2].Local() != "r" {
		return "", ""
	}
	run, text := within[len(within)-2], within[len(within)-1]
	properties := run.Child("rPr")
	return "</" + text.Name + "></" + run.Name + "><" + run.Name + ">" + string(at.Source[properties.Start:properties.End]) + markup.OpenTag(text.Name, text.Attrs) + ">", ""
}

// rename gives the relations between parts other ids.
func rename(f *content.File, _ bool) ([]byte, error) {
	return reading.Substitute(f.Data, func(entry string) bool { return strings.HasSuffix(entry, ".xml") || strings.HasSuffix(entry, ".rels") },
		func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(`="rId`), []byte(`="rId7`)) })
}

// wordText keeps the spaces at a text's ends, which Word drops unless it is told.
func wordText(xml string) string {
	const open = `<w:t xml:space="preserve">`
	return open + strings.NewReplacer("\n", "</w:t><w:br/>"+open, "\t", "</w:t><w:tab/>"+open).Replace(xml) + "</w:t>"
}

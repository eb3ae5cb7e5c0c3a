package ooxml

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/markup"
	"rea/internal/parse/xmltree"
)

// numberStores names the attributes of the fields that are numbers, and how many of their units make one.
var numberStores = map[string]struct {
	attribute string
	units     float64
}{"frozen-rows": {"ySplit", 1}, "frozen-columns": {"xSplit", 1}, "rotation": {"rot", 60000}}

// store returns the value that gives a field a new text, or "" if the field is not kept there.
func store(s markup.Store, field *content.Node, text string) string {
	switch field.Type {
	case content.Colour:
		return s.Colour(field, text)
	case content.Length:
		unit := emu("1")
		if strings.HasPrefix(s.Element.Name, "w:") {
			unit = twips("1")
		} else if s.Element.Local() == "col" {
			unit = cmPerDigit
		}
		if wanted, ok := s.Length(content.Figure(s.Value)*unit, field, text); ok {
			return content.SpellFloat(math.Round(wanted / unit))
		}
	case content.Number:
		if number := numberStores[field.Name]; s.Attribute != "" && s.Attribute == number.attribute {
			return content.SpellFloat(content.Figure(text) * number.units)
		}
	default:
		if s.Value == field.Text || strings.Contains(s.Value, "!") && grid.Range(s.Value) == field.Text {
			return text
		}
	}
	return ""
}

// byStyle moves the direct formatting of a document's runs, and of its plain paragraphs, into styles.
func byStyle(f *content.File) ([]byte, error) {
	main, styles := f.Parts["word/document.xml"], f.Parts["word/styles.xml"]
	if main == nil || styles == nil {
		return nil, content.ErrUnsupported
	}
	x, ids := markup.NewEditor(f, &dialect), map[string]string{}
	var added strings.Builder
	move := func(properties *xmltree.Node, kind, reference, parent string) {
		at, err := markup.Locate(f, properties)
		if err != nil {
			return
		}
		if ids[at.Spelling()] == "" {
			id := "Look" + strconv.Itoa(len(ids))
			ids[at.Spelling()] = id
			fmt.Fprintf(&added, `<w:style w:type="%s" w:styleId="%s"><w:name w:val="%[2]s"/>%s</w:style>`, kind, id, parent+strings.Replace(at.Spelling(), `<w:pStyle w:val="Normal"/>`, "", 1))
		}
		x.Add(at, markup.Splice{From: at.Start, To: at.End, XML: markup.Element(at.Name, nil, "<"+reference+` w:val="`+ids[at.Spelling()]+`"/>`)})
	}
	main.Root.Each(func(e *xmltree.Node) {
		switch run, block := e.Child("rPr"), e.Child("pPr"); {
		case e.Name == "w:r" && len(run.Children) > 0 && !run.Child("rStyle").Exists():
			move(run, "character", "w:rStyle", "")
		case e.Name == "w:p" && cmp.Or(val(block, "pStyle"), "Normal") == "Normal" && (block.Child("jc").Exists() || block.Child("spacing").Exists()) &&
			len(block.Child("rPr").Children) == 0 && !block.Child("sectPr").Exists() && !block.Child("numPr").Exists():
			move(block, "paragraph", "w:pStyle", `<w:basedOn w:val="Normal"/>`)
		}
	})
	if added.Len() == 0 {
		return nil, content.ErrUnsupported
	}
	x.Add(markup.Spot{Entry: "word/styles.xml"}, markup.AppendTo(styles.Text, styles.Root, added.String()))
	return x.Apply(nil)
}

package ooxml

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A field is text that the application works out from a code.
type field struct {
	code  string
	begin *xmltree.Node
	look  prose.Look
	// read is set once the code has ended, and replaced if a stand-in takes the place of the text that follows.
	read, replaced bool
}

var (
	charactersOfRun = map[string]string{"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
	// standIns are for the fields that the application fills in whenever it lays out a page.
	standIns = map[string]string{
		"PAGE": "<page-number>", "NUMPAGES": "<page-count>", "DATE": "<date>", "TIME": "<time>",
		"FILENAME": "<file-name>", "NUMWORDS": "<word-count>", "SAVEDATE": "<modification-date>",
	}
	// knownInParagraph lists what only holds runs, or leaves nothing to see.
	knownInParagraph = reading.Names(`r sdt sdtContent smartTag smartTagPr customXml customXmlPr AlternateContent Choice dir bdo bookmarkEnd proofErr permStart permEnd
		commentRangeStart commentRangeEnd moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd lastRenderedPageBreak softHyphen
		footnoteRef endnoteRef annotationRef separator continuationSeparator delInstrText`)
)

func (d *document) inline(b *prose.Block, element *xmltree.Node, l prose.Look) {
	for _, c := range element.Children {
		switch name := c.Local(); name {
		case "":
		case "r":
			if d.detailed() {
				d.inline(b, c, d.runLook(l, c.Child("rPr")))
			} else {
				d.inline(b, c, l)
			}
		case "t":
			d.write(b, c.WholeText(), l)
		case "tab", "ptab", "br", "cr", "noBreakHyphen":
			d.character(b, c, l)
		case "instrText", "fldChar", "fldSimple":
			d.field(b, c, l)
		case "hyperlink":
			b.Link(strings.TrimSuffix(d.follow(d.part, c)+"#"+c.Get("anchor"), "#"), c)
			d.inline(b, c, l)
		case "drawing", "pict", "object":
			d.drawing(b, c)
		case "ins", "moveTo":
			d.inline(b, c, l.With(prose.Look{"tracked": "inserted"}))
		default:
			d.mark(b, c, l)
		}
	}
}

func (d *document) write(b *prose.Block, text string, l prose.Look) {
	if !slices.ContainsFunc(d.fields, func(f *field) bool { return f.replaced }) {
		b.Write(text, l)
		b.BreakAfter = ""
	}
}

func (d *document) character(b *prose.Block, element *xmltree.Node, l prose.Look) {
	kind := element.Get("type")
	if kind == "page" || kind == "column" {
		b.Break(kind)
	} else {
		d.write(b, charactersOfRun[element.Local()], l)
	}
}

// mark reads what is in a paragraph beside its characters.
func (d *document) mark(b *prose.Block, element *xmltree.Node, l prose.Look) {
	switch name := element.Local(); name {
	case "del", "moveFrom":
		b.AddDeleted(deletedText(element))
	case "oMath", "oMathPara":
		b.AddField(content.Look, "equation", equation(element))
		element.Each(func(e *xmltree.Node) {
			if e.Local() == "t" {
				b.Write(e.WholeText(), nil)
			}
		})
	case "sym":
		b.AddField(content.Look, "symbol", element.Get("font")+" "+strings.TrimPrefix(strings.ToUpper(element.Get("char")), "F0"))
	case "footnoteReference", "endnoteReference", "commentReference":
		d.anchors[strings.TrimSuffix(name, "Reference")+element.Get("id")] = b
	case "bookmarkStart":
		if !strings.HasPrefix(element.Get("name"), "_") {
			b.AddField(content.Names, "bookmark", element.Get("name"))
		}
	default:
		if !unseen[name] && !knownInParagraph[name] {
			b.AddField(content.Rest, "rest", name)
		}
		if !unseen[name] {
			d.inline(b, element, l)
		}
	}
}

func deletedText(element *xmltree.Node) string {
	var text strings.Builder
	element.Each(func(e *xmltree.Node) {
		if e.Local() == "delText" || e.Local() == "t" {
			text.WriteString(e.WholeText())
		}
	})
	return text.String()
}

// deepestField bounds how many fields may be open, which only a broken file nears.
const deepestField = 32

func (d *document) field(b *prose.Block, element *xmltree.Node, l prose.Look) {
	step, last := element.Get("fldCharType"), len(d.fields)-1
	switch {
	case element.Local() == "fldSimple":
		if f := (&field{code: element.Get("instr"), begin: element}); !f.show(b, l) {
			d.inline(b, element, l)
		}
	case step == "begin" && last < deepestField:
		d.fields = append(d.fields, &field{begin: element})
	case last < 0:
	case step == "":
		d.fields[last].code, d.fields[last].look = d.fields[last].code+element.WholeText(), l
	default:
		if f := d.fields[last]; !f.read {
			f.read, f.replaced = true, f.show(b, l.With(f.look))
		}
		if step == "end" {
			d.fields = d.fields[:last]
		}
	}
}

var quoted = regexp.MustCompile(`(\\l\s+)?"([^"]*)"`)

// show notes what a field stands for, and reports whether its stored text is to be left out.
func (f *field) show(b *prose.Block, l prose.Look) bool {
	name, arguments, _ := strings.Cut(xmltree.Collapse(f.code), " ")
	form := f.begin.Child("ffData")
	switch name = strings.ToUpper(name); name {
	case "HYPERLINK":
		target := ""
		for _, match := range quoted.FindAllStringSubmatch(arguments, 2) {
			if match[1] != "" {
				target += "#" + match[2]
			} else if target == "" {
				target = match[2]
			}
		}
		b.Link(cmp.Or(target, arguments), f.begin)
	case "FORMCHECKBOX":
		state := form.Child("checkBox", "checked")
		if !state.Exists() {
			state = form.Child("checkBox", "default")
		}
		b.AddCheckBox(switchedOn(state))
	case "FORMDROPDOWN":
		if entries, at := form.Child("ddList").All("listEntry"), content.Count(val(form, "ddList", "result"), 0); at < len(entries) {
			b.AddField(content.Look, "choice", entries[at].Get("val"))
		}
	case "TOC", "INDEX", "SEQ", "REF":
		b.AddField(content.Look, "field", map[string]string{"TOC": "table of contents", "INDEX": "index", "SEQ": "sequence", "REF": "reference"}[name])
	}
	b.Write(standIns[name], l)
	return standIns[name] != ""
}

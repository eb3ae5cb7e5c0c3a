package edit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rea/internal/parse/xmltree"
)

// A piece is a stretch of a text, as the XML holds it: characters, or an element that stands for some.
type piece struct {
	text string
	// node is nil for the break between two paragraphs.
	node *xmltree.Node
	// within leads from the text's element to the piece's parent.
	within []*xmltree.Node
}

// aside are the elements of office formats whose text is no part of the paragraph around them.
var aside = []string{"note", "annotation", "txbxContent", "del", "moveFrom", "Fallback", "instrText", "pPr", "rPr", "desc", "title", "creator", "date"}

var characters = map[string]string{"text:s": " ", "text:tab": "\t", "text:line-break": "\n", "w:tab": "\t", "w:br": "\n", "a:br": "\n", "br": "\n"}

func (f *File) pieces(found []piece, within []*xmltree.Node) []piece {
	parent := within[len(within)-1]
	for _, c := range parent.Children {
		switch {
		case c.Name == "":
			if !f.office() || holdsText(within) {
				found = append(found, piece{c.Text, c, within})
			}
		case characters[c.Name] != "":
			found = append(found, piece{strings.Repeat(characters[c.Name], min(repeats(c, "text:c"), 1000)), c, within})
		case f.office() && (slices.Contains(aside, local(c.Name)) || prefix(c.Name) == "draw:" && holdsText(within)):
		default:
			if f.office() && isParagraph(c) && len(found) > 0 && found[len(found)-1].text != "\n" {
				found = append(found, piece{text: "\n"})
			}
			found = f.pieces(found, append(slices.Clip(within), c))
		}
	}
	return found
}

func isParagraph(element *xmltree.Node) bool {
	return local(element.Name) == "p" || element.Name == "text:h"
}

// holdsText tells an office format's text from the white space that lays out its XML.
func holdsText(within []*xmltree.Node) bool {
	return local(within[len(within)-1].Name) == "t" ||
		slices.ContainsFunc(within, func(e *xmltree.Node) bool { return e.Name == "text:p" || e.Name == "text:h" })
}

// retext changes only the characters that differ, so that the runs keep their looks.
func (f *File) retext(at spot, old, text string) []splice {
	pieces := f.pieces(nil, []*xmltree.Node{at.Node})
	if len(pieces) == 0 {
		return []splice{appendTo(at.source, at.Node, escape(text, ""))}
	}
	var whole strings.Builder
	for _, p := range pieces {
		whole.WriteString(p.text)
	}
	start, end := 0, whole.Len()
	if offset := strings.Index(whole.String(), old); offset >= 0 {
		head, tail := Shared(old, text)
		start, end, text = offset+head, offset+len(old)-tail, text[head:len(text)-tail]
	}
	var splices []splice
	for i, p := range pieces {
		from, to := max(start, 0), min(end, len(p.text))
		// New text joins the piece that it replaces, or else the one that it follows.
		takes := text != "" && p.node != nil && (from < to || from == to && end <= len(p.text) || from <= len(p.text) && i == len(pieces)-1)
		if p.node != nil && (from < to || takes) {
			splices = append(splices, splice{p.node.Start, p.node.End, p.spell(p.text[:from] + text + p.text[max(from, to):])})
			text = ""
		}
		start, end = start-len(p.text), end-len(p.text)
	}
	return splices
}

// Shared returns how many bytes two texts have in common at their start, and then at their end.
func Shared(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head > 0 && head < len(a) && !utf8.RuneStart(a[head]) {
		head--
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}

var odfSpaces = strings.NewReplacer("  ", " <text:s/>", "\t", "<text:tab/>", "\n", "<text:line-break/>")

// spell writes text in the place of the piece.
func (p piece) spell(text string) string {
	parent, xml := p.within[len(p.within)-1], escape(text, "")
	switch {
	case text == "":
		return ""
	case prefix(parent.Name) == "text:":
		return odfSpaces.Replace(xml)
	case parent.Name == "w:t":
		return "</w:t>" + wordText(xml) + "<w:t>"
	case parent.Name == "w:r":
		return wordText(xml)
	case parent.Name == "a:t":
		return strings.ReplaceAll(xml, "\n", "</a:t></a:r><a:br/><a:r><a:t>")
	case parent.Name == "a:p":
		return "<a:r><a:t>" + strings.ReplaceAll(xml, "\n", "</a:t></a:r><a:br/><a:r><a:t>") + "</a:t></a:r>"
	}
	return xml
}

// wordText keeps the spaces at a text's ends, which Word drops unless it is told.
func wordText(xml string) string {
	const open = `<w:t xml:space="preserve">`
	return open + strings.NewReplacer("\n", "</w:t><w:br/>"+open, "\t", "</w:t><w:tab/>"+open).Replace(xml) + "</w:t>"
}

func (x *xmlEditor) split(at spot) error {
	pieces := slices.DeleteFunc(x.pieces(nil, []*xmltree.Node{at.Node}), func(p piece) bool { return p.node == nil || p.node.Name != "" })
	if len(pieces) == 0 {
		return ErrUnsupported
	}
	p := slices.MaxFunc(pieces, func(a, b piece) int { return len(a.text) - len(b.text) })
	runes := []rune(p.text)
	cut := len(runes) / 2
	for cut > 0 && (runes[cut-1] <= ' ' || runes[cut] <= ' ') {
		cut--
	}
	first, second := p.spell(string(runes[:cut])), p.spell(string(runes[cut:]))
	between, after := x.runBreak(at, p)
	if cut == 0 || between == "" {
		return ErrUnsupported
	}
	x.add(at, splice{p.node.Start, p.node.End, first + between + second + after})
	return nil
}

// runBreak returns the markup that starts a new run in the middle of a piece, and any that must end it.
func (x *xmlEditor) runBreak(at spot, p piece) (between, after string) {
	parent := p.within[len(p.within)-1]
	switch {
	case prefix(parent.Name) == "text:":
		return "<text:span>", "</text:span>"
	case x.office() && len(p.within) > 2 && local(p.within[len(p.within)-2].Name) == "r":
		run := p.within[len(p.within)-2]
		between = "</" + parent.Name + "></" + run.Name + "><" + run.Name + ">"
		if properties := child(run, "rPr"); properties != nil {
			between += string(at.source[properties.Start:properties.End])
		}
		return between + openTag(parent.Name, parent.Attrs) + ">", ""
	case x.office():
		return "", ""
	case len(p.within) > 1:
		return "</" + parent.Name + ">" + openTag(parent.Name, parent.Attrs) + ">", ""
	}
	if run := runElements[at.above[0].Attr("xmlns")]; run != "" {
		return "<" + run + ">", "</" + run + ">"
	}
	return "", ""
}

// runElements holds, by a format's namespace, the element that makes a run and says nothing more.
var runElements = map[string]string{"http://www.w3.org/1999/xhtml": "span", "http://www.abisource.com/awml.dtd": "c"}

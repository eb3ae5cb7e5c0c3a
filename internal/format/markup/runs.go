package markup

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rea/internal/content"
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

// pieces appends those of the last element within.
func (x *Editor) pieces(found []piece, within []*xmltree.Node) []piece {
	for _, c := range within[len(within)-1].Children {
		switch d := x.dialect; {
		case c.Name == "":
			if d.HoldsText == nil || d.HoldsText(within) {
				found = append(found, piece{c.Text, c, within})
			}
		case d.Characters(c) != "":
			found = append(found, piece{d.Characters(c), c, within})
		case d.Aside != nil && d.Aside(c, within):
		default:
			if slices.Contains(d.Paragraphs, c.Name) && len(found) > 0 && found[len(found)-1].text != "\n" {
				found = append(found, piece{text: "\n"})
			}
			found = x.pieces(found, append(slices.Clip(within), c))
		}
	}
	return found
}

// spell writes text in the place of a piece.
func (x *Editor) spell(p piece, text string) string {
	if text == "" || x.dialect.Spell == nil {
		return Escape(text, "")
	}
	return x.dialect.Spell(p.within[len(p.within)-1], Escape(text, ""))
}

// retext changes only the characters that differ, so that the runs keep their looks.
func (x *Editor) retext(at Spot, old, text string) []Splice {
	pieces := x.pieces(nil, []*xmltree.Node{at.Node})
	if len(pieces) == 0 {
		return []Splice{AppendTo(at.Source, at.Node, Escape(text, ""))}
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
	var splices []Splice
	for i, p := range pieces {
		from, to := max(start, 0), min(end, len(p.text))
		// New text joins the piece that it replaces, or else the one that it follows.
		takes := text != "" && p.node != nil && (from < to || from == to && end <= len(p.text) || from <= len(p.text) && i == len(pieces)-1)
		if p.node != nil && (from < to || takes) {
			splices = append(splices, Splice{p.node.Start, p.node.End, x.spell(p, p.text[:from]+text+p.text[max(from, to):])})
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

func (x *Editor) split(at Spot) error {
	pieces := slices.DeleteFunc(x.pieces(nil, []*xmltree.Node{at.Node}), func(p piece) bool { return p.node == nil || p.node.Name != "" })
	if len(pieces) == 0 {
		return content.ErrUnsupported
	}
	p := slices.MaxFunc(pieces, func(a, b piece) int { return len(a.text) - len(b.text) })
	runes := []rune(p.text)
	cut := len(runes) / 2
	for cut > 0 && (runes[cut-1] <= ' ' || runes[cut] <= ' ') {
		cut--
	}
	first, second := x.spell(p, string(runes[:cut])), x.spell(p, string(runes[cut:]))
	between, after := x.dialect.RunBreak(at, p.within)
	if cut == 0 || between == "" {
		return content.ErrUnsupported
	}
	x.Add(at, Splice{p.node.Start, p.node.End, first + between + second + after})
	return nil
}

package prose

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// This file spells the properties that each format stores in a way of its own.

// ListLevel is the look of a paragraph at a depth of a list, counted from 0.
func ListLevel(depth int) Look {
	if depth == 0 {
		return Look{"level": ""}
	}
	return Look{"level": strconv.Itoa(depth + 1)}
}

// Bullet spells a list's marker. A character of a private range is one of a symbol font, nearly always a dot.
func Bullet(character string) string {
	if first, _ := utf8.DecodeRuneInString(character); unicode.Is(unicode.Co, first) {
		return "•"
	}
	return content.Clip(character, LongestLook)
}

// SetUnderline reads a kind of underline. A single line is the plain kind.
func (l Look) SetUnderline(kind string) {
	l.Set("underline", kind)
	l["underline-style"] = ""
	for _, style := range [][2]string{{"wav", "wavy"}, {"dash", "dashed"}, {"dot", "dotted"}, {"double", "double"}, {"dbl", "double"}} {
		if strings.Contains(strings.ToLower(kind), style[0]) {
			l["underline-style"] = style[1]
			return
		}
	}
}

// SetLetterSpacing stores points, to the tenth.
func (l Look) SetLetterSpacing(points float64) {
	l.Set("letter-spacing", content.SpellFloat(math.Round(points*10)/10)+"pt")
}

// LineWidth spells the width of a border, to the quarter of a point.
func LineWidth(points float64) string {
	return content.SpellFloat(max(1, math.Round(points*4))/4) + "pt"
}

// A Tab is a tab stop: its place in centimetres, and how text lines up at it and what leads there, unless those are the plain ones.
type Tab struct {
	At           float64
	Kind, Leader string
}

// SpellTabs lists tab stops from left to right: "2.5cm, 8cm right dotted".
func SpellTabs(tabs []Tab) string {
	slices.SortFunc(tabs, func(a, b Tab) int { return cmp.Compare(a.At, b.At) })
	spelled := make([]string, len(tabs))
	for i, tab := range tabs {
		spelled[i] = xmltree.Collapse(content.LengthValue(tab.At) + " " + tab.Kind + " " + tab.Leader)
	}
	return strings.Join(spelled, ", ")
}

// KeepLooks drops all properties but some, from a text whose others the application sets as it likes.
func (b *Block) KeepLooks(properties ...string) {
	for i, run := range b.Runs {
		kept := Look{}
		for _, property := range properties {
			kept[property] = run.Look[property]
		}
		b.Runs[i].Look = kept
	}
}

// DropStyle forgets the names of the styles in a frame or a note, which the application gives as it saves.
func (b *Block) DropStyle() *Block {
	b.override(Look{"style": ""})
	return b
}

func (b *Block) override(l Look) {
	for i, run := range b.Runs {
		b.Runs[i].Look = run.Look.With(l)
	}
}

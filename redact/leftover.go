package redact

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"rea/redact/internal/nested"
)

// distinctive is the length from which a value is unlikely to occur by chance,
// so that it is reported even where its edges are unclear.
const distinctive = 8

// checkText reports the values that remain in respelled text.
func (e *editor) checkText(at nested.Place, text string) {
	present := e.rules.in(text)
	for _, left := range present.find(text) {
		e.leave(at, left.kind, "in a key or markup, which a rewrite could break")
	}
	var squeezed string
	for _, r := range e.rules.private() {
		switch {
		case r.kind == KindHome && present.has(r.old) && endsLongerPath(text, r.old):
			e.leave(at, r.kind, "inside a longer path")
		case r.kind == KindValue && !present.has(r.old):
			if squeezed == "" {
				squeezed = squeeze(text)
			}
			if value := squeeze(r.old); strings.Contains(squeezed, value) && len(value) >= distinctive && !strings.Contains(squeeze(r.new), value) {
				e.leave(at, r.kind, "cut up by markup or line breaks")
			}
		}
	}
}

// private returns the rules whose text is a distinctive private value.
func (rs rules) private() rules {
	return rs.where(func(r rule) bool { return len(r.old) >= distinctive && !r.spares() })
}

func endsLongerPath(text, home string) bool {
	return slices.ContainsFunc(strings.Split(text, home)[1:], endsName)
}

// squeeze drops tags and white space.
func squeeze(text string) string {
	inTag := false
	return strings.Map(func(c rune) rune {
		skip := inTag || c == '<' || unicode.IsSpace(c)
		inTag = c == '<' || inTag && c != '>'
		if skip {
			return -1
		}
		return c
	}, text)
}

// Binary reports the values in bytes whose layout is unknown. Rewriting one
// would change a length that the file may record.
func (e *editor) Binary(at nested.Place, data []byte) {
	const reason = "in binary data that cannot be rewritten"
	for _, text := range nested.Readings(data) {
		for _, left := range e.rules.find(text) {
			if left.kind != KindHost || !occursByChance(left.end-left.start, len(data)) {
				e.leave(at, left.kind, reason)
			}
		}
		for _, r := range e.rules.private().withoutHost().in(text) {
			if !strings.Contains(r.new, r.old) {
				e.leave(at, r.kind, reason)
			}
		}
	}
	for _, r := range e.rules.private() {
		if !isASCII(r.old) && bytes.Contains(data, wide(r.old)) {
			e.leave(at, r.kind, reason)
		}
	}
}

// occursByChance reports whether one in a hundred compressed files of a size would hold a given name of this length.
func occursByChance(length, size int) bool { return math.Pow(256, float64(length)) < 100*float64(size) }

// Residue reports the values in a database once its cells are clean.
func (e *editor) Residue(at nested.Place, pages []byte) {
	for _, left := range e.rules.find(string(pages)) {
		if !e.hasLeft(left.kind) {
			e.leave(at, left.kind, "in a schema, index or key that cannot be rewritten")
		}
	}
}

func (e *editor) hasLeft(kind Kind) bool {
	return slices.ContainsFunc(e.report.Leftovers, func(l Leftover) bool { return l.Kind == kind })
}

// Mentions counts what looks like a private value in data, wherever it stands.
func (e *editor) Mentions(data []byte) int {
	n := 0
	for _, r := range e.rules {
		if !r.spares() {
			n += bytes.Count(data, []byte(r.old)) + bytes.Count(data, wide(r.old))
		}
	}
	return n
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c > unicode.MaxASCII })
}

// wide spells s in UTF-16. Without its last zero, text that ends in a Latin
// letter is the same bytes in either byte order.
func wide(s string) []byte {
	var out []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return bytes.TrimSuffix(out, []byte{0})
}

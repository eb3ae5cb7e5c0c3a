package redact

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"

	"rea/redact/internal/nested"
)

// distinctive is the length from which a value is unlikely to occur by chance,
// so that it is reported even where its edges are unclear.
const distinctive = 8

// checkText reports the values that remain in respelled text.
func (e *editor) checkText(at nested.Place, text string) {
	present := e.telling.in(text)
	for _, left := range present.find(text) {
		e.leave(at, left.kind, "in a key or markup, which a rewrite could break")
	}
	var squeezed string
	for _, r := range e.telling.private() {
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

// Fixed reports the values in a text that can only be read.
func (e *editor) Fixed(at nested.Place, text string) {
	trial := editor{Respeller: &Respeller{rules: e.telling, telling: e.telling}}
	if len(trial.rules) == 0 {
		return
	}
	trial.Text(at, text)
	for _, left := range trial.report.Leftovers {
		e.leave(at, left.Kind, left.Reason)
	}
	for _, kind := range slices.Sorted(maps.Keys(trial.report.Respelled)) {
		e.leave(at, kind, "in text that cannot be rewritten")
	}
}

// Binary reports the values in bytes whose layout is unknown. Rewriting one
// would change a length that the file may record.
func (e *editor) Binary(at nested.Place, data []byte) {
	const reason = "in binary data that cannot be rewritten"
	for _, text := range nested.Readings(data) {
		for _, left := range e.telling.find(text) {
			if !occursByChance(left.end-left.start, len(data)) || amidText(text, left) {
				e.leave(at, left.kind, reason)
			}
		}
		for _, r := range e.rules.private().withoutHost().in(text) {
			if !strings.Contains(r.new, r.old) {
				e.leave(at, r.kind, reason)
			}
		}
	}
	for _, r := range e.telling.where(func(r rule) bool { return !isASCII(r.old) && !strings.Contains(r.new, r.old) }) {
		narrow, _ := charmap.ISO8859_1.NewEncoder().Bytes([]byte(r.old)) // It is empty where Latin-1 cannot hold the value.
		for _, stored := range [][]byte{wide(r.old), narrow} {
			if !occursByChance(len(stored), len(data)) && bytes.Contains(data, stored) {
				e.leave(at, r.kind, reason)
			}
		}
	}
}

// occursByChance reports whether one in ten thousand compressed files of a size would hold a given name of this length.
func occursByChance(length, size int) bool {
	return math.Pow(256, float64(length)) <= 1e4*float64(max(size, 1))
}

// amidText reports whether a value in binary data has too much text beside it to be chance.
func amidText(data string, value edit) bool {
	const enough = 10
	start, end := value.start, value.end
	for start > max(value.start-enough, 0) && isPrintable(data[start-1]) {
		start--
	}
	for end < min(value.end+enough, len(data)) && isPrintable(data[end]) {
		end++
	}
	return value.start-start+end-value.end >= enough
}

// Residue reports the values in a database once its cells are clean.
func (e *editor) Residue(at nested.Place, pages []byte) {
	for _, left := range e.telling.find(string(pages)) {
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
	for _, r := range e.telling {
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

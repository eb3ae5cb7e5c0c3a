package redact

import (
	"slices"

	"rea/redact/internal/nested"
	"rea/redact/internal/passage"
)

// Text respells a text file, a zip entry or a cell.
func (e *editor) Text(at nested.Place, text string) string {
	var edits []edit
	if read := passage.ReaderFor(text); read != nil {
		edits = e.rules.findInPassages(text, read)
	} else {
		edits = e.rules.find(text)
	}
	e.count(edits)
	text = apply(text, edits)
	e.checkText(at, text)
	return text
}

// findInPassages finds values as XML or JSON text reads, whatever escapes and
// runs it is stored in. The markup stays, and so does a key that only happens
// to be the host's name.
func (rs rules) findInPassages(source string, read passage.Reader) []edit {
	var edits []edit
	inKeys := rs.withoutHost()
	shortest := len(slices.MinFunc(rs, func(a, b rule) int { return len(a.old) - len(b.old) }).old)
	read(source, func(p *passage.Passage) {
		text, applicable := p.String(), rs
		if len(text) < shortest {
			return
		}
		if p.Role == passage.Key {
			applicable = inKeys
		}
		for _, found := range applicable.find(text) {
			for _, splice := range p.Replace(found.start, found.end, found.text) {
				edits = append(edits, edit{splice.Start, splice.End, splice.Text, found.kind})
				found.kind = ""
			}
		}
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	// Two values can meet inside one escape, which is then replaced once.
	for i := 1; i < len(edits); i++ {
		edits[i].start = max(edits[i].start, edits[i-1].end)
	}
	return edits
}

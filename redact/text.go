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
		for _, read := range passage.Unescapers(text) {
			edits = besides(edits, e.rules.findInPassages(text, read))
		}
		edits = besides(edits, e.rules.find(text))
	}
	e.count(edits)
	text = apply(text, edits)
	e.checkText(at, text)
	return text
}

// besides adds to taken the values in more that touch none of them. Both are in order, and so is the result.
func besides(taken, more []edit) []edit {
	all := slices.Clone(taken)
	for len(more) > 0 {
		// A value that was cut up has several edits, of which only the first has a kind.
		parts := 1
		for parts < len(more) && more[parts].kind == "" {
			parts++
		}
		for len(taken) > 0 && taken[0].end <= more[0].start {
			taken = taken[1:]
		}
		if len(taken) == 0 || taken[0].start >= more[parts-1].end {
			all = append(all, more[:parts]...)
		}
		more = more[parts:]
	}
	slices.SortStableFunc(all, func(a, b edit) int { return a.start - b.start })
	return all
}

// findInPassages finds values as a text reads, whatever escapes and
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

package redact

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"rea/redact/internal/leaks"
	"rea/redact/internal/nested"
	"rea/redact/internal/passage"
)

// The least that must be there to be searched. Compressed data is full of
// shorter strings, some of which look like an address.
const (
	shortestAttribute = 6
	shortestString    = 10
)

// Text searches a text file, a zip entry or a cell.
func (s *search) Text(at nested.Place, text string) string {
	read := passage.ReaderFor(text)
	switch {
	case read != nil:
		s.findBuildSecrets(at, text)
		s.findAll(at, s.flatten(at, text, read), false)
		if leaks.HasFileRules(s.nameAt(at)) {
			s.findSecrets(at, text, true)
		}
	case at.Field != "":
		s.findAuthor(at, at.Field, text)
		s.findAll(at, s.label(at.Field)+text, false)
	default:
		s.findAll(at, text, true)
	}
	return text
}

// flatten returns XML or JSON as it reads, a passage a line.
func (s *search) flatten(at nested.Place, source string, read passage.Reader) string {
	var out strings.Builder
	named := "" // by an attribute, as in <entry key="password">
	read(source, func(p *passage.Passage) {
		text, field := p.String(), p.Name
		if strings.TrimSpace(text) == "" {
			return
		}
		if named != "" && (p.Role == passage.Text || field == "value") {
			field = named
		}
		named = ""
		if p.Role == passage.Attribute && (field == "key" || field == "name") {
			named = text
		}
		s.findAuthor(at, field, text)
		if p.Role == passage.Text || len(text) >= shortestAttribute {
			out.WriteString(s.label(field))
			out.WriteString(text)
			out.WriteByte('\n')
		}
	})
	return out.String()
}

// label returns "field=" where a rule goes by that name.
func (s *search) label(field string) string {
	keyed, known := s.keyed[field]
	if !known {
		keyed = leaks.HasKeyword(field)
		s.keyed[field] = keyed
	}
	if keyed {
		return field + "="
	}
	return ""
}

// Label searches the name of a file or an entry.
func (s *search) Label(at nested.Place, label string) string {
	s.findAll(at, label, false)
	return label
}

// opaque are the openings of files whose meaning is not in their bytes as text.
var opaque = map[string]string{
	"\x89PNG": "a picture", "\xff\xd8\xff": "a picture", "GIF8": "a picture", "II*\x00": "a picture", "MM\x00*": "a picture",
	"RIFF": "a picture or a recording", "OggS": "a recording", "\x00\x00\x00\x20ftyp": "a recording", "%PDF-": "a PDF's pages",
}

// Binary searches the strings in bytes of no known format.
func (s *search) Binary(at nested.Place, data []byte) {
	s.named(at, data)
	for opening, what := range opaque {
		if bytes.HasPrefix(data, []byte(opening)) {
			s.Unread(at, what)
		}
	}
	for _, reading := range nested.Readings(data) {
		s.findBuildSecrets(at, reading)
		s.findAll(at, printable(reading), false)
	}
}

// Residue searches what a database holds outside its cells: deleted rows, above all.
func (s *search) Residue(at nested.Place, pages []byte) {
	if at.Field == "" {
		at.Inside = append(slices.Clip(at.Inside), "unused space or schema")
	}
	s.findBuildSecrets(at, string(pages))
	text := printable(string(pages))
	for _, m := range leaks.FindSpecific(s.nameAt(at), text) {
		// Cells lie end to end, so a value seen before may come with a part of the next.
		if !s.overlapsSecret(m.Secret) {
			s.addSecret(at.String(), ClassSecret, m.Rule, m.Secret)
		}
	}
}

// Mentions is zero, so that a scan never compacts a database.
func (*search) Mentions([]byte) int { return 0 }

// Unread reports a part that was not searched.
func (s *search) Unread(at nested.Place, reason string) {
	if s.first("unread", at.String()) {
		s.findings = append(s.findings, Finding{Class: ClassUnscanned, Kind: reason, Place: at.String()})
	}
}

func (s *search) findAll(at nested.Place, text string, numberLines bool) {
	s.findBuildSecrets(at, text)
	s.findSecrets(at, text, numberLines)
	s.findPersonal(at, text)
	if decoded := decodeBase64(text); decoded != "" {
		at.Inside = append(slices.Clip(at.Inside), "base64")
		s.findSecrets(at, decoded, false)
	}
}

func (s *search) findSecrets(at nested.Place, text string, numberLines bool) {
	for _, m := range leaks.Find(s.nameAt(at), text) {
		class, place := ClassSecret, at
		if m.Generic {
			if s.overlapsSecret(m.Secret) {
				continue
			}
			class = ClassPossibleSecret
		}
		if numberLines {
			place.Inside = append(slices.Clip(at.Inside), fmt.Sprint("line ", 1+strings.Count(text[:m.Start], "\n")))
		}
		s.addSecret(place.String(), class, m.Rule, m.Secret)
	}
}

// overlapsSecret reports whether value holds, or is part of, one of the latest
// secrets found. The bound keeps a file of nothing but secrets linear.
func (s *search) overlapsSecret(value string) bool {
	const latest = 1000
	return slices.ContainsFunc(s.values[max(len(s.values)-latest, 0):], func(found string) bool {
		return strings.Contains(value, found) || strings.Contains(found, value)
	})
}

// printable returns the runs of ASCII text in data, each on a line.
func printable(data string) string {
	return runs(data, shortestString, isPrintable, func(run string) string { return run })
}

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' || c == '\r' || c == '\t' }

// decodeBase64 returns the text that the long base64 words in text stand for.
func decodeBase64(text string) string {
	const shortest = 32
	isBase64 := func(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '/' <= c && c <= '9' || c == '+' }
	return runs(text, shortest, isBase64, func(word string) string {
		plain, err := base64.RawStdEncoding.DecodeString(word)
		if err != nil || slices.ContainsFunc(plain, func(c byte) bool { return !isPrintable(c) }) {
			return ""
		}
		return string(plain)
	})
}

// runs converts each run of at least shortest bytes of one kind, and puts it on a line.
func runs(text string, shortest int, belongs func(byte) bool, convert func(string) string) string {
	var out strings.Builder
	for start, end := 0, 0; start+shortest <= len(text); start = end + 1 {
		for end = start; end < len(text) && belongs(text[end]); {
			end++
		}
		if end-start < shortest {
			continue
		}
		if line := convert(text[start:end]); line != "" {
			out.WriteString(line)
			out.WriteByte('\n')
		}
	}
	return out.String()
}

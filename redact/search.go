package redact

import (
	"bytes"
	"fmt"
	"regexp"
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
		if m := xmpAuthor.FindStringSubmatch(text); m != nil {
			s.findAuthor(at, "author", m[1])
		}
		if leaks.HasFileRules(s.nameAt(at)) {
			s.findSecrets(at, text, true)
		}
	case at.Field != "":
		s.findSignIn(at, text)
		s.findAuthor(at, at.Field, text)
		s.findAll(at, s.label(at.Field)+text, false)
	default:
		s.findAll(at, text, true)
		for _, read := range passage.Unescapers(text) {
			read(text, func(p *passage.Passage) { s.findAll(at, p.String(), false) })
		}
	}
	return text
}

// Fixed searches a text like any other.
func (s *search) Fixed(at nested.Place, text string) { s.Text(at, text) }

// Redacts is false: a scan changes nothing.
func (*search) Redacts() bool { return false }

// The columns in which browsers keep saved passwords and cookies. Their values have no shape to look for.
var (
	passwordColumn = regexp.MustCompile(`^logins\.password_value$`)
	cookieColumn   = regexp.MustCompile(`cookies\.(encrypted_)?value$`)
)

// findSignIn reports the first value in such a column.
func (s *search) findSignIn(at nested.Place, value string) {
	if value == "" || !strings.HasSuffix(at.Field, "value") {
		return
	}
	switch column := s.nameAt(at); {
	case passwordColumn.MatchString(column):
		s.addSecret(at.String(), ClassSecret, "saved-password", value)
	case cookieColumn.MatchString(column) && s.first("cookies"):
		s.addSecret(at.String(), ClassPossibleSecret, "cookies", value)
	}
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

// label returns "field=" where a rule goes by that name. A field that is only
// called "key" is one half of a key and its value.
func (s *search) label(field string) string {
	keyed, known := s.keyed[field]
	if !known {
		keyed = field != "key" && leaks.HasKeyword(field)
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
	"GIF8": "a picture", "RIFF": "a picture or a recording", "OggS": "a recording", "\x00\x00\x00\x20ftyp": "a recording",
}

// Binary searches the strings in bytes of no known format.
func (s *search) Binary(at nested.Place, data []byte) {
	s.named(at, data)
	if at.Field != "" {
		s.findSignIn(at, string(data))
	}
	for opening, what := range opaque {
		if bytes.HasPrefix(data, []byte(opening)) {
			s.Unseen(at, what)
		}
	}
	for _, reading := range nested.Readings(data) {
		s.findBuildSecrets(at, reading)
		text := printable(reading)
		s.findSecrets(at, text, false)
		s.findSecrets(inBase64(at), nested.Base64Texts(text), false)
		// The addresses in an application's own binary files are those of its certificates and its makers.
		if s.findNames(at, text); s.application == "" {
			s.findPersonal(at, text)
		}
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
		if !m.Generic && !s.overlapsSecret(m.Secret) {
			s.addSecret(at.String(), ClassSecret, m.Rule, m.Secret)
		}
	}
}

// Mentions is zero, so that a scan never compacts a database.
func (*search) Mentions([]byte) int { return 0 }

// Unseen reports a part that holds no text to search.
func (s *search) Unseen(at nested.Place, what string) { s.passOver(at, ClassUnscanned, what) }

// Unread reports a part that could not be opened.
func (s *search) Unread(at nested.Place, reason string) { s.passOver(at, ClassUnread, reason) }

func (s *search) passOver(at nested.Place, class Class, why string) {
	if s.first(string(class), at.String()) {
		s.findings = append(s.findings, Finding{Class: class, Kind: why, Place: at.String()})
	}
}

func (s *search) findAll(at nested.Place, text string, numberLines bool) {
	s.findBuildSecrets(at, text)
	s.findSecrets(at, text, numberLines)
	s.findPersonal(at, text)
}

func inBase64(at nested.Place) nested.Place {
	return nested.Place{Inside: append(slices.Clip(at.Inside), "base64")}
}

func (s *search) findSecrets(at nested.Place, text string, numberLines bool) {
	for _, m := range leaks.Find(s.nameAt(at), text) {
		class, place := ClassSecret, at
		if !strings.ContainsAny(m.Secret, "-_.") && nested.AmidBase64(text[:m.Start], text[m.Start+len(m.Secret):]) {
			continue
		}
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
	var out strings.Builder
	for start, end := 0, 0; start+shortestString <= len(data); start = end + 1 {
		for end = start; end < len(data) && isPrintable(data[end]); {
			end++
		}
		if end-start >= shortestString {
			out.WriteString(data[start:end])
			out.WriteByte('\n')
		}
	}
	return out.String()
}

func isPrintable(c byte) bool { return ' ' <= c && c <= '~' || c == '\n' || c == '\r' || c == '\t' }

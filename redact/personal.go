package redact

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rea/internal/desktop/guest"
	"rea/redact/internal/nested"
)

// mostPersonal is how many values of one kind are listed for a file. An address
// book has thousands, and the rest are only counted.
const mostPersonal = 20

const (
	kindEmail  = "e-mail address"
	kindAuthor = "document author"
)

type personalName struct {
	kind string
	rule rule
}

func personalNames(id Identity) []personalName {
	var names []personalName
	// These logins are everyone's.
	if !slices.Contains([]string{"", "root", guest.User}, id.User) {
		names = append(names, personalName{"login", rule{kind: KindValue, old: id.User}})
	}
	if id.FullName != "" && id.FullName != id.User {
		names = append(names, personalName{"full name", rule{kind: KindValue, old: id.FullName}})
	}
	return names
}

func (s *search) addPersonal(at nested.Place, kind, value string) {
	if s.first(kind, value) {
		s.personal = append(s.personal, Finding{Class: ClassPersonal, Kind: kind, Place: at.String(), Value: strings.Clone(value)})
	}
}

func (s *search) listPersonal() (listed []Finding) {
	counts := map[string]int{}
	for _, f := range s.withoutStock(s.personal) {
		if counts[f.Kind]++; counts[f.Kind] <= mostPersonal {
			listed = append(listed, f)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if n := counts[kind] - mostPersonal; n > 0 {
			listed = append(listed, Finding{Class: ClassPersonal, Kind: fmt.Sprintf("%s (%d more)", kind, n)})
		}
	}
	return listed
}

// textAuthor is an author's name in PDF, in RTF, and in TeX and its kin.
var textAuthor = regexp.MustCompile(`^(?:/Author ?\(([^)\\\n]+)\)|\\author(?: -?\d+ "([^"\n]+)"|[ {]([^{}\\\n]+)\}))`)

// xmpAuthor is the first author in the metadata of a picture or a PDF.
var xmpAuthor = regexp.MustCompile(`<dc:creator>\s*<rdf:\w+>\s*<rdf:li[^>]*>([^<]+)`)

func (s *search) findNames(at nested.Place, text string) {
	for _, name := range s.names {
		if len(rules{name.rule}.find(text)) > 0 {
			s.addPersonal(at, name.kind, name.rule.old)
		}
	}
}

func (s *search) findPersonal(at nested.Place, text string) {
	s.findNames(at, text)
	for i := range occurrences(text, "@") {
		if address := emailAt(text, i); address != "" {
			s.addPersonal(at, kindEmail, address)
		}
	}
	for _, mark := range []string{"/Author", `\author`} {
		for i := range occurrences(text, mark) {
			if m := textAuthor.FindStringSubmatch(text[i:min(i+longestName, len(text))]); m != nil {
				s.findAuthor(at, "author", strings.Join(m[1:], ""))
			}
		}
	}
}

const longestName = 200

// findAuthor reports value if field is where a document names a person.
func (s *search) findAuthor(at nested.Place, field, value string) {
	switch field[strings.LastIndexAny(field, ":.")+1:] {
	case "creator", "initial-creator", "printed-by", "lastModifiedBy", "author", "Author":
		value = strings.TrimSpace(value)
		if value != "" && len(value) <= longestName && !strings.HasPrefix(strings.ToLower(value), "unknown") {
			s.addPersonal(at, kindAuthor, value)
		}
	}
}

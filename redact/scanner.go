package redact

import (
	"fmt"
	"io/fs"
	"strings"

	"rea/redact/internal/leaks"
	"rea/redact/internal/nested"
)

// A Scanner finds secrets and personal data. It is safe for concurrent use.
type Scanner struct {
	names   []personalName
	secrets []needle
}

// NewScanner returns a Scanner that also looks for the login and the full name
// of id, and for each build secret.
func NewScanner(id Identity, secrets ...Secret) *Scanner {
	s := &Scanner{names: personalNames(id)}
	for _, secret := range secrets {
		s.secrets = append(s.secrets, secret.needles()...)
	}
	return s
}

// Scan returns the findings in data, the content of a file called name. It looks
// inside archives and databases at any depth, and reports a value once a file.
func (s *Scanner) Scan(name string, data []byte) ([]Finding, error) {
	search := s.search(name)
	search.Label(nested.Place{}, name)
	search.named(nested.Place{}, data)
	if _, _, err := nested.Rewrite(data, search); err != nil {
		return nil, fmt.Errorf("scan %s: %w", Masker(search.findings).Replace(name), err)
	}
	return search.results(), nil
}

// Tree scans every regular file in fsys. A database's log is scanned as a file
// of its own, since it holds rows that were since deleted.
func (s *Scanner) Tree(fsys fs.FS) ([]Finding, error) {
	var findings []Finding
	err := nested.WalkRaw(fsys, func(name string, data []byte) error {
		found, err := s.Scan(name, data)
		findings = append(findings, found...)
		return err
	})
	return findings, err
}

// A search is the scan of one file.
type search struct {
	*Scanner
	file string
	// application names the application in whose own folder the file lies, if it does.
	application string
	findings    []Finding
	seen        map[string]bool // by class and value
	values      []string        // of the secrets found
	personal    []Finding
	keyed       map[string]bool // whether a field's name is some rule's keyword
}

func (s *Scanner) search(file string) *search {
	return &search{Scanner: s, file: file, application: applicationOf(file), seen: map[string]bool{}, keyed: map[string]bool{}}
}

// first reports whether this is the first time that key is seen.
func (s *search) first(key ...string) bool {
	joined := strings.Join(key, "\x00")
	if s.seen[joined] {
		return false
	}
	s.seen[joined] = true
	return true
}

func (s *search) addSecret(place string, class Class, rule, value string) {
	if !s.first("secret", value) {
		return
	}
	// A key is the same key whichever way its lines are broken.
	id := findingID(rule, strings.Join(strings.Fields(value), ""))
	value = strings.Clone(value)
	s.values = append(s.values, value)
	s.findings = append(s.findings, Finding{ID: id, Class: class, Kind: rule, Place: place, secret: &value})
}

// named reports a file that holds keys by its very kind.
func (s *search) named(at nested.Place, data []byte) {
	if rule, ok := leaks.FileRule(s.nameAt(at)); ok && len(data) > 0 {
		s.addSecret(at.String(), ClassSecret, rule, string(data))
	}
}

// nameAt is the name of the innermost file at a place.
func (s *search) nameAt(at nested.Place) string {
	if n := len(at.Inside); n > 0 {
		return at.Inside[n-1]
	}
	return s.file
}

// results returns the findings with no secret's value in any field.
func (s *search) results() []Finding {
	var results []Finding
	masker := Masker(s.findings)
	mask := func(text string) string { return s.Mask(masker.Replace(text)) }
	for _, f := range append(s.findings, s.listPersonal()...) {
		if mask(f.Value) != f.Value {
			continue
		}
		f.File, f.Place = mask(s.file), mask(f.Place)
		results = append(results, f)
	}
	return results
}

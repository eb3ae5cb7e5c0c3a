// Package pattern is the regular-expression subset of "matches", and the case
// folding of "ignore_case".
//
// The subset holds only what means the same here and in check_pattern.py, and
// both match in time linear in the text. A pattern is translated to RE2 piece
// by piece, so that nothing else in RE2's syntax can slip through.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"
)

const (
	maxLength = 1000 // characters of source
	maxSize   = 1000 // characters and classes, with counted repeats written out
	maxDepth  = 20   // nested groups
	cacheSize = 256  // compiled patterns
)

// A Pattern is a compiled pattern.
type Pattern struct {
	whole, part *regexp.Regexp
	ignoreCase  bool
}

type cacheKey struct {
	source     string
	ignoreCase bool
}

// A check matches one pattern against every item of a document.
var cache = struct {
	sync.Mutex
	patterns map[cacheKey]*Pattern
}{patterns: map[cacheKey]*Pattern{}}

// Compile parses a pattern. It is cheap to call again with the same arguments.
func Compile(source string, ignoreCase bool) (*Pattern, error) {
	cache.Lock()
	defer cache.Unlock()
	key := cacheKey{source, ignoreCase}
	if p, ok := cache.patterns[key]; ok {
		return p, nil
	}
	p, err := compile(source, ignoreCase)
	if err != nil {
		return nil, err
	}
	if len(cache.patterns) == cacheSize {
		clear(cache.patterns)
	}
	cache.patterns[key] = p
	return p, nil
}

func compile(source string, ignoreCase bool) (*Pattern, error) {
	if utf8.RuneCountInString(source) > maxLength {
		return nil, fmt.Errorf("is longer than %d characters", maxLength)
	}
	re2, err := translate(source, ignoreCase)
	if err != nil {
		return nil, err
	}
	whole, wholeErr := regexp.Compile(`\A(?:` + re2 + `)\z`)
	part, partErr := regexp.Compile(re2)
	if errors.Join(wholeErr, partErr) != nil {
		return nil, errTooLarge
	}
	return &Pattern{whole, part, ignoreCase}, nil
}

// MatchesWhole reports whether the pattern matches s from its start to its end.
func (p *Pattern) MatchesWhole(s string) bool { return p.whole.MatchString(p.fold(s)) }

// MatchesPart reports whether the pattern matches anywhere in s.
func (p *Pattern) MatchesPart(s string) bool { return p.part.MatchString(p.fold(s)) }

func (p *Pattern) fold(s string) string {
	if p.ignoreCase {
		return Fold(s)
	}
	return s
}

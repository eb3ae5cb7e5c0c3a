// Package leaks finds secrets in text with the rule set of gitleaks
// (github.com/gitleaks/gitleaks). gitleaks.toml is config/gitleaks.toml of its
// release 8.30.1, unchanged, and LICENSE.gitleaks is its MIT licence.
//
// It does not use gitleaks' engine, which compiles every rule at the start and
// runs each over a whole file. Here a rule is compiled when one of its keywords
// is first seen, and runs only around its keywords. Nor does it honour the
// paths that gitleaks skips, or its "allow" comment: a seed is made of the very
// documents that a code scanner passes over.
package leaks

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

//go:embed gitleaks.toml
var gitleaksRules string

// ownRules cover what a desktop holds more often than a repository does.
const ownRules = `
[[rules]]
id = "password-in-url"
regex = '''\w://[^\s/:@"'<>,;?#|]+:([^\s/@"'<>]{3,})@[\w\[]'''
keywords = ["://"]
needs = "@"
[[rules.allowlists]]
regexes = ['''(?i)^(pass(word|wd)?|pwd|secret|token|\[.*\]|\{.*\})$''', '''^\d{2,5}[,;?#|&)]''']

[[rules]]
id = "netrc-password"
regex = '''\bmachine\s+\S+\s+login\s+\S+\s+password\s+(\S{5,})'''
keywords = ["machine"]
spansLines = true

# Firefox and Thunderbird keep the key to these in the same folder.
[[rules]]
id = "saved-password"
regex = '''encryptedPassword"?\s*[=:]\s*"?(M[\w+/]{40,}=*)'''
keywords = ["encryptedpassword"]

[[rules]]
id = "generic-password"
regex = '''(?i)pass(?:word|wd|phrase)["']?[ \t]*[=:][ \t]*["']?([^\s"']{5,})["']?[ \t,;]*(?:[\r\n]|$)'''
keywords = ["password", "passwd", "passphrase"]
`

type rule struct {
	ID          string
	Regex, Path pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist
	// Needs and SpansLines are our own keys. Needs is text that must be near a keyword that is too common alone.
	Needs      string
	SpansLines bool

	assignment bool // the secret is a value given to a name that holds the keyword
}

// generic reports whether the rule guesses from a name and randomness, and
// knows no issuer's format.
func (r *rule) generic() bool { return strings.HasPrefix(r.ID, "generic-") }

// An allowlist names matches that are no secret.
type allowlist struct {
	RegexTarget string
	Regexes     []pattern
	Stopwords   []string
	// Paths is only read to leave out a list that holds for some files alone.
	Paths []string
}

func (a allowlist) allows(secret, match, line string) bool {
	if len(a.Paths) > 0 {
		return false
	}
	target := secret
	switch a.RegexTarget {
	case "match":
		target = match
	case "line":
		target = line
	}
	lower := strings.ToLower(secret)
	return slices.ContainsFunc(a.Regexes, func(p pattern) bool { return p.compiled().MatchString(target) }) ||
		slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) })
}

// A pattern is a regular expression that is compiled at its first use.
type pattern struct {
	source   string
	compiled func() *regexp.Regexp
}

// namePrefix opens many rules. It takes most of their time and decides nothing.
const namePrefix = `[\w.-]{0,50}?`

func (p *pattern) UnmarshalText(text []byte) error {
	p.source = string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(p.source, namePrefix, ""))
	})
	return nil
}

type ruleSet struct {
	Allowlist struct{ Regexes []pattern }
	Rules     []*rule

	keywords *keywords
}

var rules = sync.OnceValue(func() *ruleSet {
	var set ruleSet
	if _, err := toml.Decode(gitleaksRules+ownRules, &set); err != nil {
		panic(err) // both texts are part of the program
	}
	var words [][]string
	for _, r := range set.Rules {
		r.Allowlists = append(r.Allowlists, allowlist{Regexes: set.Allowlist.Regexes})
		r.SpansLines = r.SpansLines || slices.ContainsFunc([]string{`\s\S`, `(?s`, `[\r\n]{`}, func(mark string) bool {
			return strings.Contains(r.Regex.source, mark)
		})
		r.assignment = strings.Contains(r.Regex.source, `(?:=|>|:{1,3}=|`)
		words = append(words, r.Keywords)
	}
	set.keywords = newKeywords(words)
	return &set
})

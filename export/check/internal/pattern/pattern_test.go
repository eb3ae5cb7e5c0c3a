package pattern

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

// matchBoth names how much of text matches, and fails the test unless Python agrees.
func matchBoth(t *testing.T, source string, ignoreCase bool, text string) string {
	t.Helper()
	p, err := Compile(source, ignoreCase)
	if err != nil {
		t.Fatalf("%q %v", source, err)
	}
	var whole, part bool
	gradertest.Call(t, "check_pattern.pattern_matches", &whole, source, ignoreCase, text, true)
	gradertest.Call(t, "check_pattern.pattern_matches", &part, source, ignoreCase, text, false)
	switch {
	case whole != p.MatchesWhole(text) || part != p.MatchesPart(text):
		t.Fatalf("%q on %q (ignore case: %v): Go disagrees with Python's whole %v, part %v", source, text, ignoreCase, whole, part)
	case whole:
		return "whole"
	case part:
		return "part"
	}
	return "none"
}

func TestVectors(t *testing.T) {
	var vectors []struct {
		Pattern    string
		IgnoreCase bool `json:"ignore_case"`
		Texts      map[string]string
	}
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/vectors.json")), &vectors); err != nil || len(vectors) == 0 {
		t.Fatalf("no vectors: %v", err)
	}
	for _, v := range vectors {
		for text, want := range v.Texts {
			if got := matchBoth(t, v.Pattern, v.IgnoreCase, text); got != want {
				t.Errorf("%q on %q matches %s, want %s", v.Pattern, text, got, want)
			}
		}
	}
}

func TestCompileRefusesWhatIsOutsideTheSubset(t *testing.T) {
	for source, want := range map[string]string{
		`(a)\1`:                   `has the escape \1`,
		`\pL`:                     `has the escape \p`,
		`[\b]`:                    `has the escape \b`,
		`a(?=b)`:                  "a lookaround or a named group; only (…) and (?:…) are understood, at character 3",
		`a**`:                     "has a * that repeats nothing",
		`a++`:                     "has a + that repeats nothing",
		`a{,2}`:                   "has a { that repeats nothing",
		`a{2,1}`:                  "backward repeat",
		`[[:alpha:]]`:             "has a [ inside a class",
		`[]a]`:                    "empty class",
		`[z-a]`:                   "has a range",
		`[\d-z]`:                  "has a range",
		`[a`:                      "has a [ with no ]",
		`a)`:                      "has a ) with no (",
		`a\`:                      "lone",
		`(a{40}){40}`:             "is too large",
		`a{999999999}`:            "is too large",
		strings.Repeat("(", 21):   "deep",
		strings.Repeat("a", 1001): "longer than",
	} {
		if _, err := Compile(source, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

// A backtracking matcher would never return from these.
func TestMatchingDoesNotBacktrack(t *testing.T) {
	for _, source := range []string{`(a+)+b`, `(a|aa)*b`, `(.*){50}b`, `(a?){400}a{400}b`} {
		if got := matchBoth(t, source, false, strings.Repeat("a", 2000)); got != "none" {
			t.Errorf("%q matches %s", source, got)
		}
	}
}

func TestFoldAgreesOnEveryCharacter(t *testing.T) {
	var all []rune
	for r := range rune(0x20000) {
		if utf8.ValidRune(r) {
			all = append(all, r)
		}
	}
	var folded string
	gradertest.Call(t, "check_fold.fold", &folded, string(all))
	python := []rune(folded)
	if len(python) != len(all) {
		t.Fatalf("Python folds %d characters to %d", len(all), len(python))
	}
	for i, r := range all {
		if got := foldRune(r); got != python[i] || folds(r) && foldRune(unicode.ToUpper(r)) != got {
			t.Errorf("%U folds to %U in Go and %U in Python", r, got, python[i])
		}
	}
}

func TestGoAndPythonAgreeOnGeneratedPatterns(t *testing.T) {
	pieces := strings.Fields(`a a b A É é ß - . ( ( (?: ) ) ) | | * + ? *? {2} {0} {0,2} {1,} {2,3} ^ $ \b \d \W \s \S \n \. [ [^ ] ] [a-c] [^A-Z] [\Wb] [À-Þ]`)
	letters := []rune("aaabbAÉéß1 -.\n")
	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 6000 {
		var source, text strings.Builder
		for range 1 + random.IntN(7) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		for range random.IntN(5) {
			text.WriteRune(letters[random.IntN(len(letters))])
		}
		if _, err := Compile(source.String(), false); err == nil {
			seen[matchBoth(t, source.String(), random.IntN(2) == 0, text.String())]++
		}
	}
	if min(seen["whole"], seen["part"], seen["none"]) < 20 {
		t.Errorf("too few of some outcome: %v", seen)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`^(24|25) Nov(ember)?\b$`, "24 Nov", false)
	f.Add(`[^\W\d-]{2,}|[É-ë\]]+?`, "éÉ", true)
	f.Fuzz(func(t *testing.T, source, text string, ignoreCase bool) {
		if _, err := Compile(source, ignoreCase); err != nil || !utf8.ValidString(source) || !utf8.ValidString(text) {
			return
		}
		matches := matchBoth(t, source, ignoreCase, text) != "none"
		// RE2 is a third opinion, but its \s lacks the vertical tab.
		if re2, err := regexp.Compile(source); err == nil && !ignoreCase && !strings.Contains(text, "\v") && re2.MatchString(text) != matches {
			t.Fatalf("%q on %q: RE2 disagrees with %v", source, text, matches)
		}
	})
}

package leaks

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

// Rules compile lazily, so a newer gitleaks could otherwise fail on a user's file.
func TestEveryRuleCompilesAndCanFire(t *testing.T) {
	if n := len(rules().Rules); n < 200 {
		t.Fatalf("only %d rules", n)
	}
	for _, r := range rules().Rules {
		patterns := []pattern{r.Regex, r.Path}
		for _, list := range r.Allowlists {
			patterns = append(patterns, list.Regexes...)
		}
		for _, p := range patterns {
			if p.source != "" {
				p.compiled()
			}
		}
		if r.Regex.source != "" && len(r.Keywords) == 0 {
			t.Errorf("%s has no keyword, so it would never run", r.ID)
		}
	}
}

func TestKeywordsAgreeWithAPlainSearch(t *testing.T) {
	lists := [][]string{{"ab", "bab"}, {"b"}, {"abab", "a-"}}
	automaton := newKeywords(lists)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("aAbB-é"))).Draw(t, "text")
		var got, want []int
		automaton.each(text, func(owner, end int) { got = append(got, end*len(lists)+owner) })
		for end := 1; end <= len(text); end++ {
			for owner, words := range lists {
				for _, word := range words {
					if strings.HasSuffix(strings.ToLower(text[:end]), word) {
						want = append(want, end*len(lists)+owner)
					}
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

package draft_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// spellings write one list of words in each kind of ordered file.
var spellings = map[string]func(words []string) string{
	"Documents/a.txt": func(words []string) string { return strings.Join(append(words, "end\n"), "\n") },
	"Documents/a.csv": func(words []string) string { return each("name,n\n", "w%s,1\n", words, "") },
	"Documents/a.xml": func(words []string) string { return each("<doc><s>", "<p>w%s</p>", words, "</s></doc>") },
	"Documents/a.json": func(words []string) string {
		return each(`{"things": [`, `{"name": "w%s", "n": 1},`, words, `{"name": "end"}]}`)
	},
}

func each(opening, format string, words []string, closing string) string {
	var text strings.Builder
	for _, word := range words {
		fmt.Fprintf(&text, format, word)
	}
	return opening + text.String() + closing
}

// With so few words, lists are full of twins, which is where anchors and identities go wrong.
func TestADraftPassesItsEndAndNoOtherList(t *testing.T) {
	list := rapid.SliceOfN(rapid.SampledFrom([]string{"ant", "bee", "cat", "dog", "eel", ""}), 0, 7)
	for name, spell := range spellings {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			home := func(words []string) memfs.Files { return memfs.Files{name: []byte(spell(words))} }
			seed, end, other := list.Draw(t, "seed"), list.Draw(t, "end"), list.Draw(t, "other")
			if slices.Equal(seed, end) {
				return
			}
			d, err := draft.Write(t.Context(), draft.Input{Seed: home(seed), End: home(end)})
			if err != nil {
				t.Fatal(err)
			}
			grader := testenv.Must(check.NewGrader(t.Context(), d.Task, home(seed), check.Options{}))
			for _, words := range [][]string{end, seed, other, append(slices.Clone(end), "ant")} {
				if verdict := testenv.Must(grader.Grade(t.Context(), home(words))); verdict.Passed != slices.Equal(words, end) {
					t.Fatalf("%q is misgraded by\n%s%v", words, testenv.Must(d.Task.Format()), verdict)
				}
			}
		}))
	}
}

package draft

import (
	"strings"
	"unicode"

	"rea/export/internal/change"
)

// longestWord passes over encoded data.
const longestWord = 80

// misspaced reports whether an edit looks like a selection that was off by a space: it leaves
// two spaces in a row, or runs a word of the prompt into one that stood by itself.
func misspaced(edit change.Edit, prompt string) bool {
	old, current := edit.Trail.Last().Texts()
	if !edit.Goal || edit.Kind != change.Edited || prompt == "" || !strings.Contains(old, " ") {
		return false
	}
	doubles := func(text string) int { return strings.Count(strings.TrimSpace(text), "  ") }
	if doubles(current) > doubles(old) && doubles(prompt) == 0 {
		return true
	}
	had, given := tokens(old), tokens(prompt)
	for token := range tokens(current) {
		if had[token] || given[token] || len(token) > longestWord {
			continue
		}
		for i := range token {
			if head, tail := token[:i], token[i:]; had[head] && given[tail] || given[head] && had[tail] {
				return true
			}
		}
	}
	return false
}

// tokens gathers what stands between a text's spaces, less the punctuation around it.
func tokens(text string) map[string]bool {
	found := map[string]bool{}
	for token := range strings.FieldsSeq(text) {
		if token = strings.TrimFunc(token, unicode.IsPunct); token != "" {
			found[token] = true
		}
	}
	return found
}

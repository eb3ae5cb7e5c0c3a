package review

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/export/check"
	"rea/export/draft"
	changed "rea/export/internal/change"
)

// A passage is a stretch of the prompt.
type passage struct {
	Text string
	// Goal numbers the goal that rests on it, from 1. It is 0 where none does.
	Goal int
	// Value is set where no goal rests on it, though it looks like something that one should: a number, a name or a quotation.
	Value bool
}

// groundsOfGoals gives, for each goal, the words of its checks. Of a long text, such as a whole paragraph
// with one word changed, only the words that the demonstration added or removed count.
func (t *taskView) groundsOfGoals(changes []draft.Change) (grounds []changed.Vocabulary) {
	const shortText = 5
	edited := changed.Vocabulary{}
	for _, c := range changes {
		edited.Learn(changed.NewVocabulary(c.Before).Lacks(c.After)...)
		edited.Learn(changed.NewVocabulary(c.After).Lacks(c.Before)...)
	}
	for _, g := range t.Goals {
		words := changed.Vocabulary{}
		for _, row := range g.Checks {
			words[fileWord(row.check.File)] = true
			for _, text := range textsOf(row.check) {
				found := changed.Words(text)
				if len(found) > shortText && text != row.check.At {
					found = slices.DeleteFunc(found, func(word string) bool { return !edited[word] })
				}
				words.Learn(found...)
			}
		}
		grounds = append(grounds, words)
	}
	return grounds
}

// fileWord is a file's name as one word, since its parts would match by chance.
func fileWord(name string) string { return strings.ToLower(path.Base(name)) }

// textsOf lists what a check names and wants, without its file and the words of the check language.
func textsOf(c check.Check) (texts []string) {
	c.ID, c.Kind, c.Part, c.Facets, c.File = "", "", "", nil, ""
	var walk func(value any, keysAreFields bool)
	walk = func(value any, keysAreFields bool) {
		switch value := value.(type) {
		case string:
			texts = append(texts, value)
		case json.Number:
			texts = append(texts, value.String())
		case []any:
			for _, item := range value {
				walk(item, false)
			}
		case map[string]any:
			for key, item := range value {
				if keysAreFields {
					texts = append(texts, key)
				}
				walk(item, key == "fields" || key == "where")
			}
		}
	}
	source, _ := json.Marshal(c) // It was read from JSON.
	decoder := json.NewDecoder(strings.NewReader(string(source)))
	decoder.UseNumber()
	var fields any
	_ = decoder.Decode(&fields)
	walk(fields, false)
	return texts
}

// promptToken is a word, or one character. Scripts that put no space between words are taken a character at a time.
var promptToken = func() *regexp.Regexp {
	const letters = `(?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]|[\pN\pM])+`
	return regexp.MustCompile(`(?s)` + letters + `(?:[.:@_/-]` + letters + `)*|.`)
}()

// markPrompt cuts a prompt into the passages that goals rest on, and those between them.
func markPrompt(prompt string, grounds []changed.Vocabulary) []passage {
	var tokens []passage
	quoted, opensSentence := false, true
	for _, text := range promptToken.FindAllString(prompt, -1) {
		token := passage{Text: text}
		first, _ := utf8.DecodeRuneInString(text)
		switch words := changed.Words(text); {
		case len(words) > 0:
			last := lastGoal(tokens)
			token.Goal = cmp.Or(goalFor(words, grounds, last), goalFor([]string{fileWord(text)}, grounds, last))
			token.Value = quoted || strings.ContainsFunc(text, unicode.IsDigit) || unicode.IsUpper(first) && !opensSentence
			opensSentence = false
		case strings.ContainsRune(`"“”„«»「」`, first):
			quoted = !quoted
		case strings.ContainsRune(".!?:\n", first):
			opensSentence = true
		}
		tokens = append(tokens, token)
	}
	return joinPassages(dropStrays(tokens))
}

func lastGoal(tokens []passage) int {
	for _, token := range slices.Backward(tokens) {
		if token.Goal > 0 {
			return token.Goal
		}
	}
	return 0
}

// goalFor finds a goal that has all of the words. It prefers the one that the prompt was last about.
func goalFor(words []string, grounds []changed.Vocabulary, last int) int {
	has := func(v changed.Vocabulary) bool {
		return !slices.ContainsFunc(words, func(word string) bool {
			return !v[word] && (strings.ContainsFunc(word, unicode.IsDigit) || !v.HasStem(word))
		})
	}
	if last > 0 && has(grounds[last-1]) {
		return last
	}
	return slices.IndexFunc(grounds, has) + 1
}

// dropStrays unmarks a little word such as "to" that stands alone, since any text may hold it by chance.
func dropStrays(tokens []passage) []passage {
	const little = 3
	kept := slices.Clone(tokens)
	marked := func(i int) bool { return i >= 0 && i < len(tokens) && tokens[i].Goal > 0 }
	for i, token := range tokens {
		if len(token.Text) <= little && !token.Value && !marked(i-2) && !marked(i-1) && !marked(i+1) && !marked(i+2) {
			kept[i].Goal = 0
		}
	}
	return kept
}

// joinPassages joins neighbours of one kind, with the space between them.
func joinPassages(tokens []passage) (joined []passage) {
	for i := range tokens {
		tokens[i].Value = tokens[i].Value && tokens[i].Goal == 0
	}
	alike := func(a, b passage) bool { return a.Goal == b.Goal && a.Value == b.Value }
	for i, token := range tokens {
		if token.Text == " " && i > 0 && i+1 < len(tokens) && alike(tokens[i-1], tokens[i+1]) {
			token.Goal, token.Value = tokens[i-1].Goal, tokens[i-1].Value
		}
		if n := len(joined); n > 0 && alike(joined[n-1], token) {
			joined[n-1].Text += token.Text
		} else {
			joined = append(joined, token)
		}
	}
	return joined
}

package draft

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// knowledge is the words that an agent has: those of the prompt, and those that it can find in the seed.
type knowledge struct {
	prompt *change.Prompt
	words  change.Vocabulary
	// unread names the seed's files whose words have not been needed yet.
	unread []string
	learn  func(name string)
}

func newKnowledge(ctx context.Context, prompt string, derived []string, seed fs.FS) *knowledge {
	k := &knowledge{prompt: change.NewPrompt(prompt), words: change.NewVocabulary(prompt, "true false yes no 0 1 uint32 int32 int64")}
	k.unread, _ = memfs.List(seed, ".")
	k.words.Learn(slices.Concat(derived, k.unread)...)
	k.learn = func(name string) {
		if file, err := format.Recall(ctx, seed, name, content.Options{}); err == nil {
			file.Root.Walk(func(node *content.Node) bool {
				if !node.Is(content.Opaque) && node.Type != content.Picture {
					k.words.Learn(node.Text)
				}
				return true
			})
		}
	}
	return k
}

// missing returns the words of a new text that an agent could only guess. It reads the text's own file first.
func (k *knowledge) missing(file, old, text string) []string {
	had := change.NewVocabulary(old)
	words := slices.DeleteFunc(had.Lacks(text), func(word string) bool { return k.prompt.GivesDay(text) || mends(word, had) })
	if at := slices.Index(k.unread, file); at > 0 && len(words) > 0 {
		k.unread[0], k.unread[at] = k.unread[at], k.unread[0]
	}
	for words = slices.DeleteFunc(words, k.knows); len(words) > 0 && len(k.unread) > 0; words = slices.DeleteFunc(words, k.knows) {
		k.learn(k.unread[0])
		k.unread = k.unread[1:]
	}
	return words
}

// knows also takes a word in another form, and a number in another spelling: 07 for 7, 16 for 4 PM, 0.25 for 25%.
func (k *knowledge) knows(word string) bool {
	if k.words[word] || k.words.Joins(word) {
		return true
	}
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return k.prompt.Said.HasStem(word)
	}
	spelled := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 32) }
	whole, fraction, _ := strings.Cut(word, ".")
	return k.words[spelled(number)] || k.prompt.Said[spelled(number*100)] || number > 12 && number <= 24 && k.prompt.Said[spelled(number-12)] ||
		fraction != "" && (k.words[whole] || k.words.Joins(whole)) && k.words.Any(fraction, fraction+"0") // 2,50
}

// mends reports whether a word is one that was there, with its spelling mended.
func mends(word string, had change.Vocabulary) bool {
	for misspelled := range had {
		if len(word) > 2 && !strings.ContainsFunc(word, unicode.IsDigit) && smetrics.WagnerFischer(word, misspelled, 1, 1, 1) <= min(2, len(word)/2) {
			return true
		}
	}
	return false
}

// unknowable refuses a task that wants a word which an agent could only guess. Where input was
// recorded, only typed words count, since the others are the application's spelling of a choice.
func (p *plan) unknowable(ctx context.Context, in Input) error {
	a, k := p.analysis, newKnowledge(ctx, in.Prompt, in.Derived, in.Seed)
	guessed := func(file *change.File, old, text string) error {
		if in.Recorded && !a.Typed.Any(change.Words(text)...) {
			return nil
		}
		missing := slices.DeleteFunc(k.missing(file.Name, old, text), func(word string) bool { return in.Recorded && !a.Typed[word] })
		if len(missing) == 0 {
			return nil
		}
		_, wanted := excerpts(old, text)
		return fault.Invalid("the checks need %s in %s, but %q is in neither the prompt nor the seed", wanted, file.Name, strings.Join(missing, " ")).
			WithHint("add it to the prompt or, if an agent can work it out, say so with --derived VALUE")
	}
	for _, file := range a.Goals() {
		if file.Class == change.Document && file.Pattern == "" && in.Recorded {
			if err := guessed(file, file.From, strings.TrimSuffix(file.Name, path.Ext(file.Name))); err != nil {
				return err
			}
		}
		for _, edit := range file.Edits {
			for _, field := range goalFields(edit) {
				if old, text := field.Trail.Last().Texts(); field.Goal && text != "" && isTyped(field, file, in.Recorded) && (in.Recorded || !makesContainer(edit)) {
					if err := guessed(file, old, text); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// isTyped reports whether an edit may be of a text that a person writes. A formula and its result are worked out.
func isTyped(edit change.Edit, file *change.File, recorded bool) bool {
	owner, node := edit.Trail.Owner(), edit.Trail.Last().New
	computed := slices.ContainsFunc(owner, func(pair change.Pair) bool { return pair.Node().Is(content.Computed) })
	if computed || len(owner) < len(edit.Trail) || node.Is(content.Opaque) || edit.Kind == change.Moved ||
		slices.Contains([]content.Type{content.Picture, content.Length, content.Colour, content.Loose}, node.Type) {
		return false
	}
	if file.Is(content.Rich) && !node.Is(content.InRuns|content.Cell|content.Naming) {
		return false
	}
	return recorded || file.Written() && file.Old != nil && node.Type != content.Date
}

// makesContainer reports whether an edit adds a thing that the application may fill, as it does the sheet of a pivot table.
func makesContainer(edit change.Edit) bool {
	return edit.Kind == change.Added && nameOf(edit.Trail.Last().New) != nil
}

// Unexplained notes each hand-written check that needs a value which an agent could only guess.
func Unexplained(ctx context.Context, task check.Task, derived []string, seed fs.FS) []Note {
	k := newKnowledge(ctx, task.Prompt, derived, seed)
	var notes []Note
	for _, c := range task.Checks {
		for _, value := range neededValues(c) {
			if missing := k.missing(c.File, "", value); len(missing) > 0 {
				text, _ := excerpts(value, "")
				notes = append(notes, Note{"unknown_value", fmt.Sprintf(
					"check %q needs %s, but %q is in neither the prompt nor the seed", c.ID, text, strings.Join(missing, " "))})
			}
		}
	}
	return notes
}

// neededValues lists the texts that a check wants to find. A formula's result and a look are no one's to type.
func neededValues(c check.Check) []string {
	if strings.HasSuffix(c.Kind, "_absent") || content.FacetsOf(c.At) != 0 {
		return nil
	}
	texts := map[string]check.Text{}
	maps.Copy(texts, c.Fields)
	maps.Copy(texts, c.Place().Where)
	if wanted, ok := c.Wanted(); ok {
		texts["."] = wanted
	}
	values := slices.Clone(c.Lines)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		_, computed := texts[path.Join(name, "formula")]
		if all := spellings(texts[name]); !computed && content.FacetsOf(name) == 0 && path.Base(name) != content.TypeStep && len(all) > 0 {
			values = append(values, all[len(all)-1])
		}
	}
	return values
}

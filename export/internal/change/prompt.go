package change

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rea/internal/content"
)

// A Prompt answers whether a task's wording gives a value or a name. It looks for
// the value itself, and knows no word of any language.
type Prompt struct {
	Text string
	// Said holds all of its words.
	Said Vocabulary

	// words leaves out the paths of files, which a list of recent files has too.
	words Vocabulary
	// sequence is the words in order, with a space before and after each.
	sequence string
	numbers  []float64
}

var number = regexp.MustCompile(`\d+(?:[.,]\d+)?`)

// NewPrompt reads a task's wording, which may be empty.
func NewPrompt(text string) *Prompt {
	p := &Prompt{Text: text, Said: NewVocabulary(text), sequence: sequenceOf(text)}
	p.words = NewVocabulary(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return strings.Contains(word, "/") && fileName.MatchString(word)
	})...)
	for _, spelled := range number.FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(strings.ReplaceAll(spelled, ",", "."), 64)
		p.numbers = append(p.numbers, value)
	}
	return p
}

func sequenceOf(text string) string { return " " + strings.Join(Words(text), " ") + " " }

// Quotes reports whether the prompt has all the words of a text, in their order.
func (p *Prompt) Quotes(text string) bool {
	words := sequenceOf(text)
	return strings.TrimSpace(words) != "" && strings.Contains(p.sequence, words)
}

// NamesFile reports whether the prompt has a file's name, with its extension.
func (p *Prompt) NamesFile(name string) bool {
	base := path.Base(name)
	return p.Quotes(base) && strings.Contains(strings.ToLower(p.Text), strings.ToLower(base))
}

// centimetres holds the size of each unit that a prompt may give a length in.
var centimetres = []float64{1, 0.1, 2.54, 2.54 / 72, 2.54 / 96}

// GivesLength reports whether a number of the prompt is a length, in some unit.
func (p *Prompt) GivesLength(text string) bool {
	length, ok := content.Centimetres(text)
	return ok && slices.ContainsFunc(p.numbers, func(given float64) bool {
		return slices.ContainsFunc(centimetres, func(unit float64) bool {
			return math.Abs(given*unit-length) <= min(content.Length.Tolerance(), length/100)
		})
	})
}

// Gives reports whether the prompt has the whole of a node's value.
func (p *Prompt) Gives(node *content.Node) bool {
	if node.Type == content.Length {
		return p.GivesLength(node.Text)
	}
	return len(telling(Words(node.Text))) > 0 && p.Quotes(node.Text)
}

var (
	isoDay  = regexp.MustCompile(`^'?((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)(?:[T ]|'?$)`)
	seconds = regexp.MustCompile(`^([12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?$`)
)

// dayOf reads the day from a date, or from a count of seconds.
func dayOf(text string) (time.Time, bool) {
	if match := isoDay.FindStringSubmatch(text); match != nil {
		day, err := time.Parse("20060102", strings.Join(match[1:], ""))
		return day, err == nil
	}
	if match := seconds.FindStringSubmatch(text); match != nil {
		count, _ := strconv.ParseInt(match[1], 10, 64)
		return time.Unix(count, 0).UTC(), true
	}
	return time.Time{}, false
}

// GivesDay reports whether the prompt has the number of the day that a field holds.
// The month is not looked for, since each language has its own names for them.
func (p *Prompt) GivesDay(text string) bool {
	day, ok := dayOf(text)
	return ok && slices.ContainsFunc(Words(p.Text), func(word string) bool {
		first, _, _ := strings.Cut(word, ".")
		return strings.TrimPrefix(first, "0") == day.Format("2")
	})
}

// spells reports whether a vocabulary has the words that an edit brings.
func (v Vocabulary) spells(old, current string) bool {
	return most(telling(NewVocabulary(old).Lacks(current)), func(word string) bool { return v[word] })
}

// spells reports whether the prompt has the words that an edit brings or, if it brings none, those that it takes away.
func (p *Prompt) spells(old, current string) bool {
	if len(p.words) == 0 {
		return false
	}
	if len(telling(NewVocabulary(old).Lacks(current))) > 0 {
		return p.words.spells(old, current)
	}
	return Wordy(old) && p.words.spells(current, old)
}

// names reports whether the prompt has most of the words of a field's name.
func (p *Prompt) names(trail Trail) bool {
	words := namingWords(trail)
	if len(words) == 2 && windowNames.Any(words...) {
		return p.namesWholly(trail)
	}
	return most(words, p.hasName)
}

// hasName reports whether the prompt has a word of a field's name, perhaps written apart: "status bar" for statusbar.
func (p *Prompt) hasName(word string) bool {
	for i := 3; i <= len(word)-3; i++ {
		if strings.Contains(p.sequence, " "+word[:i]+" "+word[i:]+" ") {
			return true
		}
	}
	return p.words.HasStem(word)
}

// namesWholly reports whether the prompt has every word of a field's name. That name must be
// more than one word, and not merely repeat the value, as the key of <icon name="folder-open"/> does.
func (p *Prompt) namesWholly(trail Trail) bool {
	words := namingWords(trail)
	return len(words) > 1 && !slices.Equal(words, telling(content.NameWords(trail.Last().Node().Text))) && !slices.ContainsFunc(words, func(word string) bool { return !p.hasName(word) })
}

// namingWords are those of the last step whose name says something, passing over <value> and @val.
func namingWords(trail Trail) []string {
	for i := len(trail) - 1; i > 1; i-- {
		node, parent := trail[i].Node(), trail[i-1].Node()
		holdsValue := parent.Key != "" && node.Key == "" && len(parent.Children) <= 3 && !parent.Is(content.Record)
		if words := telling(content.NameWords(Label(node))); !holdsValue && len(words) > 0 {
			return words
		}
	}
	return telling(content.NameWords(Label(trail[min(1, len(trail)-1)].Node())))
}

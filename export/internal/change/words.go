package change

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// Scripts that put no space between words count a character as one.
	wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\pN+(?:\.\pN+)+|[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|\pN+`)
	humps       = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
)

// Words cuts a text into lower-case words and numbers. 2.50 and 2.4999999999999996 are 2.5.
func Words(text string) []string {
	words := wordPattern.FindAllString(strings.ToLower(text), -1)
	for i, word := range words {
		if strings.Count(word, ".") == 1 {
			if value, err := strconv.ParseFloat(word, 64); err == nil {
				words[i] = strconv.FormatFloat(value, 'g', 12, 64)
			}
		}
	}
	return words
}

// nameWords cuts a name such as showLineNumbers or @xid-max into words.
func nameWords(name string) []string { return Words(humps.ReplaceAllString(name, "$1$3 $2$4")) }

// A Vocabulary is a set of words.
type Vocabulary map[string]bool

// NewVocabulary gathers the words of texts.
func NewVocabulary(texts ...string) Vocabulary {
	v := Vocabulary{}
	for _, text := range texts {
		for _, word := range Words(text) {
			v[word] = true
		}
	}
	return v
}

// Lacks returns the words of a text that the vocabulary does not have.
func (v Vocabulary) Lacks(text string) []string {
	return slices.DeleteFunc(Words(text), func(word string) bool { return v[word] })
}

// Any reports whether the vocabulary has one of the words.
func (v Vocabulary) Any(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return v[word] })
}

// hasStem reports whether the vocabulary has the word or a form of it: wrap, wraps, wrapping.
func (v Vocabulary) hasStem(word string) bool {
	if v[word] {
		return true
	}
	for known := range v {
		short, long := known, word
		if len(short) > len(long) {
			short, long = long, short
		}
		if stem := strings.TrimSuffix(short, "e"); len(short) >= 3 && strings.HasPrefix(long, stem) && len(long)-len(stem) <= 2+3*min(1, len(short)-3) {
			return true
		}
	}
	return false
}

// fillers say nothing of which value or which setting is meant.
var fillers = NewVocabulary(`a an and as at be by for from in is it its my of on or so that the then this to with
	true false yes no none null 0 1 uint32 int32 int64 value val item prop property attribute entry option key
	enable enabled use set`)

func telling(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return fillers[word] })
}

// most reports whether at least half of the words, and at least one, are known.
func most(words []string, known func(string) bool) bool {
	count := 0
	for _, word := range words {
		if known(word) {
			count++
		}
	}
	return count > 0 && 2*count >= len(words)
}

// Wordy reports whether a text reads as words that a person wrote, not as a number, a flag or an id.
func Wordy(text string) bool {
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters >= 2 && !flags[strings.ToLower(text)] && !stamp.MatchString(text) && !random.MatchString(text) && !colour.MatchString(text)
}

var flags = NewVocabulary("true false yes no on off none null")

// Joins reports whether a word is two of the vocabulary's, as where a check reads across two fields.
func (v Vocabulary) Joins(word string) bool {
	for i := range word {
		if v[word[:i]] && v[word[i:]] {
			return true
		}
	}
	return false
}

package change

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Scripts that put no space between words count a character as one.
var wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]|\pN+(?:\.\pN+)+|[^\PL\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]+|\pN+`)

// Words cuts a text into lower-case words and numbers. 2.50 and 2.4999999999999996 are 2.5.
// A Korean syllable counts as a word, since a particle is written onto the word before it.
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

// A Vocabulary is a set of words.
type Vocabulary map[string]bool

// NewVocabulary gathers the words of texts.
func NewVocabulary(texts ...string) Vocabulary {
	v := Vocabulary{}
	v.Learn(texts...)
	return v
}

// Learn adds the words of texts.
func (v Vocabulary) Learn(texts ...string) {
	for _, text := range texts {
		for _, word := range Words(text) {
			v[word] = true
		}
	}
}

// Lacks returns the words of a text that the vocabulary does not have.
func (v Vocabulary) Lacks(text string) []string {
	return slices.DeleteFunc(Words(text), func(word string) bool { return v[word] })
}

// Any reports whether the vocabulary has one of the words.
func (v Vocabulary) Any(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return v[word] })
}

// HasStem reports whether the vocabulary has the word or a form of it: wrap, wraps, wrapping.
func (v Vocabulary) HasStem(word string) bool {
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

// Joins reports whether a word is two of the vocabulary's, as 1250 is of "1,250".
func (v Vocabulary) Joins(word string) bool {
	for i := range word {
		if v[word[:i]] && v[word[i:]] {
			return true
		}
	}
	return false
}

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

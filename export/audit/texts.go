package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
)

// This file makes the texts of wrong states. Each keeps a text's own syntax,
// such as the quotes around it or the tags within it, and gives "" if it cannot.

var (
	// token matches a word or a number, as its group, and the syntax to pass over.
	token = regexp.MustCompile(`<[^<>]*>|&#?\w+;|\\\w+|\b(?:u?int\d+|byte|true|false)\b|(\d+(?:\.\d+)?|\pL{2,})`)

	opposites = map[string]string{"true": "false", "false": "true", "yes": "no", "no": "yes", "on": "off", "off": "on", "0": "1", "1": "0"}
)

// nearly gets one word or number of a text slightly wrong: one that is new, and at best one that the prompt gives.
func nearly(text, old string, said change.Vocabulary, mistake func(word string) string) string {
	if opposites[strings.ToLower(text)] != "" && !unicode.IsDigit(rune(text[0])) {
		return ""
	}
	had := change.NewVocabulary(old)
	best, most := []int(nil), -1
	for _, match := range token.FindAllStringSubmatchIndex(text, searched) {
		if match[2] < 0 {
			continue
		}
		word, worth := text[match[2]:match[3]], 0
		if len(had.Lacks(word)) > 0 {
			worth += 4
		}
		if len(said.Lacks(word)) == 0 && strings.Trim(word, "0") != "" {
			worth += 2
		}
		if len(word) > 3 || unicode.IsDigit(rune(word[0])) {
			worth++
		}
		if worth > most {
			best, most = match[2:], worth
		}
	}
	if best == nil {
		return ""
	}
	return text[:best[0]] + mistake(text[best[0]:best[1]]) + text[best[1]:]
}

// slip mistypes a word or a number.
func slip(word string) string {
	if unicode.IsDigit(rune(word[0])) {
		whole, _, _ := strings.Cut(word, ".")
		return nextNumber(whole) + word[len(whole):]
	}
	letters := []rune(word)
	return string(slices.Delete(letters, len(letters)/2, len(letters)/2+1))
}

// stutter types a word's first character twice, so that the right text is still a part of the wrong one.
func stutter(word string) string {
	if word[0] == '0' {
		return "1" + word
	}
	_, size := utf8.DecodeRuneInString(word)
	return word[:size] + word
}

// nextNumber changes the last of some digits by one.
func nextNumber(digits string) string {
	last := digits[len(digits)-1]
	if last == '9' {
		return digits[:len(digits)-1] + "8"
	}
	return digits[:len(digits)-1] + string(rune(last+1))
}

// another returns a different value of the same sort.
func another(text string) string {
	if opposite := opposites[text]; opposite != "" {
		return opposite
	}
	return nearly(text, "", nil, slip)
}

// sortOf tells flags, numbers and words apart.
func sortOf(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return "number"
	}
	if opposites[strings.ToLower(text)] != "" {
		return "flag"
	}
	return "words"
}

// differing cuts two texts into what they share at each end, and the whole words between.
func differing(old, current string) (head, lost, gained, tail string) {
	start, end := edit.Shared(old, current)
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	head = strings.TrimRightFunc(old[:start], inWord)
	tail = strings.TrimLeftFunc(old[len(old)-end:], inWord)
	return head, old[len(head) : len(old)-len(tail)], current[len(head) : len(current)-len(tail)], tail
}

// bothOf keeps the old words before the new ones.
func bothOf(old, current string) string {
	head, lost, gained, tail := differing(old, current)
	if !change.Wordy(old) || !change.Wordy(current) || lost == "" || gained == "" || strings.ContainsAny(lost+gained, "<>'") {
		return ""
	}
	return head + lost + " " + gained + tail
}

// halfDone changes all but the last of several words that an edit changes.
func halfDone(old, current string) string {
	before, after := strings.Split(old, " "), strings.Split(current, " ")
	if len(before) != len(after) || strings.Contains(old, "<") {
		return ""
	}
	var changed []int
	for i := range before {
		if !slices.Equal(change.Words(before[i]), change.Words(after[i])) {
			changed = append(changed, i)
		}
	}
	if len(changed) < 2 {
		return ""
	}
	last := changed[len(changed)-1]
	after[last] = before[last]
	return strings.Join(after, " ")
}

// editedAlike makes in another text the edit that turned old into current.
func editedAlike(other, old, current string) string {
	_, lost, gained, _ := differing(old, current)
	if lost != "" && strings.Contains(other, lost) && !strings.Contains(other, "<") {
		return strings.Replace(other, lost, gained, 1)
	}
	return current
}

// excerpt quotes a text, cut to the part at which it starts to differ from another.
func excerpt(text, other string) string {
	const lead, longest = 20, 70
	start, _ := edit.Shared(text, other)
	runes := []rune(text)
	if skip := utf8.RuneCountInString(text[:start]) - lead; skip > 0 && len(runes) > longest {
		runes = append([]rune("…"), runes[skip:]...)
	}
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	return strconv.Quote(string(runes))
}

func became(old, current string) string {
	return fmt.Sprintf("%s became %s", excerpt(old, current), excerpt(current, old))
}

package change

import (
	"strings"

	"rea/internal/content"
)

// This file asks what the prompt and the typing say of an edit.

// spells reports whether the prompt or the typing has the words that an edit brings or, failing those, takes away.
func (j *judge) spells(old, current string) bool {
	if novel := telling(NewVocabulary(old).Lacks(current)); len(novel) > 0 {
		return most(novel, func(word string) bool { return j.prompt[word] || j.typed[word] })
	}
	lost := telling(NewVocabulary(current).Lacks(old))
	return Wordy(old) && most(lost, func(word string) bool { return j.prompt[word] })
}

// givesLongNumber reports whether what looks like a count of seconds is a number from the prompt, such as a phone's.
func (j *judge) givesLongNumber(text string) bool {
	return seconds.MatchString(text) && j.spells("", text)
}

// names reports whether the prompt has most of the words of a field's name.
func (j *judge) names(trail Trail) bool {
	words := telling(nameWords(Label(named(trail))))
	if len(words) == 2 && j.file.Class >= Settings && settingViewNames.Any(words...) {
		return j.prompt.hasStem(words[0]) && j.prompt.hasStem(words[1])
	}
	return most(words, j.prompt.hasStem)
}

// named returns the last step whose name says something, passing over <value> and @val.
func named(trail Trail) *content.Node {
	for i := len(trail) - 1; i > 1; i-- {
		node, parent := trail[i].Node(), trail[i-1].Node()
		typed := parent.Key != "" && node.Key == "" && len(parent.Children) <= 3 && parent.Name != "row"
		if !typed && len(telling(nameWords(Label(node)))) > 0 {
			return node
		}
	}
	return trail[min(1, len(trail)-1)].Node()
}

// lookWords are how a prompt asks for each formatting property.
var lookWords = map[string]string{
	"style": "style heading title subtitle", "bold": "bold unbold", "italic": "italic italics italicize italicise",
	"underline": "underline underlined", "strike": "strike strikethrough struck cross", "position": "superscript subscript",
	"size": "size pt point points larger smaller bigger", "font": "font typeface",
	"color":     "color colour red green blue orange purple grey gray white black",
	"highlight": "highlight highlighted background fill shade", "indent": "indent indented demote promote",
	"align": "align aligned alignment center centre centered centred justify justified", "spacing": "spacing spaced",
	"list": "bullet bullets bulleted numbered", "number": "currency percent percentage decimal decimals format",
	"blank": "blank empty", "hidden": "hide hidden unhide",
}

func (j *judge) look(node *content.Node) Judgement {
	asked := j.prompt.Any(strings.Fields(lookWords[node.Name])...)
	if node.Name == "style" {
		// A prompt says "title" far more often to name a place than to ask for a style.
		asked = j.prompt.Any("style") || asked && j.prompt.Any("make", "turn", "format", "apply", "set")
	}
	if asked {
		return Judgement{Asked, "the prompt asks for this formatting"}
	}
	return Judgement{Incidental, unaskedLook}
}

const unaskedLook = "formatting that the prompt does not name"

// asksForLooks reports whether the prompt has a word for some formatting. With no prompt, it may.
func (r *reading) asksForLooks() bool {
	for property, words := range lookWords {
		if property != "style" && r.prompt.Any(strings.Fields(words)...) {
			return true
		}
	}
	return len(r.prompt) == 0 || r.prompt.Any("style", "width", "height", "wider", "border")
}

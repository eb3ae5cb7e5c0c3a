package content

import (
	"regexp"
	"slices"
	"strings"
)

var (
	humps    = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
	nameWord = regexp.MustCompile(`\pL+|\pN+`)
)

// NameWords cuts a name such as showLineNumbers or max-row into lower-case words.
func NameWords(name string) []string {
	return nameWord.FindAllString(strings.ToLower(humps.ReplaceAllString(name, "$1$3 $2$4")), -1)
}

// LookValues lists the values of a look without the words that have them: "yes: Monday; yes: 8am" is "yes".
func LookValues(text string) []string {
	if !strings.Contains(text, ": ") {
		return []string{text}
	}
	var values []string
	for stretch := range strings.SplitSeq(text, "; ") {
		if value, _, named := strings.Cut(stretch, ": "); named {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

package content

import (
	"regexp"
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

package escape

import (
	"regexp"
	"strings"
)

var shellSafe = regexp.MustCompile(`^[A-Za-z0-9_@%+=:,./-]+$`)

// Shell spells one word for sh.
func Shell(word string) string {
	if shellSafe.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Command spells a command line that a person can paste into a shell.
func Command(argv ...string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = Shell(word)
	}
	return strings.Join(words, " ")
}

// ShellInHome spells a command for sh, with $HOME for each path that starts with home.
func ShellInHome(argv []string, home string) string {
	// A path starts a word, or follows an option's "=", a list's ":" or a URL's "//".
	homePath := regexp.MustCompile(`(?:^|[=:]|^file://)(` + regexp.QuoteMeta(home) + `)(?:/|$)`)
	words := make([]string, len(argv))
	for i, word := range argv {
		from := 0
		for _, match := range homePath.FindAllStringSubmatchIndex(word, -1) {
			if before := word[from:match[2]]; before != "" {
				words[i] += Shell(before)
			}
			words[i] += `"$HOME"`
			from = match[3]
		}
		if from == 0 || from < len(word) {
			words[i] += Shell(word[from:])
		}
	}
	return strings.Join(words, " ")
}

package desktopentry

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A word is one argument of an Exec line, unquoted, with its field codes still in it.
type word string

// splitExec undoes the quoting. Single quotes are not in the specification, but GLib takes them, so entries have them.
func splitExec(line string) ([]word, error) {
	var words []word
	var current []byte
	var quote byte
	inWord := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == 0:
			return nil, errors.New("holds a NUL")
		case c == quote:
			quote = 0
		case c == '\\' && i+1 < len(line) && escapes(quote, line[i+1]):
			i++
			current, inWord = append(current, line[i]), true
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if inWord {
				words = append(words, word(current))
			}
			current, inWord = nil, false
		default:
			current, inWord = append(current, c), true
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("has a %c that is never closed", quote)
	}
	if inWord {
		words = append(words, word(current))
	}
	if len(words) == 0 || words[0] == "" || strings.ContainsRune(strings.ReplaceAll(string(words[0]), "%%", ""), '%') {
		return nil, errors.New("names no program")
	}
	return words, nil
}

func escapes(quote, next byte) bool {
	return quote == 0 && next != 0 || quote == '"' && strings.IndexByte("\"`$\\", next) >= 0
}

// TakesFiles reports whether Exec has a place for a document.
func (e *Entry) TakesFiles() bool {
	return slices.ContainsFunc(e.words, func(w word) bool {
		_, has := e.expand(w, "")
		return has
	})
}

// Argv returns the launch line. The arguments go where Exec has a place for files, or else at the end.
func (e *Entry) Argv(arguments []string) []string {
	var argv []string
	for _, w := range e.words {
		bare, takesFile := e.expand(w, "")
		switch {
		case w == "%i" && e.Icon != "":
			argv = append(argv, "--icon", e.Icon)
		case takesFile && bare == "":
			argv, arguments = append(argv, arguments...), nil
		case takesFile && len(arguments) > 0:
			filled, _ := e.expand(w, arguments[0])
			argv, arguments = append(argv, filled), arguments[1:]
		case bare != "" || w == "":
			argv = append(argv, bare)
		}
	}
	return append(argv, arguments...)
}

// expand replaces a word's field codes, and reports whether one of them was for a file.
func (e *Entry) expand(w word, file string) (text string, takesFile bool) {
	var out strings.Builder
	for i := 0; i < len(w); i++ {
		if w[i] != '%' || i+1 == len(w) {
			out.WriteByte(w[i])
			continue
		}
		i++
		switch w[i] {
		case '%':
			out.WriteByte('%')
		case 'f', 'F', 'u', 'U':
			out.WriteString(file)
			takesFile = true
		case 'c':
			out.WriteString(e.Name)
		case 'k':
			out.WriteString(e.File)
		case 'i', 'd', 'D', 'n', 'N', 'v', 'm':
		default:
			out.WriteString(string(w[i-1 : i+1]))
		}
	}
	return out.String(), takesFile
}

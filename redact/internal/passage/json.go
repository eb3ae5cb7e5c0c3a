package passage

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// readJSON calls visit for each string in source, which must be valid JSON.
func readJSON(source string, visit func(*Passage)) {
	var p Passage
	key, start := "", 0 // start is 0 between strings
	for i := 0; i < len(source); i++ {
		switch {
		case source[i] == '\\':
			i++
		case source[i] != '"':
		case start == 0:
			start = i + 1
		default:
			p.reset(Text, key)
			p.addEscaped(source, start, i, '\\', decodeJSON, encodeJSON)
			if strings.HasPrefix(strings.TrimLeft(source[i+1:], " \t\r\n"), ":") {
				key = p.String()
				p.Role, p.Name = Key, ""
			}
			visit(&p)
			start = 0
		}
	}
}

func decodeJSON(s string) (text string, size int) {
	// An escape is `\n`, `\u00e9`, or two of the latter for one character.
	for _, size := range []int{2, 6, 12} {
		if size <= len(s) && json.Unmarshal([]byte(`"`+s[:size]+`"`), &text) == nil &&
			utf8.RuneCountInString(text) == 1 && text != string(utf8.RuneError) {
			return text, size
		}
	}
	return s[:1], 1
}

func encodeJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted[1 : len(quoted)-1])
}

package action

import (
	"strconv"
	"strings"
	"unicode"

	"rea/internal/fault"
)

type word struct {
	text   string
	quoted bool
}

func (w word) isTime() bool { return !w.quoted && len(w.text) > 1 && w.text[0] == '@' }

// words is what is left of a line.
type words []word

// next takes the first word, which is empty at the end of the line.
func (ws *words) next() word {
	if len(*ws) == 0 {
		return word{}
	}
	first := (*ws)[0]
	*ws = (*ws)[1:]
	return first
}

// take takes the first word if it is the keyword.
func (ws *words) take(keyword string) bool {
	found := len(*ws) > 0 && !(*ws)[0].quoted && strings.EqualFold((*ws)[0].text, keyword)
	if found {
		ws.next()
	}
	return found
}

// split cuts a line into bare words and quoted strings, up to a comment.
func split(line string) (words, error) {
	var ws words
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" || line[0] == '#' {
			return ws, nil
		}
		if line[0] != '"' {
			end := strings.IndexFunc(line, unicode.IsSpace)
			if end < 0 {
				end = len(line)
			}
			ws, line = append(ws, word{text: line[:end]}), line[end:]
			continue
		}
		quoted, err := strconv.QuotedPrefix(line)
		if err != nil {
			return nil, fault.Invalid("a quoted string is not closed, or has an unknown escape").
				WithHint(`inside quotes, write \" for a quote, \\ for a backslash and \n for Enter`)
		}
		text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		ws, line = append(ws, word{text, true}), line[len(quoted):]
	}
}

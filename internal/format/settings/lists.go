package settings

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// Lists is a file of S-expressions, as in (grid (spacing 10 10)). A list is
// named by its first word, and its other words are its text.
var Lists = reading.Format{
	Name:   "lists",
	Nature: content.Settings,
	Unless: content.AsLines,
	Detect: detectLists,
	Read:   func(s *reading.Source, root *content.Node) { root.Add(s.File.Kept.(*content.Node).Children...) },
	Editor: reading.Rewriting(func(root *content.Node) ([]byte, error) { return appendLists(nil, root), nil }),
}

// detectLists parses the file too. A program in Lisp has the same syntax, but its order counts, so it stays text.
func detectLists(s *reading.Source) bool {
	named := settingsName.MatchString(path.Base(s.Name)) || path.Ext(s.Name) == "" || s.HasExtension(".settings", ".last")
	if !s.IsText() || !named || strings.HasPrefix(path.Base(s.Name), ".") {
		return false
	}
	// words holds those of each open list.
	open, words := []*content.Node{{}}, [][]string{nil}
	for text := string(s.Sniffed.Text); ; {
		var word string
		word, text = nextWord(text)
		depth := len(open) - 1
		switch {
		case word == "":
			s.File.Kept = open[0]
			return depth == 0 && len(open[0].Children) > 0
		case word == "(" && depth == limit.XMLDepth:
			s.Fail(limit.CannotGrade("the lists nest more than %d deep", limit.XMLDepth))
			return false
		case word == "(":
			open, words = append(open, &content.Node{}), append(words, nil)
		case depth == 0 || !s.SpendNodes(1):
			return false
		case word == ")":
			open[depth-1].Add(name(open[depth], words[depth]))
			open, words = open[:depth], words[:depth]
		default:
			words[depth] = append(words[depth], word)
		}
	}
}

// nextWord cuts off a parenthesis, a string with its quotes, or a bare word, and passes over comments.
func nextWord(text string) (word, rest string) {
	for text = strings.TrimLeft(text, " \t\r\n"); text != "" && (text[0] == '#' || text[0] == ';'); text = strings.TrimLeft(text, " \t\r\n") {
		_, text, _ = strings.Cut(text, "\n")
	}
	end := min(1, len(text))
	switch {
	case text == "" || text[0] == '(' || text[0] == ')':
	case text[0] == '"':
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(text))
	default:
		for end < len(text) && strings.IndexByte(" \t\r\n()", text[end]) < 0 {
			end++
		}
	}
	return text[:end], text[end:]
}

// name completes a list. In (tool "pencil" (size 2)), the string says which tool it is, and so is the key too.
func name(list *content.Node, words []string) *content.Node {
	keyed := len(words) > 1 && words[1][0] == '"' && len(list.Children) > 0
	for i, word := range words {
		if text, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			words[i] = text
		} else {
			words[i] = content.SpellNumber(word)
		}
	}
	if list.Name = "item"; len(words) > 0 {
		list.Name, list.Text = words[0], strings.Join(words[1:], " ")
	}
	if keyed {
		list.Key = words[1]
	}
	return list
}

var bare = regexp.MustCompile(`^[\w.-]+$`)

func appendLists(out []byte, parent *content.Node) []byte {
	for _, list := range parent.Children {
		out = fmt.Appendf(out, "(%q", list.Name)
		if bare.MatchString(list.Text) && list.Key == "" {
			out = fmt.Appendf(out, " %s", list.Text)
		} else if list.Text != "" {
			out = fmt.Appendf(out, " %q", list.Text)
		}
		out = append(appendLists(append(out, ' '), list), ")\n"...)
	}
	return out
}

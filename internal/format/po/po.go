// Package po reads a gettext catalogue as its messages, however their lines are wrapped.
package po

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/textfile"
)

// Format is a PO or POT file, read as message[SOURCE]/translation.
var Format = reading.Format{
	Name:   "po",
	Nature: content.Written | content.Shuffles,
	Unless: content.AsLines,
	Detect: func(s *reading.Source) bool { return s.HasExtension(".po", ".pot") && s.IsText() },
	Read:   read,
	Editor: reading.Rewriting(write),
}

const longestKey = 60

// fields gives the name of each keyword, in the order in which a message has them.
var fields = [][2]string{{"msgctxt", "context"}, {"msgid", "source"}, {"msgid_plural", "plural"}, {"msgstr", "translation"}}

// statement is a keyword with its string, or a string that continues the one before.
var statement = regexp.MustCompile(`^(?:(msgctxt|msgid|msgid_plural|msgstr)(?:\[(\d)\])?)?\s*"(.*)"$`)

func read(s *reading.Source, root *content.Node) {
	var m message
	for i, line := range textfile.Lines(s.Sniffed.Text) {
		line = strings.TrimSpace(line)
		match := statement.FindStringSubmatch(line)
		if m.translated && (match == nil || match[1] == "msgctxt" || match[1] == "msgid") {
			m.addTo(root)
			m = message{}
		}
		switch {
		case line == "":
		case strings.HasPrefix(line, "#~"): // An obsolete message takes its comments with it.
			m = message{}
		case line[0] == '#':
			m.comment(line[1:])
		case match == nil || match[1] == "" && m.names == nil:
			s.Fail(limit.Damaged(fmt.Sprintf("line %d is no part of a message", i+1)))
			return
		default:
			m.add(match[1], match[2], match[3])
		}
	}
	if m.translated {
		m.addTo(root)
	}
}

type message struct {
	names []string
	// texts holds the strings of each field.
	texts             [][]string
	comments          []string
	fuzzy, translated bool
}

// comment keeps a translator's own comments. The others are written by tools.
func (m *message) comment(text string) {
	m.fuzzy = m.fuzzy || strings.HasPrefix(text, ",") && strings.Contains(text, "fuzzy")
	if strings.HasPrefix(text, " ") {
		m.comments = append(m.comments, strings.TrimSpace(text))
	}
}

func (m *message) add(keyword, form, quoted string) {
	if at := slices.IndexFunc(fields, func(field [2]string) bool { return field[0] == keyword }); at >= 0 {
		m.names, m.texts = append(m.names, strings.TrimSuffix(fields[at][1]+"-"+form, "-")), append(m.texts, nil)
		m.translated = keyword == "msgstr"
	}
	text, err := strconv.Unquote(`"` + quoted + `"`)
	if err != nil {
		text = quoted
	}
	m.texts[len(m.texts)-1] = append(m.texts[len(m.texts)-1], text)
}

func (m *message) addTo(root *content.Node) {
	node := &content.Node{Name: "message", Traits: content.Record}
	for i, name := range m.names {
		node.AddText(name, strings.Join(m.texts[i], ""))
	}
	source := node.Child("source")
	if source == nil {
		addHeader(root, node.Value())
		return
	}
	node.Key = content.Clip(source.Text, longestKey)
	node.AddText("comment", strings.Join(m.comments, "\n"))
	if m.fuzzy {
		node.AddText("fuzzy", "yes")
	}
	root.Add(node)
}

// addHeader keeps the header in the facet of names, since an editor rewrites it at each save.
func addHeader(root *content.Node, text string) {
	header := content.NewGroup(content.Names, "header")
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, ":"); !strings.HasSuffix(name, "-Date") {
			header.AddIn(content.Names, name, strings.TrimSpace(value))
		}
	}
	root.Add(header)
}

func write(root *content.Node) (out []byte, _ error) {
	for _, node := range root.Children {
		text := func(name string) string { return cmp.Or(node.Child(name), &content.Node{}).Text }
		if node.Name == "header" {
			out = append(out, "msgid \"\"\nmsgstr \"\"\n"...)
			for _, field := range node.Children {
				out = fmt.Appendf(out, "%q\n", field.Name+": "+field.Text+"\n")
			}
			continue
		}
		for line := range strings.Lines(text("comment")) {
			out = fmt.Appendf(out, "\n# %s", strings.TrimSpace(line))
		}
		if text("fuzzy") != "" {
			out = append(out, "\n#, fuzzy"...)
		}
		for _, field := range fields {
			if text(field[1]) != "" || field[0] == "msgid" || field[0] == "msgstr" && text("plural") == "" {
				out = fmt.Appendf(out, "\n%s \"\"\n%q", field[0], text(field[1]))
			}
		}
		for form := range 10 {
			if translation := text(fmt.Sprint("translation-", form)); translation != "" || form == 0 && text("plural") != "" {
				out = fmt.Appendf(out, "\nmsgstr[%d] %q", form, translation)
			}
		}
		out = append(out, '\n')
	}
	return out, nil
}

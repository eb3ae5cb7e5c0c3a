// Package vobject reads iCalendar and vCard, whose records and fields have no order.
package vobject

import (
	"fmt"
	"regexp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/textfile"
)

// Format is a calendar or a file of contacts, read for what it means.
var Format = reading.Format{
	Name:   "vobject",
	Nature: content.Shuffles | content.ByLine,
	Unless: content.ByPaths,
	Detect: detect,
	Read: func(s *reading.Source, root *content.Node) {
		s.Fail(readRecords(root, joinQuotedLines(string(s.Sniffed.Text)), addMeaning))
		simplify(root)
	},
	Editor: reading.Rewriting(write),
}

// Spelled is the same file with each line as it is written.
var Spelled = reading.Format{
	Name:   "vobject",
	Nature: Format.Nature,
	Detect: detect,
	Read: func(s *reading.Source, root *content.Node) {
		s.Fail(readRecords(root, string(s.Sniffed.Text), addSpelled))
	},
	Editor: Format.Editor,
}

var (
	// contentLine is NAME;PARAMETERS:value. A parameter may hold a colon between quotes.
	contentLine = regexp.MustCompile(`(?s)^([^;:]+)(?:;((?:"[^"]*"|[^":])*))?:(.*)`)
	unfolder    = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")
	unescaper   = strings.NewReplacer(`\\`, `\`, `\,`, `,`, `\;`, `;`, `\n`, "\n", `\N`, "\n")
	escaper     = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
)

func detect(s *reading.Source) bool {
	const opening = "begin:v"
	return s.IsText() && strings.EqualFold(string(s.Sniffed.Text[:min(len(s.Sniffed.Text), len(opening))]), opening)
}

func readRecords(root *content.Node, text string, add func(record *content.Node, name, parameters, value string)) error {
	open := []*content.Node{root}
	for _, line := range textfile.Lines([]byte(unfolder.Replace(text))) {
		record, match := open[len(open)-1], contentLine.FindStringSubmatch(line)
		switch {
		case match == nil:
			record.AddText("line", strings.TrimSpace(line))
		case strings.EqualFold(match[1], "begin"):
			if open = append(open, &content.Node{Name: match[3]}); len(open) > limit.XMLDepth {
				return limit.CannotGrade("the records nest more than %d deep", limit.XMLDepth)
			}
			record.Add(open[len(open)-1])
		case strings.EqualFold(match[1], "end"):
			open = open[:max(1, len(open)-1)]
		default:
			add(record, match[1], match[2], match[3])
		}
	}
	return nil
}

func addSpelled(record *content.Node, name, parameters, value string) {
	if value != "" {
		field := &content.Node{Name: name, Key: parameters, Text: unescaper.Replace(value)}
		field.AddField("@parameters", parameters, content.Attribute)
		record.Add(field)
	}
}

func write(root *content.Node) ([]byte, error) { return appendRecords(nil, root), nil }

func appendRecords(out []byte, parent *content.Node) []byte {
	for _, node := range parent.Children {
		head := node.Name
		if parameters := node.Child("@parameters"); parameters != nil && parameters.Text != "" {
			head += ";" + parameters.Text
		}
		if node.Text != "" || head != node.Name {
			out = fmt.Appendf(out, "%s:%s\r\n", head, escaper.Replace(node.Text))
		} else if len(node.Children) > 0 {
			out = fmt.Appendf(appendRecords(fmt.Appendf(out, "BEGIN:%s\r\n", head), node), "END:%s\r\n", head)
		}
	}
	return out
}

// Package text reads any other text as lines.
package text

import (
	"regexp"
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

// Format is plain text.
var Format = reading.Format{
	Name:   "text",
	Nature: content.Written | content.ByLine,
	Detect: (*reading.Source).IsText,
	Read: func(s *reading.Source, root *content.Node) {
		if readLines(root, s.Sniffed.Text); s.Sniffed.Format != sniff.Text {
			s.File.Nature |= content.Revised // It is a note that happens to parse as INI.
		}
	},
	Editor: content.Editor{Apply: reading.EditText(applyLines)},
}

// lineKey finds the name in a line such as `tab_width = 4`, `set tabstop 4`, `\zoom 150` or `width 300`.
var lineKey = regexp.MustCompile(`^[ \t]*(?:([A-Za-z_][A-Za-z0-9_.\-/]*)[ \t]*[=:]|(?:set[ \t]+|\\)([A-Za-z_][A-Za-z0-9_.\-]*)[ \t=]|([a-z_]+)[ \t]+-?\d+$)`)

// readLines keeps each line but the blank ones at the end, which editors add and drop unasked.
func readLines(root *content.Node, text []byte) {
	lines := textfile.Lines(text)
	for len(lines) > 0 && xmltree.Blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	for _, line := range lines {
		node := &content.Node{Name: "line", Text: line, Traits: content.Ordered}
		if match := lineKey.FindStringSubmatch(line[:min(len(line), 80)]); match != nil {
			node.Key = match[1] + match[2] + match[3]
		}
		root.Add(node)
	}
}

func applyLines(text []byte, ops []content.Op) (string, error) {
	lines := reading.NewList(textfile.Lines(text))
	for _, op := range ops {
		if op.Verb != content.Set {
			if err := lines.Rearrange(op, func(n *content.Node) string { return n.Text }); err != nil {
				return "", err
			}
		} else if line := lines.Item(op.At.Index()); line != nil {
			*line = op.Text
		}
	}
	return reading.JoinLines(slices.Concat(lines...), text), nil
}

package content

import (
	"regexp"
	"strings"

	"rea/internal/parse/limit"
	"rea/internal/parse/textfile"
)

// lineKey finds the name in a line such as `tab_width = 4`, `set tabstop 4`, `\zoom 150` or `width 300`.
var lineKey = regexp.MustCompile(`^[ \t]*(?:([A-Za-z_][A-Za-z0-9_.\-/]*)[ \t]*[=:]|(?:set[ \t]+|\\)([A-Za-z_][A-Za-z0-9_.\-]*)[ \t=]|([a-z_]+)[ \t]+-?\d+$)`)

// readLines keeps each line but the blank ones at the end, which editors add and drop unasked.
func readLines(root *Node, text []byte) {
	lines := textfile.Lines(text)
	for len(lines) > 0 && blank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	for _, line := range lines {
		node := &Node{Name: "line", Text: line, Traits: Ordered}
		if match := lineKey.FindStringSubmatch(line[:min(len(line), 80)]); match != nil {
			node.Key = match[1] + match[2] + match[3]
		}
		root.add(node)
	}
}

func readCSV(root *Node, text string) error {
	if strings.Count(text, ",")+strings.Count(text, ";")+strings.Count(text, "\t") > limit.Parts {
		return limit.CannotGrade("the table has more than %d cells", limit.Parts)
	}
	for _, cells := range SplitCSV(text) {
		row := &Node{Name: "row", Traits: Ordered}
		for column, cell := range cells {
			row.addText(columnName(column), cell)
		}
		if !row.Empty() {
			root.add(row)
		}
	}
	return nil
}

// Delimiter returns whichever of comma, semicolon and tab the first line has most of.
func Delimiter(text string) byte {
	first, _, _ := strings.Cut(text, "\n")
	best := ","
	for _, other := range []string{";", "\t"} {
		if strings.Count(first, other) > strings.Count(first, best) {
			best = other
		}
	}
	return best[0]
}

// SplitCSV cuts text into rows of cells. It accepts any text, which Go's and
// Python's own readers do in different ways.
func SplitCSV(text string) [][]string {
	var rows [][]string
	var row []string
	ends := string(Delimiter(text)) + "\n"
	for text = strings.ReplaceAll(text, "\r\n", "\n"); text != ""; {
		quoted, rest := cutQuoted(text)
		end := strings.IndexAny(rest, ends)
		if end < 0 {
			return append(rows, append(row, quoted+rest))
		}
		row, text = append(row, quoted+rest[:end]), rest[end+1:]
		if rest[end] == '\n' || text == "" {
			rows, row = append(rows, row), nil
		}
	}
	return rows
}

// cutQuoted takes a leading "…" off text, in which "" stands for one quote.
func cutQuoted(text string) (quoted, rest string) {
	var pieces []string
	for rest = text; strings.HasPrefix(rest, `"`); {
		var piece string
		piece, rest, _ = strings.Cut(rest[1:], `"`)
		pieces = append(pieces, piece)
	}
	return strings.Join(pieces, `"`), rest
}

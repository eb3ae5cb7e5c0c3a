package edit

import (
	"bytes"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/textfile"
)

// applyFlat edits the formats that are neither XML nor a database.
func applyFlat(format content.Format, data []byte, ops []Op) ([]byte, error) {
	if format == content.Dconf {
		return applyDconf(data, ops)
	}
	apply := map[content.Format]func([]byte, []Op) (string, error){
		content.Text: applyLines, content.CSV: applyCSV, content.Keyfile: applyKeyfile, content.JSON: applyJSON,
		content.VObject: applyVObject,
	}[format]
	text, encoding, ok := textfile.Decode(data)
	if apply == nil || !ok {
		return nil, ErrUnsupported
	}
	edited, err := apply(text, ops)
	if err != nil {
		return nil, err
	}
	return encoding.Encode([]byte(edited))
}

// A list is items under edit. Each keeps its index, whatever is done to the others.
type list[T any] [][]T

func newList[T any](items []T) list[T] {
	l := make(list[T], len(items)+1) // The first slot is for what goes before them all.
	for i := range items {
		l[i+1] = items[i : i+1 : i+1]
	}
	return l
}

// item returns the item that had an index, or nil if it is gone.
func (l list[T]) item(index int) *T {
	if index+1 >= len(l) || len(l[index+1]) == 0 {
		return nil
	}
	return &l[index+1][0]
}

// rearrange does what is the same for any items. An item to restore is made from its node.
func (l list[T]) rearrange(op Op, build func(*content.Node) T) error {
	if op.verb == restore {
		present := slices.DeleteFunc(slices.Clone(op.at.Last().Children), func(n *content.Node) bool { return n.Name != op.other.Last().Name })
		slot := min(neighbour(op.other, present)+1, len(l)-1)
		l[slot] = append(l[slot], build(op.other.Last()))
		return nil
	}
	switch slot := op.at.index() + 1; {
	case slot >= len(l):
		return ErrUnsupported
	case op.verb == remove && len(l[slot]) > 0:
		l[slot] = l[slot][1:]
	case op.verb == duplicate:
		l[slot] = append(l[slot], l[slot]...)
	case op.verb == swap:
		other := op.other.index() + 1
		l[slot], l[other] = l[other], l[slot]
	default:
		return ErrUnsupported
	}
	return nil
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// joinLines ends lines as the old text did.
func joinLines(lines []string, old []byte) string {
	text := strings.Join(lines, lineEnd(old))
	if bytes.HasSuffix(old, []byte("\n")) && len(lines) > 0 {
		text += lineEnd(old)
	}
	return text
}

func applyLines(text []byte, ops []Op) (string, error) {
	lines := newList(textfile.Lines(text))
	for _, op := range ops {
		if op.verb != set {
			if err := lines.rearrange(op, func(n *content.Node) string { return n.Text }); err != nil {
				return "", err
			}
		} else if line := lines.item(op.at.index()); line != nil {
			*line = op.text
		}
	}
	return joinLines(slices.Concat(lines...), text), nil
}

func applyCSV(text []byte, ops []Op) (string, error) {
	// Content has no blank rows, so they are not counted, nor kept.
	rows := newList(slices.DeleteFunc(content.SplitCSV(string(text)), func(row []string) bool { return strings.Join(row, "") == "" }))
	build := func(node *content.Node) (row []string) {
		for _, c := range node.Children {
			row = withCell(row, c.Name, c.Text)
		}
		return row
	}
	for _, op := range ops {
		if op = op.asSet(3); len(op.at) < 3 {
			if err := rows.rearrange(op, build); err != nil {
				return "", err
			}
			continue
		}
		row := rows.item(op.at.Parent().index())
		if row == nil || op.verb != set {
			return "", ErrUnsupported
		}
		*row = withCell(*row, op.at.Last().Name, op.text)
	}
	return joinCSV(slices.Concat(rows...), text, false), nil
}

// asSet words the deleting or restoring of a field, whose path has a length, as giving it a text.
func (op Op) asSet(length int) Op {
	switch {
	case op.verb == remove && len(op.at) == length:
		return Set(op.at, "")
	case op.verb == restore && len(op.other) == length && !op.other.Last().Is(content.Opaque):
		return Set(op.at.To(op.other.Last()), op.other.Last().Text)
	}
	return op
}

func withCell(row []string, letters, text string) []string {
	column, _, _ := content.Address(letters + "1")
	row = append(slices.Clone(row), make([]string, max(0, column+1-len(row)))...)
	row[column] = text
	return row
}

func joinCSV(rows [][]string, old []byte, quoteAll bool) string {
	delimiter := string(content.Delimiter(string(old)))
	var lines []string
	for _, row := range rows {
		cells := slices.Clone(row)
		for i, cell := range cells {
			if quoteAll || strings.ContainsAny(cell, delimiter+"\"\r\n") {
				cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		lines = append(lines, strings.Join(cells, delimiter))
	}
	return joinLines(lines, old)
}

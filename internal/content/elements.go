package content

import (
	"math"
	"strconv"
	"strings"

	"rea/internal/parse/xmltree"
)

// nothing stands for an element that is not there, so that lookups can be chained.
var nothing = &xmltree.Node{}

// local drops a name's namespace prefix.
func local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// child follows the first child with each local name in turn.
func child(element *xmltree.Node, names ...string) *xmltree.Node {
	if len(names) == 0 {
		return element
	}
	for _, c := range element.Children {
		if local(c.Name) == names[0] {
			return child(c, names[1:]...)
		}
	}
	return nothing
}

// children lists the children with a local name.
func children(element *xmltree.Node, name string) []*xmltree.Node {
	var found []*xmltree.Node
	for _, c := range element.Children {
		if local(c.Name) == name {
			found = append(found, c)
		}
	}
	return found
}

// attr returns the first attribute with a local name.
func attr(element *xmltree.Node, name string) string {
	for _, a := range element.Attrs {
		if local(a.Name) == name && !isNamespace(a.Name) {
			return a.Value
		}
	}
	return ""
}

func isNamespace(attribute string) bool {
	return attribute == "xmlns" || strings.HasPrefix(attribute, "xmlns:")
}

// wholeText joins all the text within an element.
func wholeText(element *xmltree.Node) string {
	if element.Name == "" {
		return element.Text
	}
	if len(element.Children) == 1 {
		return wholeText(element.Children[0])
	}
	var text strings.Builder
	for _, c := range element.Children {
		text.WriteString(wholeText(c))
	}
	return text.String()
}

// clip keeps the first characters of a text.
func clip(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}

func blank(text string) bool { return strings.TrimLeft(text, xmltree.Blanks) == "" }

// whole reads up to nine digits, or gives the fallback.
func whole(digits string, fallback int) int {
	if digits == "" || len(digits) > 9 {
		return fallback
	}
	n := 0
	for _, digit := range []byte(digits) {
		if digit < '0' || digit > '9' {
			return fallback
		}
		n = 10*n + int(digit-'0')
	}
	return n
}

// number spells a stored number to 15 digits, as a spreadsheet shows it. Other text is kept.
func number(stored string) string {
	if spelledPlainly(stored) || strings.Trim(stored, "0123456789+-.eE") != "" {
		return stored
	}
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	return spellFloat(value, 15)
}

// spelledPlainly reports whether a number has a few digits, perhaps a point, and no zero to drop at either end.
func spelledPlainly(number string) bool {
	before, after, pointed := strings.Cut(number, ".")
	return len(number) <= 15 && whole(before, 0) > 0 && before[0] != '0' && (!pointed || whole(after, 0)%10 > 0)
}

// spellFloat is C's %.*g, with no negative zero.
func spellFloat(value float64, digits int) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', digits, 64)
}

// columnName spells a column, counted from 0, as A, B, … AA.
func columnName(column int) string {
	letter := "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[column%26:][:1]
	if column < 26 {
		return letter
	}
	return columnName(column/26-1) + letter
}

// cellName spells a cell's address; both count from 0.
func cellName(column, row int) string {
	var buffer [16]byte
	return string(strconv.AppendInt(append(buffer[:0], columnName(column)...), int64(row+1), 10))
}

// Address splits a cell's name into column and row, both counted from 0.
func Address(name string) (column, row int, ok bool) {
	digits := strings.TrimLeftFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	letters := name[:len(name)-len(digits)]
	for _, letter := range letters {
		column = column*26 + int(letter-'A') + 1
	}
	row = whole(digits, 0)
	return column - 1, row - 1, letters != "" && len(letters) <= 3 && row > 0
}

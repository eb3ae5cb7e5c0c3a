package content

import (
	"regexp"
	"strconv"
	"strings"
)

// ByRows returns a tree in which each sheet's cells are grouped as a table's
// are: an ordered "row" for each, which holds A, B and so on. A row is then
// known by what it holds, wherever a sort or a deletion has put it.
func ByRows(root *Node) *Node {
	grouped := *root
	grouped.Children = make([]*Node, len(root.Children))
	for i, child := range root.Children {
		if grouped.Children[i] = child; child.Name == "sheet" {
			grouped.Children[i] = sheetByRows(child)
		}
	}
	return &grouped
}

// mostBlankRows keeps a cell far down a sheet from standing for a million rows.
const mostBlankRows = 100

func sheetByRows(sheet *Node) *Node {
	grouped := *sheet
	grouped.Children = nil
	var row *Node
	last := -1
	for _, child := range sheet.Children {
		_, number, isCell := Address(child.Name)
		if !isCell || child.Is(Formatting) {
			grouped.Children = append(grouped.Children, child)
			continue
		}
		for last = max(last, number-mostBlankRows); last < number; last++ {
			row = &Node{Name: "row", Traits: Ordered}
			grouped.Children = append(grouped.Children, row)
		}
		row.Children = append(row.Children, cellInRow(child))
	}
	return &grouped
}

var rowReference = regexp.MustCompile(`\b(\$?[A-Z]{1,3}\$?)(\d+)\b\(?`)

// cellInRow names a cell by its column. In its formula, the number of its own row
// reads as # and that of any other as *, since both change when rows move.
func cellInRow(cell *Node) *Node {
	renamed := *cell
	renamed.Name = strings.TrimRight(cell.Name, "0123456789")
	if !cell.Is(Computed) {
		return &renamed
	}
	own := cell.Name[len(renamed.Name):]
	renamed.Children = make([]*Node, len(cell.Children))
	for i, child := range cell.Children {
		if renamed.Children[i] = child; child.Name == "formula" {
			formula := *child
			formula.Text = rowReference.ReplaceAllStringFunc(child.Text, func(reference string) string {
				parts := rowReference.FindStringSubmatch(reference)
				switch _, err := strconv.Atoi(reference[len(parts[1]):]); {
				case err != nil: // a function, such as LOG10(
					return reference
				case parts[2] == own:
					return parts[1] + "#"
				}
				return parts[1] + "*"
			})
			renamed.Children[i] = &formula
		}
	}
	return &renamed
}

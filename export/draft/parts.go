package draft

import (
	"fmt"
	"slices"
	"strings"

	"rea/export/internal/change"
	"rea/internal/content"
)

// partsOf names, for each edit to a field, the part of the task that it belongs to. A part
// is what a person would count as one thing to do. An edit that stands alone gets "".
func (w *writer) partsOf(edits []change.Edit) []string {
	parts := make([]string, len(edits))
	blocks, restyled, columns := cellBlocks(edits), w.restyled(), map[string]int{}
	column := func(edit change.Edit) string {
		if record := w.census.Record(edit.Trail); len(record) > 1 && len(record) < len(edit.Trail) && record.Last().Node().Is(content.Ordered) {
			return fmt.Sprintf("%s %s", edit.Kind, edit.Trail[:len(record)+1].Path())
		}
		return ""
	}
	for _, edit := range edits {
		columns[column(edit)]++
	}
	for i, edit := range edits {
		owner := edit.Trail.Owner()
		old, current := owner.Last().Texts()
		isLength := edit.Trail.Last().Node().Type == content.Length // A column's width moves with it.
		switch {
		case w.file.Shifted && !w.file.Rows && (old != current && owner.Last().Node().Is(content.Cell) || blocks[i] != "" || isLength):
			parts[i] = "shift of cells"
		case isLook(edit.Trail) && restyled[owner.Last()] != "":
			parts[i] = "style " + restyled[owner.Last()]
		case isLook(edit.Trail):
			parts[i] = lookPart(edit.Trail, owner)
		case blocks[i] != "":
			parts[i] = blocks[i]
		case edit.Trail.Last().Node().Is(content.Naming):
			parts[i] = fmt.Sprintf("name %p", edit.Trail.Last().Node())
		case w.file.Written() && (edit.Kind != change.Edited || columns[column(edit)] > 2):
			parts[i] = column(edit)
		}
	}
	return parts
}

// lookPart is the same for one look, on however many things. All the lengths of one place, such as a page's margins, go together.
func lookPart(trail, owner change.Trail) string {
	node := trail.Last().Node()
	if node.Type == content.Length && len(trail)-len(owner) > 1 {
		return "lengths of " + trail[:len(trail)-1].Below(owner)
	}
	_, value := trail.Last().Texts()
	return trail.Below(owner) + " " + strings.Join(content.LookValues(value), " ")
}

// restyled gives the new style of each thing whose style was changed, since all its new looks come of that one step.
func (w *writer) restyled() map[change.Pair]string {
	styles := map[change.Pair]string{}
	for _, edit := range w.file.Edits {
		if _, name := edit.Trail.Last().Texts(); edit.Facet()&content.Names != 0 && edit.Facet()&content.Seen == 0 {
			styles[edit.Trail.Owner().Last()] = name
		}
	}
	return styles
}

// cellBlocks names the block of touching cells that each edit lies in. New cells and edited ones make separate blocks.
func cellBlocks(edits []change.Edit) []string {
	type spot struct {
		sheet       change.Pair
		isNew       bool
		column, row int
	}
	spots := map[spot][]int{}
	var order []spot
	for i, edit := range edits {
		at := slices.IndexFunc(edit.Trail, func(pair change.Pair) bool { return pair.Node().Is(content.Cell) })
		if at < 1 || isLook(edit.Trail) {
			continue
		}
		if column, row, ok := content.Address(edit.Trail[at].Node().Name); ok {
			old, _ := edit.Trail[at].Texts()
			s := spot{edit.Trail[at-1], old == "", column, row}
			spots[s], order = append(spots[s], i), append(order, s)
		}
	}
	blocks := make([]string, len(edits))
	for number, start := range order {
		name := fmt.Sprint("cells ", number)
		for waiting := []spot{start}; len(waiting) > 0; waiting = waiting[1:] {
			s := waiting[0]
			if spots[s] == nil {
				continue
			}
			for _, i := range spots[s] {
				blocks[i] = name
			}
			delete(spots, s)
			for _, step := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
				waiting = append(waiting, spot{s.sheet, s.isNew, s.column + step[0], s.row + step[1]})
			}
		}
	}
	return blocks
}

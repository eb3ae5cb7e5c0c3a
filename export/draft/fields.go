package draft

import (
	"maps"
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// fieldGoals writes a check for each part that changes fields, in each thing that holds them.
func (w *writer) fieldGoals(edits []change.Edit) []goal {
	type key struct {
		holder change.Pair
		part   string
	}
	parts, holders := w.partsOf(edits), make([]change.Trail, len(edits))
	siblings := map[key]int{}
	for i, edit := range edits {
		if holders[i] = w.holder(edit.Trail); len(holders[i]) > 1 && parts[i] != "" {
			siblings[key{holders[i][len(holders[i])-2], parts[i]}]++
		}
	}
	var order []int
	groups := map[key][]change.Edit{}
	for i, edit := range edits {
		// The cells of one part share a check on their sheet.
		if holder := holders[i]; len(holder) > 1 && siblings[key{holder[len(holder)-2], parts[i]}] > 2 && !w.census.IsRecord(holder) {
			holders[i] = holder[:len(holder)-1]
		}
		k := key{holders[i].Last(), parts[i]}
		if groups[k] = append(groups[k], edit); len(groups[k]) == 1 {
			order = append(order, i)
		}
	}
	var goals []goal
	for _, i := range order {
		g := w.fieldGoal(holders[i], groups[key{holders[i].Last(), parts[i]}])
		g.part = parts[i]
		goals = append(goals, g)
	}
	return goals
}

// holder cuts a field's trail after its record or, outside any, after the cell or key itself.
func (w *writer) holder(trail change.Trail) change.Trail {
	record := w.census.Record(trail)
	if len(record) > 1 {
		return record
	}
	for i, pair := range trail {
		if old, current := pair.Texts(); old != "" || current != "" || pair.Node().Is(content.Computed|content.Cell) {
			if pair.Node().Type == content.Length {
				return trail[:i] // The other measures of a place are its siblings.
			}
			return trail[:i+1]
		}
	}
	return trail
}

func (w *writer) fieldGoal(holder change.Trail, edits []change.Edit) goal {
	g := w.goal("content_equals", w.place(holder))
	fields := map[string]check.Text{}
	for _, edit := range edits {
		maps.Copy(fields, w.wantedFields(edit.Trail, holder))
		// A formula may be spelled in many ways, so its result is what is checked.
		if cell := edit.Trail[:len(edit.Trail)-1]; len(cell) >= len(holder) && cell.Last().Node().Is(content.Computed) && !isLook(edit.Trail) {
			fields[cell.Below(holder)] = w.wanted(cell)
		}
	}
	for _, edit := range edits {
		maps.Copy(fields, w.roughly(edit, holder))
	}
	g.spare[0].Fields = slices.Sorted(maps.Keys(fields))
	if own, ok := fields["."]; ok && holder.Last().New == nil && len(holder) > 1 && own.AnyOf == nil {
		return w.goal("content_absent", w.place(holder))
	}
	if own, ok := fields["."]; ok {
		g.Check = g.WithWanted(own)
		delete(fields, ".")
	}
	if len(fields) > 0 {
		g.Fields = fields
	}
	return g
}

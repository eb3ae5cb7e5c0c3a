package draft

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// added writes a check that finds a new record by its fields, and further ones for what it has several of.
func (w *writer) added(edit change.Edit) []goal {
	if copied := w.packedCopy(edit); copied != nil {
		return copied
	}
	trail, node := edit.Trail, edit.Trail.Last().New
	name := nameOf(node)
	if name != nil { // Its name is one of its fields, and is left free unless the prompt gives it.
		nameless := *node
		nameless.Key = ""
		trail = trail[:len(trail)-1].To(nil, &nameless)
	}
	g, repeated := w.present(w.placeWithin(trail), trail, edit)
	g.Equals = new(w.scope(trail).count(1, g.Place().Where))
	if node.Is(content.Ordered) && *g.Equals == 1 && !isDrawing(node) && (name == nil || w.wasPlaced(edit.Trail, name)) {
		g.Position = w.scope(trail)[1].Position(node)
	}
	if isDrawing(node) || node.Is(content.Formatting) {
		g.Only = nil
	}
	w.spareOtherResult(g, edit)
	rows, repeated := w.rowsWithin(g, edit, repeated)
	goals := slices.Concat([]goal{g}, w.countsWithin(g, node), rows, w.presentWithin(g, trail, repeated))
	part, regroups := fmt.Sprintf("new %p", node), edit.Regroups()
	for i := range goals {
		goals[i].part, goals[i].holdsKept = part, regroups
	}
	return goals
}

// spareOtherResult keeps a new row of totals from counting as harm where another part is
// left undone, and its formulas therefore give other results.
func (w *writer) spareOtherResult(g goal, edit change.Edit) {
	place, computed := g.Place(), false
	for _, cell := range edit.Trail.Last().New.Children {
		if cell.Is(content.Computed) {
			computed = true
			delete(place.Where, cell.Name)
		}
	}
	if !computed || !w.file.Rows {
		return
	}
	before, _ := w.analysis.Neighbours(edit.Trail)
	for _, row := range before {
		for _, cell := range row.Children {
			if edit.Trail.Last().New.Child(cell.Name) == nil {
				place.Where[cell.Name] = check.Text{}
			}
		}
	}
	if s := w.scope(edit.Trail); s.count(0, place.Where) == 0 && s.count(1, place.Where) == 1 {
		place.Nth = 1
		w.spared = append(w.spared, place)
	}
}

func nameOf(node *content.Node) *content.Node {
	if at := slices.IndexFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Naming) }); at >= 0 {
		return node.Children[at]
	}
	return nil
}

// wasPlaced reports whether a new sheet's position was asked for, and not left to the application: the
// prompt names both it and its neighbour, and it is a copy or stands before that neighbour.
func (w *writer) wasPlaced(trail change.Trail, name *content.Node) bool {
	before, after := w.analysis.Neighbours(trail)
	named := func(sheet *content.Node) bool { return nameOf(sheet) != nil && w.analysis.Prompt.Gives(nameOf(sheet)) }
	copied := func(sheet *content.Node) bool { return named(sheet) && sheet.Identity() == trail.Last().New.Identity() }
	return w.analysis.Prompt.Gives(name) && (slices.ContainsFunc(after, named) || slices.ContainsFunc(before, copied))
}

// isDrawing reports whether the application places a thing, as it does a chart or a picture.
// It offers a title and the like for such a thing too, which an agent may take or leave.
func isDrawing(node *content.Node) bool {
	return nameOf(node) == nil && slices.ContainsFunc(node.Children, func(c *content.Node) bool {
		return c.Is(content.Chosen) && c.Facet&content.Layout != 0
	})
}

// countsWithin asks that a new thing has as many rows, series or boxes as the demonstration's.
func (w *writer) countsWithin(g goal, node *content.Node) []goal {
	counts := map[string]int{}
	for _, c := range node.Children {
		if (w.file.Is(content.Rich) || w.file.Written()) && (c.Is(content.Record|content.Ordered) || isDrawing(c)) && !c.Is(content.Chosen|content.Derived|content.Formatting) {
			counts[content.Spell(c.Name, "")] = len(new(content.Finder).At(node, content.Spell(c.Name, "")))
		}
	}
	var goals []goal
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		count := w.goal("content_present", check.Place{In: new(g.Place()), At: name})
		count.Equals, count.spare = new(counts[name]**g.Equals), nil
		goals = append(goals, count)
	}
	return goals
}

// mostRows is how many rows of a new table get a check each. The texts of a longer one are asked for in any order.
const mostRows = 200

// rowsWithin pins each row of a new table, or each series of a chart, at its position. It returns the fields that are in none.
func (w *writer) rowsWithin(g goal, edit change.Edit, repeated []change.Edit) (goals []goal, others []change.Edit) {
	node, depth := edit.Trail.Last().New, len(edit.Trail)
	rows := slices.DeleteFunc(slices.Clone(node.Children), func(c *content.Node) bool {
		return !c.Is(content.Ordered) || c.Is(content.Formatting) || c.Text != ""
	})
	if *g.Equals != 1 || len(rows) < 2 || len(rows) > mostRows {
		return nil, repeated
	}
	wanted, blanks := map[*content.Node]map[string]check.Text{}, map[string]check.Text{}
	for _, row := range rows {
		wanted[row] = map[string]check.Text{}
	}
	for _, field := range edit.Fields {
		if len(field.Trail) > depth && field.Goal && wanted[field.Trail[depth].New] != nil {
			maps.Copy(wanted[field.Trail[depth].New], w.wantedFields(field.Trail, field.Trail[:depth+1]))
			if len(field.Trail) == depth+2 {
				blanks[field.Trail.Below(field.Trail[:depth+1])] = check.Text{}
			}
		}
	}
	for _, row := range rows {
		at := content.Trail{node, row}
		within := w.goal("content_equals", check.Place{In: new(g.Place()), At: content.Spell(row.Name, ""), Nth: at.Index() + 1})
		within.Fields, within.spare = maps.Clone(blanks), nil
		for _, c := range row.Children {
			if c.Text != "" { // It is either wanted or free.
				delete(within.Fields, content.Spell(c.Name, c.Key))
			}
		}
		if maps.Copy(within.Fields, wanted[row]); len(within.Fields) > 0 {
			goals = append(goals, within)
		}
	}
	return goals, slices.DeleteFunc(repeated, func(field change.Edit) bool { return wanted[field.Trail[depth].New] != nil })
}

// presentWithin asks for further fields in the thing that a goal finds.
func (w *writer) presentWithin(g goal, trail change.Trail, fields []change.Edit) []goal {
	var goals []goal
	for _, field := range fields {
		within := check.Place{In: new(g.Place()), At: field.Trail.Below(trail), Where: map[string]check.Text{".": w.wanted(field.Trail)}}
		goals = append(goals, w.goal("content_present", within))
	}
	return goals
}

// present asks for a thing with the fields of an added one, and returns those whose path was already taken.
func (w *writer) present(place check.Place, trail change.Trail, edit change.Edit) (g goal, repeated []change.Edit) {
	place.Where = map[string]check.Text{}
	free := []string{}
	fields := edit.Fields
	if fields == nil {
		fields = []change.Edit{edit}
	}
	for _, field := range fields {
		name := field.Trail.Below(trail)
		_, taken := place.Where[name]
		switch {
		case field.Goal && taken:
			repeated = append(repeated, field)
		case field.Goal:
			maps.Copy(place.Where, w.wantedFields(field.Trail, trail))
		case !isLook(field.Trail):
			free = union(free, []string{name})
		}
	}
	if len(place.Where) == 0 && trail.Last().New.Value() == "" {
		place.Where["."] = check.Text{}
	}
	g = w.goal("content_present", place)
	g.Only = &free
	return g, repeated
}

// namedAtRandom finds a new file by what is in it.
func (w *writer) namedAtRandom() []goal {
	root := change.Trail{{Old: &content.Node{}, New: w.file.New.Root}}
	whole := change.Edit{Fields: []change.Edit{}}
	for _, edit := range w.file.Edits {
		whole.Fields = append(whole.Fields, slices.DeleteFunc(goalFields(edit), func(field change.Edit) bool { return !field.Goal })...)
	}
	g, repeated := w.present(check.Place{At: "file"}, root, whole)
	g.Only = nil
	goals := append([]goal{g}, w.presentWithin(g, root, repeated)...)
	for i := range goals {
		goals[i].File, goals[i].Named, goals[i].spare = path.Dir(w.file.Name), w.file.Pattern, nil
	}
	return goals
}

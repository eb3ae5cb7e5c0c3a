package draft

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// A writer turns one file's edits into checks.
type writer struct {
	file     *change.File
	analysis *change.Analysis
	census   change.Census
	places   map[change.Pair]check.Place
	scopes   map[scopeKey]*scope
	noisy    map[*content.Node]bool
	// covered holds the things that goals decide, whose looks the guard still watches.
	covered []*content.Node
	// kept holds the guards on what goals cover.
	kept []check.Check
}

func (w *writer) goal(kind string, place check.Place) goal {
	return goal{Check: check.Check{Kind: kind, File: w.file.Name, Rows: w.file.Rows}.WithPlace(place), spare: []check.Place{place}}
}

func (w *writer) goals() []goal {
	var goals []goal
	var fields, prose []change.Edit
	twinned := w.twinnedLists()
	for _, edit := range w.file.Edits {
		if !edit.Goal {
			continue
		}
		w.cover(edit)
		node := edit.Trail.Last().Node()
		switch listed := w.listed(edit.Trail); {
		case listed != nil && !isLook(edit.Trail) && twinned[w.scope(listed)]:
			prose = append(prose, change.Edit{Trail: listed})
		case edit.Kind == change.Moved:
			goals = append(goals, w.moved(edit.Trail))
		case w.isPassage(edit.Trail):
			prose = append(prose, edit)
			fields = append(fields, looksOfNewProse(edit)...)
		case edit.Kind == change.Edited:
			fields = append(fields, edit)
		case node.Text != "" && !w.census.IsRecord(edit.Trail) && !node.Is(content.Opaque):
			fields = append(fields, goalFields(edit)...)
		case edit.Kind == change.Added:
			goals = append(goals, w.added(edit)...)
		default:
			goals = append(goals, w.removed(edit.Trail))
		}
	}
	all := slices.Concat(w.passages(prose), w.fieldGoals(fields), goals)
	// Twins, such as two new blank paragraphs, are counted by one check.
	return slices.CompactFunc(all, func(a, b goal) bool { return reflect.DeepEqual(a.Check, b.Check) })
}

// isLook reports whether a trail leads into formatting.
func isLook(trail change.Trail) bool { return len(trail.Owner()) < len(trail) }

// goalFields lists the texts of an added or removed thing that the task is about.
func goalFields(edit change.Edit) []change.Edit {
	if edit.Fields == nil {
		return []change.Edit{edit}
	}
	return slices.DeleteFunc(slices.Clone(edit.Fields), func(field change.Edit) bool { return !field.Goal })
}

// moved pins a thing's position. All the moves within one list are one part, as in a sort.
func (w *writer) moved(trail change.Trail) goal {
	g := w.goal("content_equals", w.place(trail))
	g.Position, g.part = w.position(trail), "order of "+trail[:len(trail)-1].Path()
	return g
}

// added writes a check that finds a new record by its fields, and further ones for the fields that it has several of.
func (w *writer) added(edit change.Edit) []goal {
	if copied := w.packedCopy(edit); copied != nil {
		return copied
	}
	trail, node := edit.Trail, edit.Trail.Last().New
	hasName := slices.ContainsFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Naming) })
	if hasName { // Its name is one of its fields, and is left free unless the prompt gives it.
		nameless := *node
		nameless.Key = ""
		trail = trail[:len(trail)-1].To(nil, &nameless)
	}
	g, repeated := w.present(w.placeWithin(trail), trail, edit)
	g.Equals = new(w.scope(trail).count(1, g.Place().Where))
	if node.Is(content.Ordered) && *g.Equals == 1 && !hasName && !isDrawing(node) {
		g.Position = w.position(trail)
	}
	goals := append([]goal{g}, w.presentWithin(g, trail, repeated)...)
	if isDrawing(node) {
		goals[0].Only = nil
		goals = append(goals, w.countsWithin(g, node)...)
	}
	for i := range goals {
		goals[i].part = fmt.Sprintf("new %p", node)
	}
	return goals
}

// isDrawing reports whether the application places a thing, as it does a chart or a picture.
// It offers a title and the like for such a thing too, which an agent may take or leave.
func isDrawing(node *content.Node) bool {
	return slices.ContainsFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Chosen) && c.Facet&content.Layout != 0 })
}

// countsWithin asks that a new drawing has as many of its listed things, such as a chart's series, as the demonstration's.
func (w *writer) countsWithin(g goal, node *content.Node) []goal {
	counts := map[string]int{}
	for _, c := range node.Children {
		if c.Is(content.Record) && !c.Is(content.Chosen|content.Derived|content.Formatting) {
			counts[content.Spell(c.Name, "")]++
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

func (w *writer) removed(trail change.Trail) goal {
	place := w.place(trail)
	if left := w.scope(trail).count(1, place.Where); left > 0 && w.census.IsRecord(trail) {
		place.Nth = 0
		for _, c := range w.clues(trail) {
			narrower := maps.Clone(place.Where)
			if _, taken := narrower[c.field]; narrower != nil && !taken {
				if narrower[c.field] = c.wanted; w.scope(trail).count(1, narrower) == left {
					place.Where = narrower // The guard leaves these twins to the goal, so it asks for all of their fields.
				}
			}
		}
		g := w.goal("content_present", place)
		g.Equals, g.holdsKept = &left, !w.file.Rows
		return g
	}
	return w.goal("content_absent", place)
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

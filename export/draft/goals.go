package draft

import (
	"maps"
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
	// spared holds the places at which a part that is only half right is no harm.
	spared []check.Place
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
		case node.Text != "" && !w.census.IsRecord(edit.Trail) && !node.Is(content.Opaque) && !w.mayRepeat(edit):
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

// mayRepeat reports whether a new thing in an office document, such as a picture or a comment, is one that could be added twice.
func (w *writer) mayRepeat(edit change.Edit) bool {
	node, parent := edit.Trail.Last().Node(), edit.Trail[len(edit.Trail)-2].Node()
	return edit.Kind == change.Added && w.file.Is(content.Rich) && !isLook(edit.Trail) &&
		!node.Is(content.Cell) && !parent.Is(content.Cell|content.Computed) && parent.Name != "row" && !isDrawing(parent)
}

// isLook reports whether a trail leads into formatting.
func isLook(trail change.Trail) bool { return len(trail.Owner()) < len(trail) }

// goalFields lists the texts of an added or removed thing that the task is about.
func goalFields(edit change.Edit) []change.Edit {
	if edit.Fields == nil {
		return []change.Edit{edit}
	}
	return slices.DeleteFunc(slices.Clone(edit.Fields), func(field change.Edit) bool {
		return !field.Goal || edit.Kind == change.Removed && isLook(field.Trail) && !isLook(edit.Trail) // Its look goes with it.
	})
}

// moved pins a thing's position. All the moves within one list are one part, as in a sort.
func (w *writer) moved(trail change.Trail) goal {
	g := w.goal("content_equals", w.place(trail))
	g.Position, g.part = w.position(trail), "order of "+trail[:len(trail)-1].Path()
	return g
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

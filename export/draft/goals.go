package draft

import (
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
}

func (w *writer) goal(kind string, place check.Place) goal {
	return goal{Check: check.Check{Kind: kind, File: w.file.Name}.WithPlace(place), spare: []check.Place{place}}
}

func (w *writer) goals() []goal {
	var goals []goal
	var fields, prose []change.Edit
	twinned := w.twinnedLists()
	for _, edit := range w.file.Edits {
		node := edit.Trail.Last().Node()
		switch listed := w.listed(edit.Trail); {
		case !edit.Goal:
		case listed != nil && twinned[w.scope(listed)]:
			prose = append(prose, change.Edit{Trail: listed})
		case edit.Kind == change.Moved:
			goals = append(goals, w.moved(edit.Trail))
		case w.isPassage(edit.Trail):
			prose = append(prose, edit)
			goals = append(goals, w.looksOfNewProse(edit)...)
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

// goalFields lists the texts of an added or removed thing that the task is about.
func goalFields(edit change.Edit) []change.Edit {
	if edit.Fields == nil {
		return []change.Edit{edit}
	}
	return slices.DeleteFunc(slices.Clone(edit.Fields), func(field change.Edit) bool { return !field.Goal })
}

// separateGoals is how many changed fields of one group get a check each, and so a share of the score.
const separateGoals = 12

// fieldGoals writes one check for each record whose fields changed, and for each cell or setting.
func (w *writer) fieldGoals(edits []change.Edit) []goal {
	siblings := map[change.Pair]int{}
	for _, edit := range edits {
		if holder := w.holder(edit.Trail); len(holder) > 1 {
			siblings[holder[len(holder)-2]]++
		}
	}
	var holders []change.Trail
	groups := map[change.Pair][]change.Edit{}
	for _, edit := range edits {
		holder := w.holder(edit.Trail)
		if len(holder) > 1 && !w.census.IsRecord(holder) && siblings[holder[len(holder)-2]] > separateGoals {
			holder = holder[:len(holder)-1]
		}
		if groups[holder.Last()] == nil {
			holders = append(holders, holder)
		}
		groups[holder.Last()] = append(groups[holder.Last()], edit)
	}
	var goals []goal
	for _, holder := range holders {
		goals = append(goals, w.fieldGoal(holder, groups[holder.Last()]))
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
		if old, current := pair.Texts(); old != "" || current != "" || pair.Node().Is(content.Computed) {
			return trail[:i+1]
		}
	}
	return trail
}

func (w *writer) fieldGoal(holder change.Trail, edits []change.Edit) goal {
	g := w.goal("content_equals", w.place(holder))
	fields := map[string]check.Text{}
	for _, edit := range edits {
		fields[edit.Trail.Below(holder)] = w.wanted(edit.Trail)
		// A formula may be spelled in many ways, so its result is what is checked.
		if cell := edit.Trail[:len(edit.Trail)-1]; len(cell) >= len(holder) && cell.Last().Node().Is(content.Computed) {
			fields[cell.Below(holder)] = w.wanted(cell)
		}
	}
	g.spare[0].Fields = slices.Sorted(maps.Keys(fields))
	if holder.Last().New == nil && len(holder) > 1 && fields["."].AnyOf == nil {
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

func (w *writer) moved(trail change.Trail) goal {
	g := w.goal("content_equals", w.place(trail))
	g.Position = w.position(trail)
	return g
}

// placing are the words by which a prompt says where a new thing goes.
var placing = []string{"after", "before", "first", "last", "end", "top", "bottom", "above", "below", "between", "under", "beginning", "start", "second", "third"}

// added writes a check that finds a new record by its fields, and further ones for the fields that it has several of.
func (w *writer) added(edit change.Edit) []goal {
	trail := edit.Trail
	place := w.placeWithin(trail)
	g, repeated := w.present(place, trail, edit)
	g.Equals = new(w.scope(trail).count(1, g.Place().Where))
	if trail.Last().New.Is(content.Ordered) && *g.Equals == 1 && (len(w.analysis.Said) == 0 || w.analysis.Said.Any(placing...)) {
		g.Position = w.position(trail)
	}
	return append([]goal{g}, w.presentWithin(g, trail, repeated)...)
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
			place.Where[name] = w.wanted(field.Trail)
		case !field.Trail.Last().Node().Is(content.Formatting):
			free = union(free, []string{name})
		}
	}
	if len(place.Where) == 0 {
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
		g := w.goal("content_present", place)
		g.Equals = &left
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

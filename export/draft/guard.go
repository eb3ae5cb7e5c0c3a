package draft

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// guard keeps all of a file but its goals, and the edits that are no part of the task.
func (w *writer) guard() check.Check {
	c := check.Check{Kind: "unchanged", File: w.file.Name, From: w.file.From, Rows: w.file.Rows}
	w.watchLooks(&c)
	ignored := w.analysis.Ignored(w.file)
	c.Ignore, c.Defaults, c.MayAdd = ignored.Patterns(), w.defaults(ignored), w.mayAdd()
	var exceptions exceptions
	for _, place := range w.spared {
		exceptions.add(place)
	}
	if w.file.FreesBlanks {
		exceptions.add(check.Place{At: "blank"})
	}
	alike := map[string]int{} // how many edits that are no goals have a path
	for _, edit := range w.file.Edits {
		if !edit.Goal {
			alike[edit.Trail.Path()]++
		}
	}
	for _, edit := range w.file.Edits {
		node := edit.Trail.Last().Node()
		switch {
		case edit.Goal:
			if place, ok := renumbered(edit); ok && !w.editsNamesake(edit) {
				exceptions.add(place)
			}
		case ignored.Covers(edit.Trail) || w.file.SpellsDefault(edit.Trail) || node.Is(content.Derived) || edit.Why == change.FollowsText:
		case edit.Kind == change.Moved:
			c.AnyOrder = c.AnyOrder || node.Is(content.Ordered)
		case isLook(edit.Trail):
			if watched := c.Formatting || c.Facets != nil && edit.Facet()&content.Seen != 0; watched {
				exceptions.add(check.Place{At: edit.Trail.Path()})
			}
		case edit.Why == change.ByPlainSave && edit.Kind == change.Edited && change.Wordy(node.Text):
			// The guard accepts what the plain save has there.
		default:
			exceptions.add(w.exception(edit, alike[edit.Trail.Path()] > separateGuards))
		}
	}
	edited := map[string]bool{} // An edited path is a goal, or has its own exception.
	for _, edit := range w.file.Edits {
		if w.file.Varying != nil {
			edited[edit.Trail.Path()] = true
		}
	}
	for _, path := range w.file.Varying {
		if !edited[path] {
			exceptions.add(check.Place{At: path})
		}
	}
	c.Except = exceptions.places
	return c
}

// mayAdd names what an application may add to its own file on another route than the demonstration's:
// among settings a note of how a window was left, and in a database a row of a table that keeps traces of the route.
func (w *writer) mayAdd() []string {
	if w.file.Class >= change.Settings {
		return slices.DeleteFunc(append(change.WindowWords(), w.leftOpen()...), func(word string) bool { return w.analysis.InsistsOnWord(w.file, word) })
	}
	if w.file.Class != change.Records || !w.file.Is(content.Store) || !w.file.Goal {
		return nil
	}
	tables := []string{"*history", "*visits"}
	for _, edit := range w.file.Edits {
		if len(edit.Trail) == 3 && edit.Kind == change.Added && !edit.Goal {
			tables = union(tables, []string{edit.Trail[1].Node().Name})
		}
	}
	return tables
}

// defaults lists the settings that a guard reads and the seed leaves unset. One
// that is ticked and unticked is written out, and yet is as it was.
func (w *writer) defaults(ignored change.Ignored) map[string]string {
	var finder content.Finder
	defaults := maps.Clone(w.file.Defaults)
	maps.DeleteFunc(defaults, func(path, text string) bool {
		set := finder.At(change.RootOf(w.file.Old), path)
		return len(set) > 0 && set[0].Text != text ||
			slices.ContainsFunc(strings.Split(path, "/"), func(step string) bool { return ignored[step] })
	})
	return defaults
}

// restless is how many exceptions show that an application rewrites a file of settings as it pleases.
const restless = 6

// guards keeps a whole file or, if it is restless, the groups of settings that the goals are in.
func (w *writer) guards() []check.Check {
	whole := w.guard()
	if w.file.Sorted { // The goals decide the order, and so this keeps a lost row from earning anything.
		return []check.Check{whole, {Kind: "unchanged", File: w.file.Name, Rows: true, At: "sheet/row", AnyOrder: true}}
	}
	if len(whole.Except) <= restless && !w.file.Grows || w.file.Class < change.Settings && w.file.Old != nil || w.file.Written() {
		return []check.Check{whole}
	}
	var guards []check.Check
	guarded := map[string]bool{}
	for _, edit := range w.file.Edits {
		if !edit.Goal {
			continue
		}
		if len(edit.Trail) == 2 && w.file.Is(content.Settings) && !w.file.Grows { // The file is the setting's group.
			return []check.Check{whole}
		}
		group := edit.Trail[:max(2, len(edit.Trail)-1)]
		if record := w.census.Record(group); len(record) > 1 {
			group = record
		}
		part := whole
		if part.At = group.Path(); !guarded[part.At] {
			part.Except = slices.DeleteFunc(slices.Clone(whole.Except), func(p check.Place) bool { return !overlaps(p, part.At) })
			guards, guarded[part.At] = append(guards, part), true
		}
	}
	return guards
}

// overlaps reports whether a place may lie within a path.
func overlaps(place check.Place, path string) bool {
	for place.In != nil {
		place = *place.In
	}
	return strings.HasPrefix(place.At, path) || strings.HasPrefix(path, place.At)
}

// exception spares one edit: in its own record where it follows from the task, and
// in every record where it is the application's doing or is widespread.
func (w *writer) exception(edit change.Edit, widespread bool) check.Place {
	trail := edit.Trail
	record := w.census.Record(trail)
	whole := len(record) == len(trail) && edit.Kind != change.Edited
	switch {
	case w.isPassage(trail) && w.rewritten():
		return check.Place{At: trail.Path()}
	case w.isPassage(trail):
		return check.Place{At: trail.Path(), Where: map[string]check.Text{".": likeLine(trail.Last().Texts())}}
	case len(record) == 1 || widespread || w.file.Class >= change.Settings && trail.Last().Node().Key != "":
		return check.Place{At: trail.Path()}
	case whole && edit.Kind == change.Added:
		return w.strayRecord(edit)
	case edit.Standing >= change.Own:
		return check.Place{At: trail.Path()}
	}
	place := w.place(record)
	if !whole {
		place.Fields = []string{trail.Below(record)}
	}
	return place
}

// rewritten reports whether an application wrote so much of its own file anew that no guard could list the lines.
func (w *writer) rewritten() bool {
	const mostListed = 200
	return w.file.Class != change.Document && len(w.file.Edits) > mostListed
}

// renumbered spares the numbers of an added or removed record's siblings, since some ways of doing it close the gap.
func renumbered(edit change.Edit) (check.Place, bool) {
	number, family := edit.Numbering()
	if number == nil {
		return check.Place{}, false
	}
	place := check.Place{At: edit.Trail.Path(), Fields: []string{number.Trail.Below(edit.Trail)}}
	for _, field := range family {
		if place.Where == nil {
			place.Where = map[string]check.Text{}
		}
		place.Where[field.Trail.Below(edit.Trail)] = check.Text{Value: field.Trail.Last().Node().Text}
	}
	return place, true
}

// editsNamesake reports whether a goal edits a record of this kind, which may move it into or out of a family.
func (w *writer) editsNamesake(record change.Edit) bool {
	within := record.Trail.Path() + "/"
	return slices.ContainsFunc(w.file.Edits, func(edit change.Edit) bool {
		return edit.Goal && edit.Kind == change.Edited && strings.HasPrefix(edit.Trail.Path(), within)
	})
}

// strayRecord spares a new record that is no part of the task, by those of its fields that another run would repeat.
func (w *writer) strayRecord(edit change.Edit) check.Place {
	place := check.Place{At: edit.Trail.Path(), Where: map[string]check.Text{}}
	for _, field := range edit.Fields {
		if field.Standing <= change.Plain {
			place.Where[field.Trail.Below(edit.Trail)] = w.wanted(field.Trail)
		}
	}
	if len(place.Where) == 0 {
		return check.Place{At: place.At}
	}
	// A namesake that holds more than the new record does is not like it.
	for _, other := range w.scope(edit.Trail).matching(1, place.Where) {
		for _, c := range other.Children {
			if edit.Trail.Last().New.Child(c.Name) == nil {
				place.Where[content.Spell(c.Name, "")] = check.Text{}
			}
		}
	}
	return place
}

var digits = regexp.MustCompile(`\d`)

// likeLine accepts a line that starts as these two do, up to where a stamp in it may begin.
func likeLine(old, current string) check.Text {
	start := cmp.Or(current, old)
	for old != "" && !strings.HasPrefix(old, start) {
		_, size := utf8.DecodeLastRuneInString(start)
		start = start[:len(start)-size]
	}
	if at := digits.FindStringIndex(start); at != nil {
		start = start[:at[0]]
	}
	if len(start) < 4 || len(start) > 200 {
		return either(check.Text{Value: cmp.Or(old, current)}, check.Text{Value: cmp.Or(current, old)})
	}
	return check.Text{Matches: regexp.QuoteMeta(start) + ".*"}
}

// exceptions gathers places, and joins the fields of those that are the same.
type exceptions struct {
	places []check.Place
	index  map[string]int
}

func (e *exceptions) add(place check.Place) {
	whole := place
	whole.Fields = nil
	spelled, _ := json.Marshal([]any{whole, place.Fields == nil}) // Plain data always encodes.
	if at, ok := e.index[string(spelled)]; ok {
		e.places[at].Fields = union(slices.Clone(e.places[at].Fields), place.Fields)
		return
	}
	if e.index == nil {
		e.index = map[string]int{}
	}
	e.index[string(spelled)], e.places = len(e.places), append(e.places, place)
}

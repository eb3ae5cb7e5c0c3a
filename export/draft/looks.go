package draft

import (
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// watchLooks makes a guard see all that a person sees of an office document. In any
// other file, and in one that the task makes, it sees formatting only if the task changes some.
func (w *writer) watchLooks(c *check.Check) {
	if !w.file.Is(content.Rich) {
		c.Formatting = w.file.Facets() != 0
		return
	}
	c.Facets = w.guarded().Names()
	if len(w.covered) > 0 && c.Facets != nil {
		c.Looks = w.allowedLooks()
	}
}

func (w *writer) guarded() content.Facets {
	switch {
	case w.file.Old == nil:
		return 0
	case !w.file.Measured:
		return content.Seen &^ content.Rest // Only a plain save tells what the application makes of that.
	}
	return content.Seen
}

// unguarded names the facets that goals must ask for themselves, so as to see the tree that they were drafted from.
func (w *writer) unguarded() []string {
	if !w.file.Is(content.Rich) {
		return nil
	}
	return ((content.Seen&^content.Rest | w.file.Facets()) &^ (w.guarded() | content.Basic)).Names()
}

// cover notes the things that a goal decides, and those from which a new one may take its look.
func (w *writer) cover(edit change.Edit) {
	if !w.file.Is(content.Rich) || isLook(edit.Trail) || edit.Kind == change.Moved {
		return
	}
	trail := edit.Trail
	if len(trail) > 2 && trail[len(trail)-2].Node().Is(content.Cell|content.Computed) {
		trail = trail[:len(trail)-1]
	}
	w.covered = append(w.covered, trail.Last().Old, trail.Last().New)
	if old, _ := trail.Last().Texts(); old == "" && trail.Last().New != nil && len(w.covered) < mostCovered {
		before, after := w.analysis.Neighbours(trail)
		w.covered = append(append(w.covered, before...), after...)
	}
}

// mostCovered bounds the search for neighbours, whose looks repeat long before.
const mostCovered = 10_000

// allowedLooks lists, by property, the values that the covered things have before and after the demonstration.
func (w *writer) allowedLooks() map[string][]string {
	looks := map[string][]string{}
	for _, thing := range w.covered {
		if thing == nil {
			continue
		}
		for node := range check.LooksOf(thing) {
			looks[node.Name] = union(looks[node.Name], content.LookValues(node.Text))
		}
	}
	for _, edit := range w.file.Edits {
		for _, field := range edit.Fields {
			if edit.Goal && field.Why == change.ShownAsTyped {
				looks[field.Trail.Last().New.Name] = []string{check.AnyLook}
			}
		}
	}
	for _, values := range looks {
		slices.Sort(values)
	}
	return looks
}

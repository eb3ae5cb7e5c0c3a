package audit

import (
	"fmt"
	"slices"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
)

// attackLook undoes the formatting that a trail leads to, and gives it to another text.
func (s *subject) attackLook(property change.Trail) {
	trail := property[:slices.IndexFunc(property, func(p change.Pair) bool { return p.Node().Is(content.Formatting) })]
	name := property.Last().Node().Name
	if trail.Last().New == nil || trail.Last().New.Text == "" {
		return
	}
	at := inEnd(trail)
	others := slices.DeleteFunc(s.users(s.shapeOf(trail), sample), func(t text) bool { return lookOf(t.node, name) == lookOf(at.Last(), name) })
	var undo edit.Op
	switch {
	case trail.Last().Old != nil:
		undo = edit.Restyle(at, s.seed, inSeed(trail))
	case len(others) > 0:
		undo = edit.Restyle(at, s.end, others[0].path())
	default:
		return
	}
	s.try(leftOut, fmt.Sprintf("%s has not changed in %s", named(at), name), undo)
	for _, t := range others[:min(len(others), 1)] {
		restyle := edit.Restyle(t.path(), s.end, at)
		s.try(wrongPlace, fmt.Sprintf("%s has changed in %s instead", named(t.path()), name), undo, restyle)
		if !slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return !e.Goal && e.Trail.Last().Node().Name == name }) {
			s.try(otherEdited, fmt.Sprintf("%s has changed in %s too", named(t.path()), name), restyle)
		}
	}
}

func lookOf(node *content.Node, property string) string {
	if format := node.Child("format"); format != nil && format.Child(property) != nil {
		return format.Child(property).Text
	}
	return ""
}

package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
)

// attackLook undoes a change to formatting, gets its value wrong, and gives it to another text.
func (s *subject) attackLook(property change.Trail) {
	if s.Shifted { // Which cell has which look then depends on the rows.
		return
	}
	s.missLook(property)
	trail, name := property.Owner(), property.Last().Node().Name
	if trail.Last().New == nil || trail.Last().New.Text == "" || len(property) != len(trail)+2 {
		return
	}
	at, path := inEnd(trail), property.Below(trail)
	lookOf := func(node *content.Node) []string { return content.Values(new(content.Finder).At(node, path)) }
	others := slices.DeleteFunc(s.users(s.shapeOf(trail), sample), func(t text) bool { return slices.Equal(lookOf(t.node), lookOf(at.Last())) })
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
		// The look of some words may come with a link, and giving that to another text is adding it twice.
		old, current := property.Last().Texts()
		isFree := slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return !e.Goal && e.Trail.Last().Node().Name == name })
		if !strings.Contains(old+current, ": ") && !isFree {
			s.try(otherEdited, fmt.Sprintf("%s has changed in %s too", named(t.path()), name), restyle)
		}
	}
}

// missLook gives a colour, a length or a number another value than the task's.
func (s *subject) missLook(trail change.Trail) {
	node := trail.Last().New
	if node == nil {
		return
	}
	old, _ := trail.Last().Texts()
	var wrong string
	switch node.Type {
	case content.Colour:
		if rgb, err := strconv.ParseUint(node.Text, 16, 32); err == nil {
			wrong = fmt.Sprintf("%06x", rgb^0x808080)
		}
	case content.Length:
		from, moved := content.Centimetres(old)
		if to, ok := content.Centimetres(node.Text); ok && s.plan.Prompt.Gives(node) {
			wrong = content.LengthValue(to + 0.5)
		} else if ok && moved && (!node.Is(content.Position) || max(to-from, from-to) > 3) {
			wrong = content.LengthValue(from - (to - from)) // It went the other way.
		}
	case content.Number:
		if value, err := strconv.ParseFloat(node.Text, 64); err == nil {
			wrong = content.SpellFloat(value + 2)
		}
	}
	if wrong != "" {
		s.try(nearValue, fmt.Sprintf("%s: %s", trail.Path(), became(node.Text, wrong)), edit.Set(inEnd(trail), wrong))
	}
}

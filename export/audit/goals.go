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

// attackGoals gets each part of the task wrong, in each way that it allows.
func (s *subject) attackGoals() {
	goals := slices.DeleteFunc(slices.Clone(s.Edits), func(e change.Edit) bool { return !e.Goal || len(e.Trail) < 2 || s.isOptional(e.Trail) })
	for _, e := range spread(goals, sample) {
		switch node := e.Trail.Last().Node(); {
		case s.isLook(e.Trail):
			s.attackLook(e.Trail)
			for _, field := range spread(slices.DeleteFunc(slices.Clone(e.Fields), func(field change.Edit) bool { return !field.Goal }), 3) {
				s.missLook(field.Trail)
			}
		case s.Shifted && (node.Is(content.Computed) || len(e.Trail) > 2 && e.Trail[len(e.Trail)-2].Node().Is(content.Computed)):
			// A formula that moved with its row is spelled anew, and is the same.
		case e.Kind == change.Edited:
			s.attackEdited(e.Trail)
		case e.Kind == change.Added:
			s.attackAdded(e)
		case e.Kind == change.Removed:
			s.attackRemoved(e.Trail)
		case node.Is(content.Ordered):
			s.displace(leftOut, inEnd(e.Trail))
		}
	}
}

// isLook reports whether a trail leads to formatting that is not simply an element of the file, as an empty paragraph is.
func (s *subject) isLook(trail change.Trail) bool {
	node := trail.Last().Node()
	return len(trail.Owner()) < len(trail) && (node.Element == nil || s.Is(content.Rich) && !node.Is(content.Ordered))
}

func (s *subject) attackEdited(trail change.Trail) {
	at, place := inEnd(trail), trail.Path()
	old, current := trail.Last().Texts()
	undo := edit.Set(at, old)
	if isFormula(at) {
		undo = edit.Restore(at.Parent(), s.seed, inSeed(trail))
	}
	s.try(leftOut, fmt.Sprintf("%s still has %s", place, excerpt(old, current)), undo)
	if isFormula(at) || at.Last().Is(content.Computed) {
		s.miscalculate(at)
		return
	}
	if at.Last().Type == content.Picture && !s.Is(content.Rich) {
		s.try(nearValue, place+" is blank", edit.Delete(at))
	}
	// A length that the prompt does not give is only wanted roughly.
	if at.Last().Type == content.Picture || at.Last().Type == content.Length && !s.plan.Prompt.Gives(at.Last()) || at.Last().Is(content.Opaque) {
		return
	}
	s.miss(at, old)
	if half := halfDone(old, current); half != "" {
		s.try(leftOut, fmt.Sprintf("%s has only %s", place, excerpt(half, current)), edit.Set(at, half))
	}
	if both := bothOf(old, current); both != "" {
		s.try(oldKept, fmt.Sprintf("%s has %s", place, excerpt(both, current)), edit.Set(at, both))
	}
	if change.Prose(at.Last()) && old != "" && (at.Last().Key == "" || s.Class == change.Document) {
		s.try(oldKept, fmt.Sprintf("the old %s is there too", named(inSeed(trail))), edit.Restore(at.Parent(), s.seed, inSeed(trail)))
	}
	for _, other := range s.placesLike(trail) {
		moved := editedAlike(other.Last().Text, old, current)
		s.try(wrongPlace, fmt.Sprintf("another %s was changed instead: %s", trailOf(other).Path(), became(other.Last().Text, moved)), undo, edit.Set(other, moved))
	}
}

// miss writes nearly the right text.
func (s *subject) miss(at edit.Path, old string) {
	if text := at.Last().Text; change.ToTheMinute(text) != "" {
		last := len(change.ToTheMinute(text)) - 1
		near := text[:last] + string('0'+(text[last]-'0'+1)%10) + text[last+1:]
		s.try(nearValue, fmt.Sprintf("%s: %s", trailOf(at).Path(), became(text, near)), edit.Set(at, near))
		return
	}
	for _, mistake := range []func(string) string{slip, stutter} {
		if near := nearly(at.Last().Text, old, s.plan.Prompt.Said, mistake); near != "" && near != old {
			s.try(nearValue, fmt.Sprintf("%s: %s", trailOf(at).Path(), became(at.Last().Text, near)), edit.Set(at, near))
		}
	}
}

func isFormula(at edit.Path) bool {
	return at.Last().Name == "formula" && at.Parent().Last().Is(content.Computed)
}

// miscalculate makes a formula, and the result that is stored with it, one too large.
func (s *subject) miscalculate(formula edit.Path) {
	cell := formula.Parent()
	if result, err := strconv.ParseFloat(cell.Last().Text, 64); err == nil && isFormula(formula) {
		text := formula.Last().Text + "+1"
		s.try(nearValue, fmt.Sprintf("%s has %q", trailOf(formula).Path(), text),
			edit.Set(cell, strconv.FormatFloat(result+1, 'f', -1, 64)), edit.Set(formula, text))
	}
}

// placesLike picks texts that an edit might be made in by mistake: one that has the old words too, and a neighbour.
func (s *subject) placesLike(trail change.Trail) []edit.Path {
	like := s.shapeOf(trail)
	found := s.users(like, 1)
	if _, lost, _, _ := differing(trail.Last().Texts()); lost != "" {
		at := slices.IndexFunc(like.texts, func(t text) bool { return strings.Contains(t.node.Text, lost) && s.isUsers(t) })
		if at >= 0 && (found == nil || found[0].node != like.texts[at].node) {
			found = slices.Insert(found, 0, like.texts[at])
		}
	}
	if found == nil && s.Class >= change.Settings {
		found = spread(s.neighbouringSettings(), 1)
	}
	var paths []edit.Path
	for _, t := range found {
		// A flag or a number in the place of words could make a file that does not open.
		if text := trail.Last().Node().Text; t.node.Text != text && (sortOf(t.node.Text) == sortOf(text) || t.node.Is(content.Cell)) {
			paths = append(paths, t.path())
		}
	}
	return paths
}

func (s *subject) attackAdded(e change.Edit) {
	at := inEnd(e.Trail)
	node := at.Last()
	s.try(leftOut, named(at)+" is not added", edit.Delete(at))
	// The other fields of a new record are more often defaults, which a hand-written check does well to pass over.
	fields := slices.DeleteFunc(slices.Clone(asked(e.Fields)), func(field change.Edit) bool { return !field.Goal || s.isOptional(field.Trail) })
	if node.Is(content.Computed) {
		fields = slices.DeleteFunc(slices.Clone(e.Fields), func(field change.Edit) bool { return !field.Goal })
	}
	if e.Fields == nil {
		fields = []change.Edit{e}
	}
	for _, field := range spread(fields, sample) {
		s.attackNewField(field.Trail, at)
	}
	s.mixUp(fields)
	if s.Pattern != "" {
		return // A file with a made-up name is known only by what is in it.
	}
	if s.census.IsRecord(e.Trail) && node.Key == "" && !node.Is(content.Formatting) {
		s.try(addedTwice, named(at)+" is added twice", edit.Copy(at))
	}
	if change.Prose(node) && node.Key == "" && node.Text != "" && s.Class == change.Document {
		s.displace(wrongPlace, at)
	}
	if _, row, ok := content.Address(node.Name); ok && node.Is(content.Cell) && node.Text != "" {
		below := at.Parent().To(&content.Node{Name: strings.TrimRight(node.Name, "0123456789") + strconv.Itoa(row+2)})
		s.try(wrongPlace, fmt.Sprintf("%s is one row too low", named(at)), edit.Delete(at), edit.Set(below, node.Text))
	}
}

// attackNewField gets one text of a new thing wrong.
func (s *subject) attackNewField(trail change.Trail, thing edit.Path) {
	at := inEnd(trail)
	switch node := at.Last(); {
	case len(trail.Owner()) < len(trail):
		if s.isLook(trail) {
			s.attackLook(trail)
		}
		return
	case node.Is(content.Computed | content.Opaque):
		return
	case isFormula(at):
		s.miscalculate(at)
		s.try(leftOut, fmt.Sprintf("%s has the result typed in, and no formula", trailOf(at.Parent()).Path()), edit.Delete(at))
		return
	}
	s.miss(at, "")
	lack := edit.Delete(at)
	if len(at) > len(thing) {
		s.try(leftOut, fmt.Sprintf("the new %s lacks %s", thing.Last().Name, named(at[len(thing)-1:])), lack)
	} else if change.Prose(at.Last()) || at.Last().Is(content.Cell) {
		return
	}
	for _, other := range s.placesLike(trail) {
		s.try(wrongPlace, fmt.Sprintf("%s went in place of another %s", excerpt(at.Last().Text, ""), named(other)), lack, edit.Set(other, at.Last().Text))
	}
}

// mixUp exchanges two fields of a new record.
func (s *subject) mixUp(fields []change.Edit) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(field change.Edit) bool {
		node := field.Trail.Last().Node()
		return !change.Wordy(node.Text) || node.Is(content.Formatting|content.Computed|content.Opaque) || field.Standing != change.Asked || node.Name == "formula"
	})
	if len(fields) < 2 || fields[0].Trail.Path() == fields[1].Trail.Path() {
		return
	}
	a, b := inEnd(fields[0].Trail), inEnd(fields[1].Trail)
	if strings.HasPrefix(a.Last().Text, "<") == strings.HasPrefix(b.Last().Text, "<") {
		s.try(wrongPlace, fmt.Sprintf("%s and %s are exchanged", named(a), named(b)), edit.Set(a, b.Last().Text), edit.Set(b, a.Last().Text))
	}
}

func (s *subject) attackRemoved(trail change.Trail) {
	gone := inSeed(trail)
	back := edit.Restore(inEnd(trail).Parent(), s.seed, gone)
	s.try(leftOut, named(gone)+" is still there", back)
	for _, t := range s.victims() {
		if other := t.path(); len(other) >= len(gone) && !s.touched[other[len(gone)-1]] && s.shapeOf(trailOf(other[:len(gone)])) == s.shapeOf(trail) {
			other = other[:len(gone)]
			s.try(wrongPlace, fmt.Sprintf("%s is deleted instead of %s", named(other), named(gone)), back, edit.Delete(other))
			return
		}
	}
}

// displace exchanges a thing with the nearest of its kind that says something else.
func (s *subject) displace(k *kind, at edit.Path) {
	node := at.Last()
	siblings := slices.DeleteFunc(slices.Clone(at.Parent().Last().Children), func(c *content.Node) bool {
		return c != node && (c.Name != node.Name || c.Text == "" && len(c.Children) == 0 || c.Value() == node.Value())
	})
	own := slices.Index(siblings, node)
	for _, i := range []int{own - 1, own + 1} {
		if i < 0 || i == len(siblings) {
			continue
		}
		if other := at.Parent().To(siblings[i]); !s.isOptional(trailOf(other)) {
			s.try(k, fmt.Sprintf("%s has changed places with %s", named(at), named(other)), edit.Swap(at, other))
			return
		}
	}
}

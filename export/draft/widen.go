package draft

import (
	"maps"
	"reflect"
	"slices"

	"rea/export/check"
)

// widen makes a plan accept what another's end state holds. A goal that both
// have takes either text; one that only one has becomes optional.
func (p *plan) widen(other *plan) {
	theirs := slices.Clone(other.goals)
	var kept, optional []goal
	for _, g := range p.goals {
		at := twin(g, theirs)
		if at < 0 {
			optional = append(optional, g)
			continue
		}
		joined, loose := join(g, theirs[at])
		kept, optional, theirs = append(kept, joined), append(optional, loose...), slices.Delete(theirs, at, at+1)
	}
	p.goals, optional = kept, append(optional, theirs...)
	theirChecks := other.checks()
	// A file that one of the two may change wholly, or delete, cannot be guarded.
	p.guards = slices.DeleteFunc(p.guards, func(guard check.Check) bool {
		return !slices.ContainsFunc(theirChecks, func(c check.Check) bool {
			return c.Kind == guard.Kind && c.File == guard.File && (c.Kind == "unchanged" || sameGuard(c, guard))
		})
	})
	for i := range p.guards {
		if p.guards[i].Kind == "unchanged" {
			loosen(&p.guards[i], theirChecks, optional)
		}
	}
	for i := range p.goals {
		if p.goals[i].Kind == "unchanged" {
			loosen(&p.goals[i].Check, theirChecks, optional)
		}
	}
}

// loosen makes a guard allow what the other plan's guards on its file do, and what the optional goals name.
func loosen(guard *check.Check, others []check.Check, optional []goal) {
	places := slices.Clone(guard.Except)
	for _, c := range others {
		if c.Kind != "unchanged" || c.File != guard.File || c.Rows != guard.Rows {
			continue
		}
		guard.Ignore, guard.AnyOrder = union(guard.Ignore, c.Ignore), guard.AnyOrder || c.AnyOrder
		guard.MayAdd, places = union(guard.MayAdd, c.MayAdd), append(places, c.Except...)
		for property, values := range c.Looks {
			if guard.Looks != nil {
				guard.Looks[property] = union(guard.Looks[property], values)
			}
		}
	}
	for _, g := range optional {
		if g.File == guard.File {
			places = append(places, g.spare...)
		}
	}
	var spared exceptions
	for _, place := range places {
		spared.add(place)
	}
	guard.Except = spared.places
}

func sameGuard(a, b check.Check) bool {
	return reflect.DeepEqual(a.Place(), b.Place()) && a.Type == b.Type && a.Target == b.Target && a.Mode+a.Min+a.Max == b.Mode+b.Min+b.Max
}

// readByRows names the files whose checks lead through rows.
func (p *plan) readByRows() (names []string) {
	for _, file := range p.analysis.Goals() {
		if file.Rows {
			names = append(names, file.Name)
		}
	}
	return names
}

// twin finds the goal that is about the same thing as g, or gives -1.
func twin(g goal, goals []goal) int {
	best, most := -1, -1
	for i, other := range goals {
		if g.Kind != other.Kind || g.File != other.File || g.At != other.At || g.Before != other.Before || !slices.Equal(g.After, other.After) {
			continue
		}
		shared := 0
		for name := range g.Fields {
			if _, ok := other.Fields[name]; ok {
				shared++
			}
		}
		if shared == 0 && len(g.Fields) > 0 && len(other.Fields) > 0 {
			continue
		}
		byFields := shared
		for name, wanted := range g.Place().Where {
			if theirs, ok := other.Place().Where[name]; ok && slices.ContainsFunc(spellings(theirs), wanted.Accepts) {
				shared++
			}
		}
		// New records may differ in every field; an old one is the same only if it is known by the same text.
		if shared > most && (shared > byFields || g.Where == nil || g.Kind == "content_present") {
			best, most = i, shared
		}
	}
	return best
}

// join returns a goal that either of two meets, and what only one of them asks for.
func join(a, b goal) (joined goal, loose []goal) {
	place := a.Place()
	if place.Where != nil {
		place.Where = eitherField(place.Where, b.Place().Where, a.Kind == "content_present")
	}
	joined = goal{a.WithPlace(place), slices.Concat(a.spare, b.spare), a.part, a.holdsKept}
	if mine, ok := a.Wanted(); ok {
		theirs, _ := b.Wanted()
		joined.Check = joined.WithWanted(either(mine, theirs))
	}
	if a.Mode+a.Min != "" && a.Type == b.Type {
		least, most := a.ModeRange()
		theirLeast, theirMost := b.ModeRange()
		wantModes(&joined.Check, least&theirLeast, most|theirMost)
	}
	if a.Position != b.Position {
		joined.Position = 0
	}
	if a.Only != nil && b.Only != nil {
		joined.Only = new(union(slices.Clone(*a.Only), *b.Only))
	}
	joined.Fields = eitherField(a.Fields, b.Fields, false)
	for _, name := range slices.Sorted(maps.Keys(eitherField(a.Fields, b.Fields, true))) {
		_, mine := a.Fields[name]
		if _, theirs := b.Fields[name]; mine != theirs {
			delete(joined.Fields, name)
			place.Fields = []string{name}
			loose = append(loose, goal{Check: a.Check, spare: []check.Place{place}})
		}
	}
	return joined, loose
}

// eitherField joins fields by name. With mayLack, a field that one side lacks may be absent.
func eitherField(a, b map[string]check.Text, mayLack bool) map[string]check.Text {
	joined := maps.Clone(a)
	for name := range a {
		if theirs, ok := b[name]; ok || mayLack {
			joined[name] = either(a[name], theirs)
		}
	}
	for name := range b {
		if _, ok := a[name]; !ok && mayLack {
			if joined == nil {
				joined = map[string]check.Text{}
			}
			joined[name] = either(b[name], check.Text{})
		}
	}
	return joined
}

package draft

import (
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// placeWithin leads to a trail's end from the record that holds it, and does not yet say which thing it is.
func (w *writer) placeWithin(trail change.Trail) check.Place {
	outer := w.census.Record(trail[:max(1, len(trail)-1)])
	// An only table or slide needs no naming.
	if len(outer) == 1 || w.scope(outer).alone() && len(w.census.Record(outer[:len(outer)-1])) == 1 {
		return check.Place{At: trail.Path()}
	}
	return check.Place{In: new(w.place(outer)), At: trail.Below(outer)}
}

// place picks a trail's end, and nothing else, in both the seed and the end state.
func (w *writer) place(trail change.Trail) check.Place {
	if place, ok := w.places[trail.Last()]; ok {
		return place
	}
	place := w.placeWithin(trail)
	if w.census.IsRecord(trail) {
		var unique bool
		if place.Where, unique = w.identify(trail); !unique {
			place.Nth = slices.Index(w.scope(trail).matching(side(trail.Last()), place.Where), trail.Last().Node()) + 1
		}
	}
	if w.places == nil {
		w.places = map[change.Pair]check.Place{}
	}
	w.places[trail.Last()] = place
	return place
}

func side(pair change.Pair) int {
	if pair.New == nil {
		return 0
	}
	return 1
}

func (w *writer) position(trail change.Trail) int {
	return w.scope(trail)[1].Position(trail.Last().New)
}

// A clue is one field by which a record may be known.
type clue struct {
	field  string
	wanted check.Text
	rank   change.Rank
}

// maxClues bounds the fields that are tried, since a record may be a whole sheet.
const maxClues = 60

// identify finds the fewest and plainest fields that tell a record from its namesakes.
func (w *writer) identify(trail change.Trail) (map[string]check.Text, bool) {
	s, clues := w.scope(trail), w.clues(trail)
	want := 2
	if trail.Last().Old == nil || trail.Last().New == nil {
		want = 1
	}
	matches := func(where map[string]check.Text) int { return s.count(0, where) + s.count(1, where) }
	for _, limit := range []change.Rank{change.Changing, change.Volatile} {
		usable := slices.DeleteFunc(slices.Clone(clues), func(c clue) bool { return c.rank > limit })
		for _, c := range usable {
			if where := (map[string]check.Text{c.field: c.wanted}); matches(where) == want {
				return where, true
			}
		}
		if where := narrow(usable, matches); matches(where) == want && len(where) > 0 {
			return where, true
		}
	}
	where := narrow(clues, matches)
	if len(where) == 0 && len(clues) > 0 {
		where[clues[0].field] = clues[0].wanted
	}
	return where, matches(where) == want
}

// narrow takes each clue that rules something out, then drops those that later ones made needless.
func narrow(clues []clue, matches func(map[string]check.Text) int) map[string]check.Text {
	where := map[string]check.Text{}
	least := matches(where)
	for _, c := range clues {
		if _, taken := where[c.field]; taken {
			continue
		}
		where[c.field] = c.wanted
		if count := matches(where); count < least {
			least = count
		} else {
			delete(where, c.field)
		}
	}
	for _, c := range clues {
		if wanted, taken := where[c.field]; taken {
			if delete(where, c.field); matches(where) > least {
				where[c.field] = wanted
			}
		}
	}
	return where
}

// clues lists a record's fields, the best for knowing it by first. A field that
// changed has to accept both of its texts, and so comes after those that did not.
func (w *writer) clues(trail change.Trail) []clue {
	var clues []clue
	var finder content.Finder
	pair := trail.Last()
	var visit func(field change.Trail)
	visit = func(field change.Trail) {
		node := field.Last().Node()
		if node.Text != "" && !node.Is(content.Computed) && node.Type != content.Length {
			c := clue{field.Below(trail), wantedValue(node, node.Text), w.analysis.Rank(field[len(trail)-1:], w.file.Class)}
			if pair.Old != nil && pair.New != nil {
				c = beforeAndAfter(c, &finder, pair.Old)
			}
			clues = append(clues, c)
		}
		for _, c := range node.Children {
			tells := !c.Is(content.Formatting) || c.Is(content.Telling) || node.Is(content.Formatting) && c.Facet&content.Seen != 0
			if tells && !c.Is(content.Derived) && len(clues) < maxClues {
				visit(field.To(nil, c))
			}
		}
	}
	visit(trail)
	if len(clues) == 0 && pair.Node().Value() == "" {
		return []clue{{field: "."}}
	}
	clues = slices.DeleteFunc(clues, func(c clue) bool { return c.rank < 0 })
	slices.SortStableFunc(clues, func(a, b clue) int { return int(a.rank - b.rank) })
	return clues
}

func beforeAndAfter(c clue, finder *content.Finder, old *content.Node) clue {
	texts := content.Values(finder.At(old, c.field))
	switch {
	case slices.ContainsFunc(texts, c.wanted.Accepts):
		return c
	case len(texts) == 0:
		c.rank = -1
		return c
	}
	for _, text := range texts {
		c.wanted = either(wantedText(text, text), c.wanted)
	}
	c.rank = max(c.rank, change.Changing)
	return c
}

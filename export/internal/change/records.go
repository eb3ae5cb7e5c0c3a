package change

import (
	"slices"

	"rea/internal/content"
)

// Census tells records, which must be known by their fields, from things that a path alone names.
// Its zero value is ready to use.
type Census struct{ byParent map[Pair]*namesakes }

// IsRecord reports whether the last step of a trail has, or may come to have, namesakes.
func (c *Census) IsRecord(trail Trail) bool {
	if len(trail) < 2 {
		return false
	}
	parent, last := trail[len(trail)-2], trail.Last()
	if c.byParent == nil {
		c.byParent = map[Pair]*namesakes{}
	}
	if _, ok := c.byParent[parent]; !ok {
		c.byParent[parent] = &namesakes{parent: parent}
	}
	node := last.Node()
	rekeyed := last.Old != nil && last.Old.Key != node.Key
	listed := node.Key == "" && node.Is(content.Record|content.Ordered)
	return rekeyed || listed || !c.byParent[parent].unique(node)
}

// Record cuts a trail after its last record, or after its root if it has none.
func (c *Census) Record(trail Trail) Trail {
	for len(trail) > 1 && !c.IsRecord(trail) {
		trail = trail[:len(trail)-1]
	}
	return trail
}

// Below spells the path from a step of the trail to its end.
func (t Trail) Below(start Trail) string { return t[len(start)-1:].Path() }

// A Rank says how well a field tells which record it is in, the best first.
type Rank int

// The ranks.
const (
	Mentioned Rank = iota // words that the prompt has too
	Worded                // other words
	Valued                // a number or a flag
	Changing              // a field that the task changes
	Measured              // a size, a position or a counter
	Volatile              // a stamp, an id or bookkeeping
)

// Rank ranks the field at the end of a trail that starts at its record.
func (a *Analysis) Rank(field Trail, class Class) Rank {
	node := field.Last().Node()
	switch {
	case stamped(node) || slices.ContainsFunc(field[1:], func(pair Pair) bool { return viewWord(pair.Node(), class) != "" }):
		return Volatile
	case byShape(field, "", node.Text).Standing > Plain:
		return Measured
	case !Wordy(node.Text):
		return Valued
	case len(a.Prompt.Said.Lacks(node.Text)) > 0:
		return Worded
	}
	return Mentioned
}

// Insists reports whether a rejected example showed that a place matters.
func (a *Analysis) Insists(file string, trail Trail) bool {
	return len(a.insisted) > 0 && a.insisted[file+":"+trail.Path()]
}

// Numbering returns, for an added or removed record that is numbered among its
// siblings, the field that numbers it and the fields that say whose siblings they are.
func (e Edit) Numbering() (number *Edit, family []Edit) {
	for i, field := range e.Fields {
		node := field.Trail.Last().Node()
		switch words := content.NameWords(node.Name); {
		case len(field.Trail) != len(e.Trail)+1:
		case numeric.MatchString(node.Text) && orderNames.Any(words...):
			number = &e.Fields[i]
		case parentNames.Any(words...):
			family = append(family, field)
		}
	}
	return number, family
}

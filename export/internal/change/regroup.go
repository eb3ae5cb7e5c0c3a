package change

import (
	"slices"

	"rea/internal/content"
)

// Grouping or ungrouping shapes removes them and adds them again at another depth. They only look
// new: the place and the size that they keep are the user's, and not the application's choice.

var regrouped = Judgement{Plain, "it was only put into a group, or taken out of one"}

// A takenField is a field of a thing that was removed from a parent, alone or within a group.
type takenField struct {
	parent     Pair
	path, text string
}

// takenFieldOf describes the field at the end of a trail, and returns the thing that it belongs to.
// The steps of the trail from the index whole on came or went together.
func takenFieldOf(field Trail, whole int) (takenField, *content.Node) {
	owner := field[:max(whole+1, min(len(field.Owner()), len(field)-1))]
	return takenField{field[whole-1], field.Below(owner), field.Last().Node().Text}, owner.Last().Node()
}

// wasRegrouped reports whether a new thing has a field just as a like thing had it which the same parent lost.
func (j *judge) wasRegrouped(field Trail, whole int) bool {
	if j.taken == nil {
		j.taken = map[takenField][]*content.Node{}
		for _, edit := range j.file.Edits {
			if edit.Kind == Removed {
				j.noteTaken(edit.Trail, len(edit.Trail)-1)
			}
		}
	}
	key, owner := takenFieldOf(field, whole)
	return slices.ContainsFunc(j.taken[key], func(old *content.Node) bool { return overlap(factsOf(old), factsOf(owner)) >= 0.5 })
}

func (j *judge) noteTaken(trail Trail, whole int) {
	if trail.Last().Old.Text != "" && trail[whole+1:].has(content.Chosen) {
		if key, owner := takenFieldOf(trail, whole); len(j.taken[key]) < commonFact {
			j.taken[key] = append(j.taken[key], owner)
		}
	}
	for _, child := range trail.Last().Old.Children {
		j.noteTaken(trail.To(child, nil), whole)
	}
}

// Regroups reports whether a new thing is, or holds, one that was there before at another depth.
func (e Edit) Regroups() bool {
	return slices.ContainsFunc(e.Fields, func(field Edit) bool { return field.Judgement == regrouped })
}

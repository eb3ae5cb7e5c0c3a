package change

import (
	"slices"
	"strings"

	"rea/internal/content"
)

// facetOf returns the facets that show the end of a trail, or zero for the text.
func facetOf(trail Trail) content.Facets {
	for _, pair := range slices.Backward(trail) {
		if facet := pair.Node().Facet; facet != 0 {
			return facet
		}
	}
	return 0
}

// look weighs a change to how something looks, or to where it is.
func (j *judge) look(trail Trail) Judgement {
	pair := trail.Last()
	given := pair.New != nil && j.Prompt.Gives(pair.New)
	facet := facetOf(trail)
	unseen := facet&content.Seen == 0
	switch {
	case facet == content.View && !given && (numeric.MatchString(strings.TrimSuffix(pair.Node().Text, "%")) || j.file.Shifted || !j.file.Measured):
		return Judgement{Own, "it is only the view"} // Filter buttons may be the way to a sort.
	case unseen && facet&content.Names != 0 && !given && j.file.Measured:
		return Judgement{Incidental, "a name that cannot be seen"}
	case unseen && facet&content.Names != 0 && !given:
		return Judgement{Own, "a name that cannot be seen"}
	case pair.Node().Is(content.Refers) && trail[len(trail)-2].Old != nil && j.shifted(trail):
		return Judgement{Incidental, "it refers to what was edited"}
	case given:
		return spelled
	case j.madeRoom(trail):
		return Judgement{Incidental, "a column grows by itself to show a longer number"}
	case j.varies(trail):
		return varied
	case keepsLook(trail):
		return Judgement{Own, FollowsText}
	case j.file.Old == nil && facet&content.Drawing == 0 && len(trail.Owner()) == 1:
		return chosen
	case !j.file.Measured && (facet == content.Rest || wasUnsaid(trail)):
		return Judgement{Own, "saving may have done it, and there is no plain save to tell"}
	}
	return Judgement{Standing: Plain}
}

// wasUnsaid reports whether an edit gives a document a page, or a text a font, where it had none. Any save does that.
func wasUnsaid(trail Trail) bool {
	return len(trail) > 2 && trail[1].Old != nil && trail[1].Old.Empty() || trail.Last().Old == nil && trail.Last().New.Name == "font"
}

// shifted reports whether a thing's stacking or anchor may have changed only because
// something beside it was added, removed or retyped.
func (j *judge) shifted(trail Trail) bool {
	if j.unsettled == nil {
		j.unsettled = map[Pair]bool{}
		for _, edit := range j.file.Edits {
			if len(edit.Trail.Owner()) == len(edit.Trail) || len(edit.Trail.Last().Node().Children) > 0 {
				for _, pair := range edit.Trail[:len(edit.Trail)-1] {
					j.unsettled[pair] = true
				}
			}
		}
	}
	owner := trail.Owner()
	return j.unsettled[owner[max(0, len(owner)-2)]]
}

// madeRoom reports whether a column got wider in which a number was entered, or came to be shown in another way.
func (j *judge) madeRoom(trail Trail) bool {
	old, current := trail.Last().Texts()
	was, _ := content.Centimetres(old)
	if is, _ := content.Centimetres(current); len(trail) < 3 || trail[len(trail)-2].Node().Name != "column-widths" || is <= was || j.file.Shifted {
		return false
	}
	return slices.ContainsFunc(j.file.Edits, func(edit Edit) bool {
		cell := edit.Trail.Owner()
		return len(cell) == 3 && cell[1] == trail[1] && cell.Last().New != nil && cell.Last().New.Type != content.Plain &&
			strings.TrimRight(cell.Last().New.Name, "0123456789") == trail.Last().New.Name &&
			(len(cell) == len(edit.Trail) || edit.Trail.Last().Node().Name == "shown-as")
	})
}

// FollowsText is the reason for an edit to a look that only names other words, since its text was edited.
const FollowsText = "the look is kept, on the edited text"

func keepsLook(trail Trail) bool {
	owner := trail.Owner().Last()
	old, current := trail.Last().Texts()
	return owner.Old != nil && owner.New != nil && owner.Old.Text != owner.New.Text && current != "" &&
		slices.Equal(content.LookValues(old), content.LookValues(current))
}

// Owner cuts a trail before its first step that is formatting.
func (t Trail) Owner() Trail {
	if at := slices.IndexFunc(t, func(pair Pair) bool { return pair.Node().Is(content.Formatting) }); at > 0 {
		return t[:at]
	}
	return t
}

// has reports whether a step of the trail has a trait.
func (t Trail) has(trait content.Traits) bool {
	return slices.ContainsFunc(t, func(pair Pair) bool { return pair.Node().Is(trait) })
}

// Facets returns those in which the task changes the file.
func (f *File) Facets() (facets content.Facets) {
	for _, edit := range f.Edits {
		if edit.Goal {
			facets |= facetOf(edit.Trail)
		}
	}
	return facets
}

// Facet returns the facets that show an edit, or zero for one to the text.
func (e Edit) Facet() content.Facets { return facetOf(e.Trail) }

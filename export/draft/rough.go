package draft

import (
	"cmp"
	"math"
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// roughly asks, of a length that the prompt does not give, for the direction and the rough size of
// its change: from a third of the demonstration's to three times as much. It gives nil for any other edit.
func (w *writer) roughly(edit change.Edit, holder change.Trail) map[string]check.Text {
	trail := edit.Trail
	from, to, isLength := lengths(trail.Last())
	if !isLength || edit.Standing == change.Asked {
		return nil
	}
	if trail.Last().New.Is(content.Position) {
		return w.dragged(trail[:len(trail)-1], holder)
	}
	if trail.Last().Old == nil {
		return map[string]check.Text{trail.Below(holder): between(to*0.6, to*1.6)}
	}
	far := from + 3*(to-from)
	if to > 0 {
		far = max(far, to/3) // A thing that is made smaller must not vanish.
	}
	return map[string]check.Text{trail.Below(holder): between(from+(to-from)/3, far)}
}

func lengths(pair change.Pair) (from, to float64, ok bool) {
	old, current := pair.Texts()
	from, _ = content.Centimetres(old)
	to, ok = content.Centimetres(current)
	return from, to, ok && pair.New.Type == content.Length
}

// sizeAlong names the size that goes with each coordinate.
var sizeAlong = map[string]string{"x": "width", "y": "height"}

// dragged asks that a thing went the way that it was dragged, did not stray far across that way, and stays on the page.
func (w *writer) dragged(place, holder change.Trail) map[string]check.Text {
	var axes []change.Trail
	longest := 0.0
	for _, c := range place.Last().New.Children {
		if old := place.Last().Old; c.Is(content.Position) && old != nil && old.Child(c.Name) != nil {
			axes = append(axes, place.To(old.Child(c.Name), c))
			from, to, _ := lengths(axes[len(axes)-1].Last())
			longest = max(longest, math.Abs(to-from))
		}
	}
	fields := map[string]check.Text{}
	for _, axis := range axes {
		from, to, _ := lengths(axis.Last())
		if from != to && w.analysis.Prompt.Gives(axis.Last().New) {
			continue
		}
		low, high := from+(to-from)/2, from+3*(to-from)
		if slack := longest / 3; math.Abs(to-from) < slack {
			low, high = min(from, to)-slack, max(from, to)+slack
		}
		low, high = min(low, high), max(low, high)
		const overhang = 0.2 // A hand misses the edge by this much.
		size := sizeAlong[axis.Last().New.Name]
		low = max(low, min(to, 0)-overhang)
		if page, ok := lengthWithin(w.file.New.Root, size); ok {
			own, _ := lengthWithin(place.Last().New, size)
			high = min(high, max(to, page-own)+overhang)
		}
		fields[axis.Below(holder)] = between(low, high)
	}
	return fields
}

// lengthWithin finds the nearest length of a name among a node's formatting.
func lengthWithin(node *content.Node, name string) (float64, bool) {
	for waiting := slices.Clone(node.Children); len(waiting) > 0; waiting = waiting[1:] {
		if c := waiting[0]; c.Name == name && c.Type == content.Length {
			return content.Centimetres(c.Text)
		} else if c.Is(content.Formatting) {
			waiting = append(waiting, c.Children...)
		}
	}
	return 0, false
}

func between(a, b float64) check.Text {
	return check.Text{Min: content.LengthValue(min(a, b)), Max: content.LengthValue(max(a, b))}
}

// eitherRange spans two wanted lengths, of which one at least is a range.
func eitherRange(a, b check.Text) check.Text {
	var ends []float64
	for _, text := range []check.Text{a, b} {
		for _, end := range []string{cmp.Or(text.Min, text.Value), cmp.Or(text.Max, text.Value)} {
			if length, ok := content.Centimetres(end); ok {
				ends = append(ends, length)
			}
		}
	}
	return between(slices.Min(ends), slices.Max(ends))
}

package check

import (
	"iter"
	"slices"

	"rea/internal/content"
)

// This file holds two keys of an unchanged check. Like the rest of its comparison, they run in Go alone.

// AnyLook allows every value, where "looks" lists it for a property.
const AnyLook = "*"

// LooksOf yields each property that says how a thing, or a text within it, looks.
func LooksOf(thing *content.Node) iter.Seq[*content.Node] {
	return func(yield func(*content.Node) bool) {
		more := true
		thing.Walk(func(node *content.Node) bool {
			if more && node.Facet&content.Look != 0 && node.Text != "" && !node.Is(content.Chosen|content.Derived) {
				more = yield(node)
			}
			emptyPart := node != thing && node.Text == "" && !node.Is(content.Group) && (node.Is(content.Formatting) || node.Value() == "")
			return more && !node.Is(content.Chosen|content.Derived) && !emptyPart
		})
	}
}

// strayLooks words the looks that the check does not allow, on the things that it leaves to goals.
func strayLooks(c Check, marks cuts) []string {
	if c.Looks == nil {
		return nil
	}
	var strays []string
	for thing, cut := range marks {
		if cut&content.CutWhole == 0 || thing.Is(content.Formatting) {
			continue
		}
		for look := range LooksOf(thing) {
			allowed := c.Looks[look.Name]
			for _, value := range content.LookValues(look.Text) {
				if !slices.Contains(allowed, value) && !slices.Contains(allowed, AnyLook) {
					strays = append(strays, quote(thing.Value())+" has the "+look.Name+" "+quote(value))
				}
			}
		}
	}
	slices.Sort(strays)
	return slices.Compact(strays)
}

// mayAdd reports whether a difference is only a new thing that the check's "may_add" allows.
func (c Check) mayAdd(d content.Difference) bool {
	if len(c.MayAdd) == 0 || d.Old != nil || d.New == nil {
		return false
	}
	named := func(node *content.Node) bool {
		words := content.NameWords(node.Name + " " + node.Key)
		return slices.ContainsFunc(c.MayAdd, func(allowed string) bool {
			return slices.Contains(words, allowed) || content.ParseGlob(allowed).Matches(node.Name)
		})
	}
	var allowed func(node *content.Node) bool
	allowed = func(node *content.Node) bool {
		return named(node) || node.Text == "" && len(node.Children) > 0 && !slices.ContainsFunc(node.Children, func(c *content.Node) bool { return !allowed(c) })
	}
	return slices.ContainsFunc(d.Within, named) || allowed(d.New)
}

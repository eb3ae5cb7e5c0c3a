package change

import (
	"slices"

	"rea/internal/content"
)

// This file judges how a new thing looks. Most of that comes from where it was put, and was not asked for.

// freeLooks takes from the task the looks of a new thing that it inherited, or that the application chose.
func (j *judge) freeLooks(edit *Edit) {
	var finder content.Finder
	before, after := j.Neighbours(edit.Trail)
	if len(before) == 0 && j.file.Old != nil {
		before = after
	}
	for i := range edit.Fields {
		field := &edit.Fields[i]
		node, facet := field.Trail.Last().New, facetOf(field.Trail)
		if field.Standing != Plain || field.Judgement == regrouped || facet == 0 || facet&content.Drawing != 0 && node.Type != content.Length {
			continue
		}
		inherited := slices.ContainsFunc(before, func(neighbour *content.Node) bool {
			return slices.ContainsFunc(finder.At(neighbour, field.Trail.Below(edit.Trail)), func(other *content.Node) bool {
				return slices.Equal(content.LookValues(other.Text), content.LookValues(node.Text))
			})
		})
		switch {
		case inherited && !edit.Trail.Last().New.Is(content.Formatting):
			field.Judgement = Judgement{Own, "it looks as its neighbour does"}
		case len(field.Trail.Owner()) > len(edit.Trail) && field.Trail.Owner().Last().New.Text == "" && facet&content.Look != 0:
			field.Judgement = chosen // the lines around an empty cell of a new table
		case node.Type == content.Length, facet == content.Rest, j.file.Old == nil && len(before) == 0:
			field.Judgement = chosen
		case field.Trail.Owner().Last().New.Type == content.Date:
			field.Judgement = Judgement{Own, ShownAsTyped}
		}
	}
}

// handDrawn is the most shapes that a demonstration is taken to draw one by one.
const handDrawn = 10

// isGenerated reports whether a file is a new drawing with more shapes than that.
func isGenerated(file *File) bool {
	if file.Old != nil || file.Is(content.Rich) {
		return false
	}
	shapes := 0
	file.New.Root.Walk(func(node *content.Node) bool {
		if slices.ContainsFunc(node.Children, func(c *content.Node) bool { return c.Is(content.Position) }) {
			shapes++
		}
		return shapes <= handDrawn
	})
	return shapes > handDrawn
}

// ShownAsTyped is the reason why the look of a new date is free.
const ShownAsTyped = "a date is shown in the way that it was typed"

var chosen = Judgement{Own, "the application chose it, and the prompt does not give it"}

// Neighbours returns the things of its kind that a new one follows, and those that follow it.
// A cell follows those to its left and above it.
func (a *Analysis) Neighbours(trail Trail) (before, after []*content.Node) {
	parent, node := trail[len(trail)-2].New, trail.Last().New
	if a.places[parent] == nil {
		a.places[parent] = indexOf(parent)
	}
	index := a.places[parent]
	if column, row, ok := content.Address(node.Name); ok && node.Is(content.Cell) {
		at := func(offsets ...[2]int) (cells []*content.Node) {
			for _, offset := range offsets {
				if cell := index.cells[[2]int{column + offset[0], row + offset[1]}]; cell != nil {
					cells = append(cells, cell)
				}
			}
			return cells
		}
		return at([2]int{-1, 0}, [2]int{0, -1}), at([2]int{1, 0}, [2]int{0, 1})
	}
	siblings, at := index.kinds[kindOf(node)], index.position[node]
	return siblings[max(0, at-1):at], siblings[at+1 : min(len(siblings), at+2)]
}

// An index finds a node's children by their place.
type index struct {
	cells    map[[2]int]*content.Node
	kinds    map[string][]*content.Node
	position map[*content.Node]int
}

func indexOf(parent *content.Node) *index {
	x := &index{map[[2]int]*content.Node{}, map[string][]*content.Node{}, map[*content.Node]int{}}
	for _, child := range parent.Children {
		if column, row, ok := content.Address(child.Name); ok && child.Is(content.Cell) {
			x.cells[[2]int{column, row}] = child
			continue
		}
		kind := kindOf(child)
		x.position[child] = len(x.kinds[kind])
		x.kinds[kind] = append(x.kinds[kind], child)
	}
	return x
}

// kindOf is a node's name, which for the cells of a row is the same whatever their column.
func kindOf(node *content.Node) string {
	if _, _, isColumn := content.Address(node.Name + "1"); isColumn {
		return "cell"
	}
	return node.Name
}

// freeBlanks takes from the task the empty paragraphs that come with a new table, picture or break, since each way to insert one leaves others.
func (j *judge) freeBlanks() {
	isBlank := func(e Edit) bool {
		node := e.Trail.Last().Node()
		return node.Is(content.Ordered) && node.Is(content.Formatting) && node.Text == ""
	}
	inserts := func(e Edit) bool {
		node := e.Trail.Last().Node()
		return e.Kind == Added && len(e.Trail) == 2 && !isBlank(e) && !Prose(node) && node.Child("anchor") != nil
	}
	if j.file.Is(content.Rich) && slices.ContainsFunc(j.file.Edits, inserts) {
		j.file.FreesBlanks = true
		for i, edit := range j.file.Edits {
			if isBlank(edit) {
				j.file.Edits[i].Judgement = Judgement{Own, "an empty paragraph beside what was inserted"}
			}
		}
	}
}

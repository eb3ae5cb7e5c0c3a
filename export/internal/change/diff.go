package change

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"rea/internal/content"
)

// A Kind is what happened to a thing.
type Kind string

// The kinds of edit. Only files are renamed.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Edited  Kind = "edited"
	Moved   Kind = "moved"
	Renamed Kind = "renamed"
)

// A Pair is one thing, before and after.
type Pair struct{ Old, New *content.Node }

// Node is the thing as it is now, or as it last was.
func (p Pair) Node() *content.Node {
	if p.New != nil {
		return p.New
	}
	return p.Old
}

// Texts are the thing's own texts, before and after.
func (p Pair) Texts() (old, current string) {
	if p.Old != nil {
		old = p.Old.Text
	}
	if p.New != nil {
		current = p.New.Text
	}
	return old, current
}

// A Trail leads from a file's root to a thing.
type Trail []Pair

// Last is the thing that the trail leads to.
func (t Trail) Last() Pair { return t[len(t)-1] }

// To extends the trail by a step.
func (t Trail) To(old, current *content.Node) Trail {
	return append(slices.Clip(t), Pair{old, current})
}

// Path spells the trail's steps after the first. A key that changed is left out.
func (t Trail) Path() string {
	if len(t) == 1 {
		return "."
	}
	last := t.Last()
	step := content.Spell(last.Node().Name, last.Node().Key)
	if last.Old != nil && last.Old.Key != last.Node().Key {
		step = content.Spell(last.Node().Name, "")
	}
	if len(t) == 2 {
		return step
	}
	return t[:len(t)-1].Path() + "/" + step
}

// An Edit is one difference between two trees.
type Edit struct {
	Kind  Kind
	Trail Trail
	Judgement
	// Fields judges each text within an added or removed record.
	Fields []Edit
	// Goal is set if the task is to make this edit.
	Goal bool
}

// Prose reports whether a node is a text that is known by its neighbours, such as a paragraph or a line.
func Prose(node *content.Node) bool {
	return node.Is(content.Ordered) && !node.Is(content.Formatting) && (node.Text != "" || node.Name == "line")
}

// A Hunk replaces old[OldStart:OldEnd] with new[NewStart:NewEnd].
type Hunk struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Hunks aligns two lists of nodes by their values.
func Hunks(old, current []*content.Node) []Hunk {
	return align(content.Values(old), content.Values(current))
}

func align(old, current []string) []Hunk {
	var hunks []Hunk
	for _, d := range lcs.DiffLines(old, current) {
		hunks = append(hunks, Hunk{d.Start, d.End, d.ReplStart, d.ReplEnd})
	}
	return hunks
}

type differ struct {
	nature content.Nature
	edits  []Edit
}

func diff(nature content.Nature, old, current *content.Node) []Edit {
	d := &differ{nature: nature}
	d.compare(Trail{{old, current}})
	return d.edits
}

// ordersRecords reports whether the order in which records are stored may turn out to be the task.
func (d *differ) ordersRecords() bool { return d.nature&content.StoredInOrder != 0 }

func (d *differ) note(kind Kind, trail Trail) {
	d.edits = append(d.edits, Edit{Kind: kind, Trail: trail})
}

func (d *differ) compare(trail Trail) {
	old, current := trail.Last().Old, trail.Last().New
	if recomputed := old.Is(content.Computed) && current.Is(content.Computed); !content.SameValue(old, current) && !recomputed {
		d.note(Edited, trail)
	}
	before, after := content.TrimIdentical(old.Children, current.Children)
	if len(before)+len(after) == 0 {
		return
	}
	if !d.ordersRecords() {
		before, after = dropIdentical(before, after)
	}
	isThing := func(node *content.Node) bool { return !Prose(node) }
	d.prose(trail, slices.DeleteFunc(slices.Clone(before), isThing), slices.DeleteFunc(slices.Clone(after), isThing))
	d.things(trail, slices.DeleteFunc(slices.Clone(before), Prose), slices.DeleteFunc(slices.Clone(after), Prose))
}

func (d *differ) prose(trail Trail, old, current []*content.Node) {
	i, j := 0, 0
	for _, hunk := range append(Hunks(old, current), Hunk{len(old), len(old), len(current), len(current)}) {
		for ; i < hunk.OldEnd && j < hunk.NewEnd; i, j = i+1, j+1 {
			if old[i].Name != current[j].Name {
				d.note(Removed, trail.To(old[i], nil))
				d.note(Added, trail.To(nil, current[j]))
			} else if !content.Identical(old[i], current[j]) {
				d.compare(trail.To(old[i], current[j]))
			}
		}
		for ; i < hunk.OldEnd; i++ {
			d.note(Removed, trail.To(old[i], nil))
		}
		for ; j < hunk.NewEnd; j++ {
			d.note(Added, trail.To(nil, current[j]))
		}
	}
}

func (d *differ) things(trail Trail, old, current []*content.Node) {
	if len(old)+len(current) == 0 {
		return
	}
	census := &namesakes{parent: trail.Last()}
	pairs := match(old, current, census)
	for _, pair := range pairs {
		step := trail.To(pair.Old, pair.New)
		switch node := pair.Node(); {
		case pair.Old != nil && pair.New != nil:
			if !content.Identical(pair.Old, pair.New) {
				d.compare(step)
			}
		case d.folder(pair, census):
			// What matters is the keys in a new group, not the group.
			hollow := &content.Node{Name: node.Name, Key: node.Key, Traits: node.Traits, Facet: node.Facet}
			d.compare(trail.To(cmp.Or(pair.Old, hollow), cmp.Or(pair.New, hollow)))
		case pair.Old == nil:
			d.note(Added, step)
		default:
			d.note(Removed, step)
		}
	}
	for _, pair := range moved(pairs, current, d.ordersRecords()) {
		d.note(Moved, trail.To(pair.Old, pair.New))
	}
}

// folder reports whether a new or removed node only groups others.
func (d *differ) folder(pair Pair, census *namesakes) bool {
	node := pair.Node()
	switch {
	case node.Text != "" || len(node.Children) == 0 || node.Is(content.Ordered|content.Record):
		return false
	case node.Is(content.Group) || d.nature&content.Rich != 0:
		return node.Is(content.Group) && census.unique(node)
	}
	return census.single(step{name: node.Name}) && (pair.Old == nil || d.nature&content.Settings != 0)
}

package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rea/internal/content"
)

// The code here runs in Go alone: verify.py has the computer's rea do it.

// rest returns what an unchanged check compares of a tree: all but the cuts, and what the check ignores.
func rest(c Check, root *content.Node, marks cuts) contentReading {
	strays := strayLooks(c, marks)
	var finder content.Finder
	pruning := content.Pruning{Cuts: marks, Facets: c.facets(), AnyOrder: c.AnyOrder}
	for _, glob := range c.Ignore {
		pruning.Ignore = append(pruning.Ignore, content.ParseGlob(glob))
	}
	for path, text := range c.Defaults {
		for _, node := range finder.At(root, path) {
			if node.Value() == text {
				pruning.Cuts[node] |= content.CutWhole
			}
		}
	}
	if c.At != "" {
		root = &content.Node{Children: finder.At(root, c.At)}
	}
	return contentReading{root: pruning.Prune(root), strayLooks: strays}
}

// compareRests judges the rest of a graded file by the rest of the seed's and of the plain save's.
func compareRests(c Check, graded, seed, plain contentReading) outcome {
	if seed.absent { // The task makes the file, so it was as good as empty.
		seed.root = &content.Node{}
	}
	switch {
	case graded.absent:
		// An empty store that the application has not written again is no loss.
		return noFile(seed.root != nil && seed.root.Empty())
	case graded.problem != "":
		return unreadable(graded.problem)
	case seed.root == nil:
		return fail("other bytes than the seed's, which cannot be read as content")
	}
	if strays := slices.DeleteFunc(slices.Clone(graded.strayLooks), func(look string) bool { return slices.Contains(seed.strayLooks, look) }); len(strays) > 0 {
		return fail("%s", listed(strays))
	}
	from := func(root *content.Node) []content.Difference {
		return slices.DeleteFunc(content.Differences(root, graded.root), c.mayAdd)
	}
	differences := from(seed.root)
	if len(differences) > 0 && plain.root != nil {
		if len(from(plain.root)) == 0 {
			return outcome{passed: true}
		}
		differences = from(blend(seed.root, plain.root, graded.root))
	}
	if c.Facets != nil {
		return decide(len(differences) == 0, "%s", sayDifferences(differences))
	}
	return decide(len(differences) == 0, "%s", listed(wordFirst(differences, describeDifference)))
}

func describeDifference(d content.Difference) string {
	// Paths serve well for texts, and badly for looks, places and drawings.
	seen := func(node *content.Node) bool { return node != nil && (node.Facet != 0 || node.Name == "chart") }
	if seen(d.Old) || seen(d.New) || slices.ContainsFunc(d.Within, seen) || d.Old != nil && d.New != nil && d.Old.Text == d.New.Text {
		return d.Say()
	}
	var steps []string
	for _, node := range d.Within[min(1, len(d.Within)):] {
		steps = append(steps, content.Spell(node.Name, node.Key))
	}
	if node := cmp.Or(d.Old, d.New); node != nil && len(d.Within) > 0 {
		steps = append(steps, content.Spell(node.Name, node.Key))
	}
	place := cmp.Or(strings.Join(steps, "/"), "the file")
	switch {
	case d.Old != nil && d.New != nil:
		return place + " is " + quoteAgainst(d.New.Text, d.Old.Text) + ", not " + quoteAgainst(d.Old.Text, d.New.Text)
	case d.Old != nil:
		return place + " " + quote(d.Old.Value()) + " is gone"
	case d.New != nil:
		return place + " " + quote(d.New.Value()) + " is new"
	}
	return "the order within " + place + " has changed"
}

// sayDifferences words how an office document departs from the seed's.
func sayDifferences(differences []content.Difference) string {
	const mostSaid = 3
	var said []string
	for _, d := range differences[:min(len(differences), mostSaid)] {
		said = append(said, d.Say())
	}
	if len(differences) > mostSaid {
		return fmt.Sprintf("%d changes, such as that %s", len(differences), strings.Join(said, "; "))
	}
	return strings.Join(said, "; ")
}

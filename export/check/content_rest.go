package check

import (
	"maps"
	"slices"

	"rea/internal/content"
)

type cuts = map[*content.Node]content.Cut

// rest returns what an unchanged check compares of a file: all but what it
// excepts or ignores, and all but what the task's goals name.
func (g *grading) rest(c Check, pair keptFile, root *content.Node) *content.Node {
	s := g.search(root)
	pruning := content.Pruning{Cuts: cuts{}, Facets: basicIf(c.Formatting), AnyOrder: c.AnyOrder}
	for _, glob := range c.Ignore {
		pruning.Ignore = append(pruning.Ignore, content.ParseGlob(glob))
	}
	for _, exception := range c.Except {
		for _, node := range s.find(exception) {
			if s.cutFields(pruning.Cuts, node, exception.Fields); len(exception.Fields) == 0 {
				pruning.Cuts[node] |= content.CutWhole
			}
		}
	}
	for path, text := range c.Defaults {
		for _, node := range s.At(root, path) {
			if node.Value() == text {
				pruning.Cuts[node] |= content.CutWhole
			}
		}
	}
	for _, goal := range g.task.Checks {
		if goal.File == pair.file && g.isGoal(goal) {
			s.cutNamed(pruning.Cuts, goal)
		}
	}
	if c.At != "" {
		root = &content.Node{Children: s.At(root, c.At)}
	}
	return pruning.Prune(root)
}

// isGoal reports whether a check on content fails on the seed, or is about a file that the task
// makes. What any other check names is no part of the task, and so stays guarded.
func (g *grading) isGoal(c Check) bool {
	return c.At != "" && c.Kind != "unchanged" && (g.seed.lacks(c.File) || !g.onSeed(c).passed)
}

// cutNamed marks what a goal decides, so that a guard does not decide it too.
func (s *search) cutNamed(marks cuts, goal Check) {
	nodes := s.find(goal.Place())
	if goal.Kind == "passage_equals" {
		nodes, _ = s.passage(goal)
	}
	_, wantsText := goal.Wanted()
	fields := slices.Collect(maps.Keys(goal.wantedFields()))
	for _, node := range nodes {
		if goal.Kind != "content_equals" || wantsText && len(goal.Fields) == 0 && len(goal.Where) == 0 {
			marks[node] |= content.CutWhole
		}
		if goal.Position > 0 {
			marks[node] |= content.CutPosition
		}
		s.cutFields(marks, node, fields)
	}
}

func (s *search) cutFields(marks cuts, node *content.Node, fields []string) {
	for _, name := range fields {
		if name == "." {
			marks[node] |= content.CutText
			continue
		}
		for _, field := range s.At(node, name) {
			marks[field] |= content.CutWhole
		}
	}
}
